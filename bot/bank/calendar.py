"""Days, weeks and months in a server's own time zone. A day is a date, counted from 1 January 1970."""

from datetime import date, datetime, time, timedelta
from enum import StrEnum
from functools import cache
from unicodedata import normalize
from zoneinfo import ZoneInfo, available_timezones

from bot.messages import msg
from bot.refusal import Refusal

_EPOCH = date(1970, 1, 1)
_NOT_PLACES = {"Factory", "localtime", "posixrules"}  # Some systems list these among their zones.


def date_of(day: int) -> date:
    return _EPOCH + timedelta(day)


def day_at(moment: float, zone: str) -> int:
    return (datetime.fromtimestamp(moment, ZoneInfo(zone)).date() - _EPOCH).days


def start_of(day: int, zone: str) -> int:
    """Where the clocks skip midnight, it is the moment at which they do."""
    return int(datetime.combine(date_of(day), time(), ZoneInfo(zone)).timestamp())


class Span(StrEnum):
    WEEK = "week"  # from Monday
    MONTH = "month"
    QUARTER = "quarter"

    def first_day(self, day: int) -> int:
        """Of the one that has this day in it."""
        that_date = date_of(day)
        if self is Span.WEEK:
            return day - that_date.weekday()
        month = that_date.month if self is Span.MONTH else that_date.month - (that_date.month - 1) % 3
        return (that_date.replace(month=month, day=1) - _EPOCH).days

    def after(self, day: int) -> int:
        """The first day of the next one."""
        longest = {Span.WEEK: 7, Span.MONTH: 31, Span.QUARTER: 92}[self]
        return self.first_day(self.first_day(day) + longest)

    def before(self, day: int) -> int:
        return self.first_day(self.first_day(day) - 1)


def zone_named(typed: str) -> str:
    """An IANA name in any case, or its city alone if only one zone has that."""
    wanted = _folded(typed)
    if wanted in _zones():
        return _zones()[wanted]
    in_city = [zone for folded, zone in _zones().items() if folded.rpartition("/")[2] == wanted]
    # The database files some cities under an old name too, such as America/Buenos_Aires.
    if len({_offsets(zone) for zone in in_city}) == 1:
        return min(in_city, key=len)
    if in_city:
        raise Refusal(msg("That could be {zones:or}. Type the whole name.", zones=in_city))
    raise Refusal(
        msg(
            "“{typed}” is not a time zone. Type a name such as `America/Sao_Paulo`, or a large city that "
            "has your time. An offset will not do, since it cannot follow daylight saving.",
            typed=typed,
        )
    )


def zones_like(typed: str) -> list[str]:
    """Those whose city begins so come first."""
    wanted = _folded(typed)
    found = [folded for folded in _zones() if wanted in folded]
    found.sort(key=lambda folded: (not folded.rpartition("/")[2].startswith(wanted), "/" not in folded))
    return [_zones()[folded] for folded in found]


@cache
def _zones() -> dict[str, str]:
    return {_folded(zone): zone for zone in sorted(available_timezones() - _NOT_PLACES)}


def _folded(name: str) -> str:
    return "_".join(normalize("NFKD", name).encode("ascii", "ignore").decode().lower().split())


def _offsets(zone: str) -> tuple[timedelta | None, ...]:
    return tuple(datetime(2026, month, 1, tzinfo=ZoneInfo(zone)).utcoffset() for month in (1, 7))
