"""A start as people type it: `10m`, `20:00`, `friday 8pm`. What could be read two ways is refused."""

import re
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.bank.amounts import plain_figures
from bot.bank.books import DAY_SECONDS
from bot.messages import Message, joined, msg
from bot.refusal import Refusal

LONGEST_TEXT = 60
SOONEST_SECONDS, LATEST_SECONDS = 60, 30 * DAY_SECONDS

_UNITS = {
    "w|weeks?": 7 * DAY_SECONDS,
    "d|days?": DAY_SECONDS,
    "h|hrs?|hours?": 3600,
    "m|mins?|minutes?": 60,
    "s|secs?|seconds?": 1,
}
_PART = re.compile(rf"(\d{{1,6}}(?:\.\d{{1,2}})?) ?({'|'.join(_UNITS)})(?![a-z])")
_DURATION = re.compile(rf"(?:{_PART.pattern},? ?(?:and )?)+")
_CLOCK = re.compile(r"(?<![\d:./-])(?P<hour>\d{1,2})(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap]m)?(?![\d:./-])")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_EXAMPLES = msg("Try `10m`, `2h`, `20:00`, `friday 20:00` or `2027-01-31 20:00`.")


def parse_duration(text: str) -> int:
    """In seconds."""
    if (seconds := _duration(_tidy(text))) is None:
        raise Refusal(msg("That is not a length of time. Try `30m`, `12h` or `3d`."))
    return seconds


def parse_start(text: str, now: int, zone: str) -> int:
    typed = _tidy(text).removeprefix("in ")
    if stamp := re.fullmatch(r"<t:(\d{1,11})(?::[a-z])?>", typed):
        start = int(stamp[1])
    elif (seconds := 0 if typed == "now" else _duration(typed)) is not None:
        start = now + seconds
    else:
        start = _by_the_clock(typed, now, ZoneInfo(zone))
    if start < now:
        raise Refusal(msg("That is {at:date}, which has passed.", at=start))
    if start < now + SOONEST_SECONDS:
        raise Refusal(msg("A tournament starts a minute from now at the soonest, so that members can join."))
    if start > now + LATEST_SECONDS:
        raise Refusal(msg("A tournament starts within 30 days."))
    return start


def next_start(first_start: int, days: int, after: int, zone: str) -> int:
    """It keeps the first one's time of day when the clocks change."""
    start = datetime.fromtimestamp(first_start, ZoneInfo(zone))
    while start.timestamp() <= after:
        start += timedelta(days)
    return int(start.timestamp())


def _tidy(text: str) -> str:
    typed = plain_figures(text[: 2 * LONGEST_TEXT]).lower()
    return re.sub(r"(?<=[ap])\.m\.?", "m", typed).replace("noon", "12pm")


def _duration(typed: str) -> int | None:
    if not _DURATION.fullmatch(typed):
        return None
    return round(
        sum(
            float(count) * seconds
            for count, unit in _PART.findall(typed)
            for names, seconds in _UNITS.items()
            if re.fullmatch(names, unit)
        )
    )


def _by_the_clock(typed: str, now: int, zone: ZoneInfo) -> int:
    _require_one_reading(typed)
    clocks = list(_CLOCK.finditer(typed))
    if not clocks and typed:
        _days(typed, date.min)  # What is no day either is refused there.
        raise _refusal(msg("That is a day, with no time."))
    if len(clocks) != 1:
        raise _not_understood()
    (clock,) = clocks
    words = f"{typed[: clock.start()]} {typed[clock.end() :]}".replace(",", " ").split()
    day_typed = " ".join(word for word in words if word not in ("at", "on", "this"))
    days = _days(day_typed, datetime.fromtimestamp(now, zone).date())
    starts = [datetime.combine(day, _time(clock), zone) for day in days]
    start = next((each for each in starts if each.replace(fold=1).timestamp() > now), starts[-1])
    if (shift := start.replace(fold=1).timestamp() - start.timestamp()) > 0:
        raise Refusal(msg("The clocks go back that night, so that time comes twice. Choose another."))
    if shift < 0:
        raise Refusal(msg("The clocks go forward that night, and skip that time. Choose another."))
    return int(start.timestamp())


def _require_one_reading(typed: str) -> None:
    if re.fullmatch(r"\d+", typed):
        raise _refusal(msg("A number alone could be minutes, hours or a time of day."))
    if re.fullmatch(r"\d{1,2} ?h ?\d\d", typed):
        raise Refusal(msg("That could be a wait or a time of day. Write it like `1h30m` or like `20:30`."))
    if re.search(r"\d/\d|\d\.\d+\.|(?<![\d-])\d\d?-\d", typed):
        raise Refusal(msg("The day and the month could be either way round. Write a date like `2027-01-31`."))
    if "next" in typed.split():
        raise Refusal(
            msg(
                "“Next” could be this week or the one after. Give the day alone, or a date like `2027-01-31`."
            )
        )
    if re.search(r"\b(?:utc|gmt|[a-z]{1,2}[sde]t)\b(?<!\bat)(?<!\bsat)", typed):
        raise Refusal(msg("Leave the time zone out: a start is in the server's own."))


def _time(clock: re.Match[str]) -> time:
    hour, minute, half = int(clock["hour"]), int(clock["minute"] or 0), clock["half"]
    if minute > 59 or hour > 23 or (half and not 1 <= hour <= 12):
        raise _refusal(msg("There is no such time of day."))
    if half:
        return time(hour % 12 + (12 if half == "pm" else 0), minute)
    is_written_in_full = len(clock["hour"]) == 2 and clock["minute"]
    if 1 <= hour <= 12 and not is_written_in_full:
        early, late = (f"{each:02}:{minute:02}" for each in (hour % 12, hour % 12 + 12))
        raise Refusal(
            msg("That could be `{early:raw}` or `{late:raw}`. Write one of those.", early=early, late=late)
        )
    return time(hour, minute)


def _days(typed: str, today: date) -> list[date]:
    """Those that could be meant, of which it is the first that has not passed."""
    ahead = {"": (0, 1), "today": (0,), "tonight": (0,), "tomorrow": (1,)}.get(typed)
    for weekday, name in enumerate(_WEEKDAYS):
        if len(typed) >= 3 and name.startswith(typed):
            ahead = ((weekday - today.weekday()) % 7, 7)
    if ahead:
        return [today + timedelta(days) for days in ahead]
    if not re.fullmatch(r"2\d{3}-\d\d-\d\d", typed):
        raise _not_understood()
    try:
        return [date.fromisoformat(typed)]
    except ValueError:
        raise Refusal(msg("There is no such date. Write the year, the month and then the day.")) from None


def _not_understood() -> Refusal:
    return _refusal(msg("The dealer cannot read that start."))


def _refusal(cause: Message) -> Refusal:
    return Refusal(joined(" ", cause, _EXAMPLES))
