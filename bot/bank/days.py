"""Days as a time zone has them. A day is a date, counted from 1 January 1970."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

_FIRST = date(1970, 1, 1)


def day_at(at: int, zone: ZoneInfo) -> int:
    return day_of(datetime.fromtimestamp(at, zone).date())


def day_of(when: date) -> int:
    return (when - _FIRST).days


def date_of(day: int) -> date:
    return _FIRST + timedelta(day)


def start_of(day: int, zone: ZoneInfo) -> int:
    """Where daylight saving skips midnight, that is the moment of the jump."""
    return int(datetime.combine(date_of(day), time(), zone).timestamp())


def next_monday(day: int) -> int:
    return day + 7 - date_of(day).weekday()


def next_first(day: int, months: int = 1) -> int:
    """The first day of the next month or, with `months=3`, of the next quarter."""
    today = date_of(day)
    years, month = divmod((today.month - 1) // months * months + months, 12)
    return day_of(date(today.year + years, month + 1, 1))
