"""A start as people type it."""

import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text.localizer import english
from bot.text.refusal import Refusal
from bot.text.times import parse_start
from tests.club import refused
from tests.features.community.helpers import at

ZONE = "Europe/Berlin"
NOW = int(at("03-25 18:00", ZONE))  # a Wednesday, before the clocks go forward on Sunday


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("10m", "03-25 18:10"),
        (" In 10 Minutes ", "03-25 18:10"),
        ("１０ｍ", "03-25 18:10"),
        ("1h30m", "03-25 19:30"),
        ("1 hour and 5 min", "03-25 19:05"),
        ("1.5h", "03-25 19:30"),
        ("2d", "03-27 18:00"),
        ("20:00", "03-25 20:00"),
        ("20.30", "03-25 20:30"),
        ("20.30h", "03-25 20:30"),
        ("1.25h", "03-25 19:15"),
        ("tonight 10:30", "03-25 22:30"),
        ("8 P.M.", "03-25 20:00"),
        ("08:30", "03-26 08:30"),
        ("12am", "03-26 00:00"),
        ("tomorrow at noon", "03-26 12:00"),
        ("friday 20:00", "03-27 20:00"),
        ("8:15pm on Fri", "03-27 20:15"),
        ("sat 20", "03-28 20:00"),
        ("Sunday, 20:00", "03-29 20:00"),
        ("wednesday 19:00", "03-25 19:00"),
        ("wednesday 17:00", "04-01 17:00"),
        ("2026-04-02 20:00", "04-02 20:00"),
        ("2026-04-02T20:00", "04-02 20:00"),
        ("2026/04/02 20:00:00", "04-02 20:00"),
        ("Apr 2 20:00", "04-02 20:00"),
        ("8pm on the 2nd of April, 2026", "04-02 20:00"),
        ("midnight", "03-26 00:00"),
        ("apr 12 noon", "04-12 12:00"),
        ("12 noon", "03-26 12:00"),
        ("tonight 12am", "03-26 00:00"),
        ("tonight 11:30", "03-25 23:30"),
        ("tonight at 1", "03-26 01:00"),
        ("friday 21h30", "03-27 21:30"),
        (f"<t:{NOW + 3600}:F>", "03-25 19:00"),
    ],
)
def test_a_start_is_read_in_the_servers_time_zone(typed, meant):
    assert parse_start(typed, NOW, ZONE) == at(meant, ZONE)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("20", "minutes, hours or a time of day"),
        ("8:30", "`08:30` or `20:30`"),
        ("1.30h", "`01:30` or `13:30`"),
        ("friday 8", "`08:00` or `20:00`"),
        ("20h30", "a wait or a time of day"),
        ("3/4 20:00", "either way round"),
        ("3.4. 20:00", "either way round"),
        ("next friday 20:00", "this week or the one after"),
        ("20:00 EST", "Leave the time zone out"),
        ("friday", "with no time"),
        ("sunday 02:30", "skip that time"),
        ("today 17:00", "has passed"),
        ("now", "a minute from now"),
        ("31d", "within 30 days"),
        ("25:00", "no such time"),
        ("2026-02-30 20:00", "no such date"),
        ("friday midnight", "`00:00` or `23:59`"),
        ("Apr 2", "with no time"),
        ("2 Apr 20", "cannot read"),
        ("in 10:30", "cannot read"),
        ("2026-04-02T20:00Z", "Leave the time zone out"),
        ("soon", "cannot read"),
        ("-5m", "cannot read"),
    ],
)
def test_what_is_not_one_moment_is_refused_with_the_cause(typed, cause):
    with pytest.raises(Refusal) as refusal:
        parse_start(typed, NOW, ZONE)
    assert cause in english(refusal.value.message)


@pytest.mark.parametrize(
    ("locale", "typed", "meant"),
    [
        ("en-US", "21h", "03-26 15:00"),
        ("fr", "in 21h", "03-26 15:00"),
        ("fr", "2h", "03-25 20:00"),
        ("fr", "11:30", "03-26 11:30"),
        ("en-US", "2026-04-02 11:30", "04-02 11:30"),
    ],
)
def test_a_start_is_read_by_the_organisers_locale(locale, typed, meant):
    assert parse_start(typed, NOW, ZONE, locale) == at(meant, ZONE)


async def test_what_the_organisers_locale_writes_two_ways_is_refused(club_with):
    async with club_with() as club:
        for locale, typed, advice in [
            ("fr", "21h", "`21:30`"),
            ("pt-BR", "21h30min", "`21:30`"),
            ("en-US", "11:30", "`11:30am` or `11:30pm`"),
        ]:
            club.locales[club.boss.id] = locale
            answer = await club.slash(club.boss, "tournament create", format="tables", starts_in=typed)
            assert advice in refused(answer)


@pytest.mark.parametrize("locale", ["en-US", "en-GB", "fr"])
def test_a_moment_however_written_is_read_as_that_moment_or_refused(locale):
    rng, read = random.Random(1), 0
    clocks = ["{0:%H:%M}", "{0.hour}h{0:%M}", "{0:%I:%M %p}", "{1}.{0:%M%p}"]
    if locale == "en-US":
        clocks.append("{1}:{0:%M}")
    for _ in range(500):
        now = datetime(2026, 12, 20, tzinfo=ZoneInfo(ZONE)) + timedelta(minutes=rng.randrange(20_000))
        meant = now + timedelta(minutes=rng.randrange(2, 24 * 60))
        days = ["", "{0:%A}", "{0:%b} {0.day}", "{0.day} {0:%B %Y}"]
        days.append("today" if meant.day == now.day else "tomorrow")
        if now.hour >= 6 and (meant.hour >= 18 if meant.day == now.day else meant.hour < 4):
            days.append("tonight")
        parts = rng.sample([rng.choice(days), rng.choice(clocks)], 2)
        typed = " ".join(parts).format(meant, meant.hour % 12 or 12)
        try:
            start = parse_start(typed, int(now.timestamp()), ZONE, locale)
        except Refusal:
            continue
        assert start == meant.timestamp(), (typed, now)
        read += 1
        with pytest.raises(Refusal):
            parse_start(
                f"{typed} {rng.choice(['x', '7pm', '+1', 'ish'])}", int(now.timestamp()), ZONE, locale
            )
    assert read > 300


def test_a_time_that_comes_twice_is_refused():
    with pytest.raises(Refusal) as refusal:
        parse_start("sunday 02:30", int(at("10-24 12:00", ZONE)), ZONE)
    assert "comes twice" in english(refusal.value.message)


@given(
    st.lists(st.sampled_from([*"0129:.-/ hmdw,", "pm", "fri", "2026-", "at", "99999"]), max_size=12).map(
        "".join
    )
)
def test_any_text_is_a_start_within_the_limits_or_a_refusal(typed):
    try:
        start = parse_start(typed, NOW, ZONE)
    except Refusal:
        return
    assert 60 <= start - NOW <= 30 * 24 * 3600


def test_an_early_hour_with_a_zero_in_front_is_not_taken_for_a_wait():
    with pytest.raises(Refusal) as refusal:
        parse_start("05h", NOW, ZONE, "fr")
    assert "a wait or a time of day" in english(refusal.value.message)
