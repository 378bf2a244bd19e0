"""Playing for a chosen result, moving through the calendar, and reading what was announced."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from tests.club import said
from tests.databases import tamper

HOUR, DAY = 3600, 24 * 3600
# Twenty against seventeen, and then a ten. So standing wins, and hitting loses.
CARDS = "Ts 9d Kh 8c Td"


def at(moment, zone="UTC"):
    """`at("03-08 02:00")`, in SimCord's year. Its clock starts on Thursday 1 January."""
    return datetime.fromisoformat(f"2026-{moment}").replace(tzinfo=ZoneInfo(zone)).timestamp()


def seconds_to(club, moment):
    seconds = moment - club.env.now().timestamp()
    assert seconds >= 0
    return seconds


async def wait_until(club, moment):
    """The bot never sleeps for over an hour, so the clock jumps to within an hour of the moment."""
    club.env.backend.advance_clock(max(seconds_to(club, moment) - HOUR - 1, 0))
    await club.wait(seconds_to(club, moment))


async def wait_long(club, seconds):
    """Waking every hour of a month would be slow."""
    await wait_until(club, club.env.now().timestamp() + seconds)


async def be_down_until(club, moment):
    club.env.backend.advance_clock(seconds_to(club, moment))
    await club.restart()


def end_the_week(database, moment):
    """In every server of a real process, whose clock cannot be moved. It must not be running."""
    tamper(
        database,
        f"UPDATE periods SET ends_at = {int(moment)} WHERE span = 'week';"
        f"UPDATE owed SET due_at = {int(moment)} WHERE kind = 'freeze periods'",
    )


async def score(club, **nets):
    """`score(club, ana=100, ben=-50)` plays a solo round for each, from a fresh shoe of `CARDS`."""
    for name, net in nets.items():
        who = getattr(club, name)
        table = (await club.slash(who, "solo", bet=str(abs(net)))).response
        await who.click(table, label="Stand" if net > 0 else "Hit")
    await club.admin("close")


async def with_news(club, **settings):
    """Name a channel for announcements, and return it."""
    news = club.guild.create_text_channel("news")
    await club.env.settle()
    await club.admin("community", announcements=news, **settings)
    return news


async def new_role(club, name="Gold", **options):
    role = club.guild.create_role(name, **options)
    await club.let_roles_be_given()
    return role


def posts(channel):
    return [said(message) for message in channel.history() if not message.flags.ephemeral]


def headings(channel):
    return [re.sub(r"^#+ \W*| <t:.*", "", post.splitlines()[0]) for post in posts(channel)]


def places(text):
    return re.findall(r"^([🥇🥈🥉]) (.+) · (\S+)", text, re.MULTILINE)


def moments(text):
    return [int(each) for each in re.findall(r"<t:(\d+)", text)]
