"""A time zone as people type it: its IANA name, or a city or a country in their language.

Offsets and abbreviations are refused, since they do not follow summer time. The time zone database has some
that are traps: its `EST` is five hours behind all year, and its `GMT+2` is two hours *behind*.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo, available_timezones

from babel.core import get_global

from bot.text import languages
from bot.text.amounts import plain_figures
from bot.text.cities import OTHER_PLACES
from bot.text.refusal import Refusal

LONGEST_ZONE = 60
COMMON_ZONES = [
    *("America/Los_Angeles", "America/Denver", "America/Mexico_City", "America/Chicago", "America/New_York"),
    *(
        "America/Bogota",
        "America/Sao_Paulo",
        "Europe/London",
        "Europe/Berlin",
        "Europe/Madrid",
        "Africa/Lagos",
    ),
    *(
        "Europe/Athens",
        "Africa/Johannesburg",
        "Europe/Istanbul",
        "Europe/Moscow",
        "Asia/Dubai",
        "Asia/Karachi",
    ),
    *("Asia/Kolkata", "Asia/Jakarta", "Asia/Manila", "Asia/Shanghai", "Asia/Seoul", "Asia/Tokyo"),
    *("Australia/Sydney", "Pacific/Auckland"),
]


_MOST_NAMED = 5
_OFFSET = re.compile(r"(?:etc/)?(?:utc|gmt)? ?(?P<sign>[-+]) ?(?P<hours>\d\d?)(?:[:.]?(?P<minutes>\d\d))?")


def zone_named(typed: str, discord_locale: str) -> str:
    if zones := _with_offset(typed):
        raise Refusal(
            "An offset will not do, since it cannot follow daylight saving. Try {zones:or}.",
            zones=zones[:_MOST_NAMED],
        )
    zones = _one_for_each_clock(_names(discord_locale).get(_folded(typed), ()))
    if len(zones) > 1:
        raise Refusal("That could be {zones:or}. Type the whole name.", zones=zones)
    if not zones:
        raise Refusal(
            "“{typed}” is not a time zone that the dealer knows. Type your country, "
            "or a name such as `America/Sao_Paulo`.",
            typed=typed,
        )
    return zones[0]


def zones_like(typed: str, discord_locale: str) -> list[str]:
    """Zones that match the text: exact names first, then names that start with it, then the rest."""
    if zones := _with_offset(typed):
        return zones
    wanted, names = _folded(typed), _names(discord_locale)
    found = [name for name in names if wanted in name]
    found.sort(key=lambda name: (name != wanted, not name.startswith(wanted)))
    return list(dict.fromkeys(zone for name in found for zone in sorted(names[name], key=_rank)))


def _with_offset(typed: str) -> list[str]:
    """If the text is a UTC offset, the zones that have it now, best known first."""
    plain = plain_figures(typed).lower()
    found = _OFFSET.fullmatch("+0" if plain == "gmt" else plain)
    if not found:
        return []
    size = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
    offset = -size if found["sign"] == "-" else size
    zones = (zone for zone in _countries() if datetime.now(ZoneInfo(zone)).utcoffset() == offset)
    return sorted(zones, key=_rank)


def _one_for_each_clock(zones: Iterable[str]) -> list[str]:
    """Keep only the best known of any zones that have the same time all year."""
    best: dict[tuple[timedelta | None, ...], str] = {}
    for zone in sorted(zones, key=_rank):
        best.setdefault(_offsets(zone), zone)
    return list(best.values())


def _rank(zone: str) -> tuple[bool, bool, bool, str]:
    """A sort key: zones with large cities first, then the main zone of each region, and old names last."""
    is_main = _cldr_name(zone) in get_global("windows_zone_mapping").values()
    return zone not in OTHER_PLACES, zone not in _countries(), not is_main, zone


@cache
def _names(discord_locale: str) -> dict[str, set[str]]:
    """The zones that each folded name can mean, in the user's language and in all of the dealer's."""
    names: defaultdict[str, set[str]] = defaultdict(set, utc={"UTC"})
    for zone in available_timezones():
        is_place = not zone.startswith("Etc/") if "/" in zone else len(set(_offsets(zone))) > 1
        if (is_place and zone not in ("localtime", "posixrules")) or zone == "Etc/UTC":
            names[_folded(zone)].add(zone)
            names[_folded(zone.rpartition("/")[2])].add("UTC" if zone == "Etc/UTC" else zone)
    for zone, places in OTHER_PLACES.items():
        for place in places.split(", "):
            names[_folded(place)].add(zone)
    for locale in map(languages.locale_of, {discord_locale, *languages.codes()}):
        for zone, country in _countries().items():
            city = locale.time_zones.get(_cldr_name(zone), {}).get("city")
            for name in filter(None, (city, locale.territories.get(country))):
                names[_folded(name)].add(zone)
    return dict(sorted(names.items()))


@cache
def _countries() -> dict[str, str]:
    """Each zone under its present name, with its country's code."""
    table = files("tzdata.zoneinfo").joinpath("zone.tab").read_text("utf-8")
    rows = (line.split("\t") for line in table.splitlines() if not line.startswith("#"))
    return {zone: country for country, _, zone, *_ in rows}


def _cldr_name(zone: str) -> str:
    """Babel files some zones under an old name, such as Asia/Calcutta."""
    return str(get_global("zone_aliases").get(zone, zone))


def _folded(name: str) -> str:
    """The name without case, accents, spaces or punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("ı", "i"))
    return "".join(each for each in letters if each not in " _-.'’" and not unicodedata.combining(each))


def _offsets(zone: str) -> tuple[timedelta | None, ...]:
    year = datetime.now(ZoneInfo(zone)).year
    return tuple(datetime(year, month, 1, tzinfo=ZoneInfo(zone)).utcoffset() for month in (1, 7))
