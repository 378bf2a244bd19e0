"""A time zone as people type it."""

import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from babel.core import get_global
from babel.dates import get_timezone_location

from bot.text import languages
from bot.text.cities import OTHER_PLACES
from bot.text.refusal import Refusal
from bot.text.zones import zone_named, zones_like


@pytest.mark.parametrize(
    ("zone", "names"),
    [
        ("Asia/Kolkata", ["Mumbai", "delhi", "India", "Calcutta", "Индия"]),
        ("Asia/Shanghai", ["Beijing"]),
        ("America/Los_Angeles", ["San Francisco"]),
        ("Europe/Madrid", ["Barcelona"]),
        ("Europe/Moscow", ["Москва", "Moskau", "모스크바"]),
        ("Europe/Berlin", ["Deutschland"]),
        ("UTC", ["utc"]),
    ],
)
def test_a_city_or_a_country_is_read_and_suggested(zone, names):
    for name in names:
        assert zone_named(name, "ko") == zones_like(name, "ko")[0] == zone


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("EST", "not a time zone"),
        ("MST", "not a time zone"),
        ("東京 UTC", "not a time zone"),
        ("Etc/GMT+2", "An offset will not do"),
        ("UTC+05:30", "Asia/Kolkata"),
        ("San Juan", "Rico or America/Argentina"),
        ("Salvador", "Paulo or America/El"),
        ("Victoria", "America/Vancouver or Australia/Victoria"),
        ("Spain", "Europe/Madrid or Atlantic/Canary"),
    ],
)
def test_what_is_not_one_places_time_is_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        zone_named(typed, "en-US")
    assert typed not in zones_like(typed, "en-US")


@pytest.mark.parametrize("hours", [-5, 2, 9])
def test_an_offset_suggests_only_places_that_have_it(hours):
    zones = zones_like(f"GMT{hours:+}", "en-US")
    assert {datetime.now(ZoneInfo(zone)).utcoffset() for zone in zones} == {timedelta(hours=hours)}


def test_a_city_as_the_dealer_shows_it_is_read_as_a_zone_with_its_time_or_refused():
    def offsets(zone):
        return [datetime(2027, month, 1, tzinfo=ZoneInfo(zone)).utcoffset() for month in (1, 7)]

    rng, read = random.Random(1), 0
    zones = sorted({*OTHER_PLACES, *(zone for zone in get_global("windows_zone_mapping").values())})
    zones = [zone for zone in zones if not zone.startswith("Etc/")]
    for _ in range(300):
        zone, code = rng.choice(zones), rng.choice(languages.codes())
        city = get_timezone_location(zone, languages.locale_of(code), return_city=True)
        with pytest.raises(Refusal):
            zone_named(f"{city}{rng.choice(['+2', ' 5', '?', '字'])}", "en-US")
        try:
            found = zone_named(city.upper(), "en-US")
        except Refusal:
            continue
        assert offsets(found) == offsets(zone), city
        read += 1
    assert read > 280
