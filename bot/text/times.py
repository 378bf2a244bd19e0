"""Parsing a start time: `10m`, `20:00`, `friday 8pm`. Text that could be read two ways is refused."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from babel import Locale
from babel.dates import get_day_names, get_month_names

from bot.text.amounts import plain_figures
from bot.text.languages import locale_of
from bot.text.messages import Message, joined, msg
from bot.text.refusal import Refusal

DAY_SECONDS = 24 * 60 * 60
LONGEST_TEXT = 60
SOONEST_SECONDS, LATEST_SECONDS = 60, 30 * DAY_SECONDS

_UNITS = {
    "w|weeks?": 7 * DAY_SECONDS,
    "d|days?": DAY_SECONDS,
    "h|hrs?|hours?": 3600,
    "m|mins?|minutes?": 60,
    "s|secs?|seconds?": 1,
}
# Only these decimals, since `20.30h` and `1.45h` give minutes.
_PART = re.compile(rf"(\d{{1,6}}(?:\.(?:\d|[27]5))?) ?({'|'.join(_UNITS)})(?![a-z])")
_DURATION = re.compile(rf"(?:{_PART.pattern},? ?(?:and )?)+")
_CLOCK = re.compile(
    r"(?P<hour>\d{1,2})(?:(?:[:.]| ?h ?)(?P<minute>\d\d)(?::00)?)? ?(?P<suffix>[ap]m|h)?"
    r"|(?:12(?::00)? ?)?(?P<word>noon|midday|midnight)"
)
_YEAR_FIRST = re.compile(r"(?P<year>2\d{3})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)")
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]+)\.?", r"(?: (?P<year>2\d{3}))?"
_DATES = (_YEAR_FIRST, re.compile(f"{_MONTH} {_DAY}{_YEAR}"), re.compile(f"{_DAY} {_MONTH}{_YEAR}"))
_FILLERS = ("at", "on", "this", "the", "of")
_DAWN = 6  # Until this hour it is still "tonight", and `2h` is a duration in every language.
_EXAMPLES = msg("Try `10m`, `2h`, `20:00`, `friday 20:00` or `2027-01-31 20:00`.")


def parse_duration(text: str) -> int:
    """Parse a length of time, in seconds."""
    if (seconds := _duration(_tidy(text))) is None:
        raise Refusal("That is not a length of time. Try `30m`, `12h` or `3d`.")
    return seconds


def parse_start(text: str, now: int, zone: str, discord_locale: str = "en-GB") -> int:
    typed, locale = _tidy(text), locale_of(discord_locale)
    _require_wait_or_time(typed, locale)
    if stamp := re.fullmatch(r"<t:(\d{1,11})(?::[a-z])?>", typed):
        start = int(stamp[1])
    elif (seconds := 0 if typed == "now" else _duration(typed.removeprefix("in "))) is not None:
        start = now + seconds
    else:
        start = _by_the_clock(typed, now, ZoneInfo(zone), locale)
    if start < now:
        raise Refusal("That is {at:date}, which has passed.", at=start)
    if start < now + SOONEST_SECONDS:
        raise Refusal("A tournament starts a minute from now at the soonest, so that members can join.")
    if start > now + LATEST_SECONDS:
        raise Refusal("A tournament starts within 30 days.")
    return start


def next_start(first_start: int, days: int, after: int, zone: str) -> int:
    """The first repeat later than `after`. It keeps its time of day when the clocks change."""
    start = datetime.fromtimestamp(first_start, ZoneInfo(zone))
    while start.timestamp() <= after:
        start += timedelta(days)
    return int(start.timestamp())


def _tidy(text: str) -> str:
    return re.sub(r"(?<=[ap])\.m\.?", "m", plain_figures(text).lower())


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


def _require_wait_or_time(typed: str, locale: Locale) -> None:
    if re.fullmatch(r"\d+", typed):
        raise _refusal(msg("A number alone could be minutes, hours or a time of day."))
    # Outside English, `21h`, `21h30min` and `21.30h` are ways to write a time of day.
    hours = re.fullmatch(r"(\d\d?)(?:\.\d\d)? ?h(?:rs?)?(?: ?\d\d ?m(?:in)?)?", typed)
    is_time_too = (
        hours and locale.language != "en" and (_DAWN <= int(hours[1]) < 24 or re.match(r"0\d", typed))
    )
    if is_time_too or re.fullmatch(r"\d\d? ?h ?\d\d", typed):
        raise Refusal("That could be a wait or a time of day. Write it like `in 9h30m` or like `21:30`.")


def _by_the_clock(typed: str, now: int, zone: ZoneInfo, locale: Locale) -> int:
    words = [word for word in re.sub(r",|(?<=-\d\d)t(?=\d)", " ", typed).split() if word not in _FILLERS]
    today = datetime.fromtimestamp(now, zone).date()
    # The text is a day and a time in either order, and must split into those in exactly one way.
    cuts = {(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(len(words) + 1)}
    readings = [
        (clock, day, days)
        for day, rest in cuts | {(second, first) for first, second in cuts}
        if (clock := _CLOCK.fullmatch(rest)) and (days := _days(day, today))
    ]
    if len(readings) != 1:
        raise _unreadable(" ".join(words), today)
    ((clock, day_typed, days),) = readings
    at = _time(clock, day_typed, locale)
    if at.hour < _DAWN and (day_typed == "tonight" or clock["word"]):
        days = [today, today + timedelta(1)]
    starts = [datetime.combine(day, at, zone) for day in days]
    start = next((each for each in starts if each.replace(fold=1).timestamp() > now), starts[-1])
    if (shift := start.replace(fold=1).timestamp() - start.timestamp()) > 0:
        raise Refusal("The clocks go back that night, so that time comes twice. Choose another.")
    if shift < 0:
        raise Refusal("The clocks go forward that night, and skip that time. Choose another.")
    return int(start.timestamp())


def _time(clock: re.Match[str], day: str, locale: Locale) -> time:
    if clock["word"] == "midnight":
        if day not in ("", "today", "tonight"):  # A day has a midnight at each end.
            raise _either("00:00", "23:59")
        return time(0)
    hour, minute, suffix = int(clock["hour"] or 12), int(clock["minute"] or 0), clock["suffix"]
    half = "pm" if clock["word"] else suffix if suffix != "h" else None
    if minute > 59 or hour > 23 or (half and not 1 <= hour <= 12):
        raise _refusal(msg("There is no such time of day."))
    if not half and 1 <= hour <= 12:
        half = _am_or_pm(hour, minute, clock, day, locale)
    if half:
        hour = hour % 12 + (12 if half == "pm" else 0)
    if day == "tonight" and _DAWN <= hour <= 12:
        raise _refusal(msg("There is no such time of day."))
    return time(hour, minute)


def _am_or_pm(hour: int, minute: int, clock: re.Match[str], day: str, locale: Locale) -> str:
    """`am` or `pm`, for an hour from 1 to 12 that was typed with neither."""
    if day == "tonight" and hour not in (4, 5):  # Tonight's 4 or 5 could be pm or am.
        return "pm" if _DAWN <= hour < 12 else "am"
    is_in_full = len(clock["hour"]) == 2 and (clock["minute"] or clock["suffix"])
    counts_to_24 = "H" in locale.time_formats["short"].pattern or _YEAR_FIRST.fullmatch(day)
    if is_in_full and (hour < 10 or counts_to_24):
        return "pm" if hour == 12 else "am"
    if hour < 10:
        raise _either(f"{hour:02}:{minute:02}", f"{hour + 12}:{minute:02}")
    raise _either(f"{hour}:{minute:02}am", f"{hour}:{minute:02}pm")


def _days(typed: str, today: date) -> list[date]:
    """The dates that the text could mean, earliest first. Empty if the text is not a day."""
    ahead = {"": (0, 1), "today": (0,), "tonight": (0,), "tomorrow": (1,)}.get(typed)
    if (weekday := _number_of(typed, get_day_names(locale="en"))) is not None:
        ahead = ((weekday - today.weekday()) % 7, 7)
    if ahead:
        return [today + timedelta(days) for days in ahead]
    found = next(filter(None, (pattern.fullmatch(typed) for pattern in _DATES)), None)
    if not found:
        return []
    name = found["month"]
    month = int(name) if name.isdecimal() else _number_of(name, get_month_names(locale="en"))
    if month is None:
        return []
    days = []
    for year in [int(found["year"])] if found["year"] else [today.year, today.year + 1]:
        with suppress(ValueError):
            days.append(date(year, month, int(found["day"])))
    if not days:
        raise Refusal("There is no such date. Write the year, the month and then the day.")
    return days


def _number_of(typed: str, names: Mapping[int, str]) -> int | None:
    """The number of a weekday or a month, from three or more of its first letters."""
    found = (number for number, name in names.items() if name.lower().startswith(typed))
    return next(found, None) if len(typed) >= 3 else None


def _unreadable(typed: str, today: date) -> Refusal:
    if typed and _days(typed, today):
        return _refusal(msg("That is a day, with no time."))
    if re.search(r"(?<![\d./-])\d\d?(?:[/-]\d|\.\d+\.)", typed):
        return Refusal("The day and the month could be either way round. Write a date like `2027-01-31`.")
    if "next" in typed.split():
        return Refusal(
            "“Next” could be this week or the one after. Give the day alone, or a date like `2027-01-31`."
        )
    if re.search(r"\b(?:utc|gmt|[a-z]{1,2}[sde]t)\b|:\d\d(?:z|\+\d\d:\d\d)$", typed):
        return Refusal("Leave the time zone out: a start is in the server's own.")
    return _refusal(msg("The dealer cannot read that start."))


def _either(early: str, late: str) -> Refusal:
    return Refusal("That could be `{early:raw}` or `{late:raw}`. Write one of those.", early=early, late=late)


def _refusal(cause: Message) -> Refusal:
    return Refusal(joined(" ", cause, _EXAMPLES))
