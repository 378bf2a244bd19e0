"""Days, weeks and months in a server's own time zone. A day is a date, counted from 1 January 1970."""

from datetime import date, datetime, time, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

_EPOCH = date(1970, 1, 1)


def date_of(day: int) -> date:
    return _EPOCH + timedelta(day)


def day_at(moment: float, zone: str) -> int:
    return (datetime.fromtimestamp(moment, ZoneInfo(zone)).date() - _EPOCH).days


def start_of(day: int, zone: str) -> int:
    """The day's first moment in Unix seconds, even where the clocks skip midnight."""
    return int(datetime.combine(date_of(day), time(), ZoneInfo(zone)).timestamp())


class Span(StrEnum):
    DAY = "day"
    WEEK = "week"  # from Monday
    MONTH = "month"
    QUARTER = "quarter"

    def first_day(self, day: int) -> int:
        """The first day of the span that contains `day`."""
        if self is Span.DAY:
            return day
        that_date = date_of(day)
        if self is Span.WEEK:
            return day - that_date.weekday()
        month = that_date.month if self is Span.MONTH else that_date.month - (that_date.month - 1) % 3
        return (that_date.replace(month=month, day=1) - _EPOCH).days

    def after(self, day: int) -> int:
        """The first day of the span after the one that contains `day`."""
        longest = {Span.DAY: 1, Span.WEEK: 7, Span.MONTH: 31, Span.QUARTER: 92}[self]
        return self.first_day(self.first_day(day) + longest)

    def before(self, day: int) -> int:
        return self.first_day(self.first_day(day) - 1)
