"""`/casino setup`: four questions, and then a lobby. Each answer is saved as it is given."""

from datetime import datetime
from zoneinfo import ZoneInfo

import discord
from discord import ButtonStyle, ChannelType

from bot.bank import channels, language
from bot.bank.terms import Terms
from bot.features.community import settings
from bot.features.community.lobby import lobby_in, save_posted
from bot.features.discord_port import Obstacle
from bot.place import Place
from bot.store.queries.admin_alerts import AdminAlert
from bot.text.messages import Message, joined, layout, msg
from bot.text.refusal import Refusal
from bot.text.zones import COMMON_ZONES, LONGEST_ZONE, zone_named
from bot.ui.casino import Casino
from bot.ui.cog import FeatureCog, command
from bot.ui.invite import not_invited
from bot.ui.layout import GOLD, Component, Form, Panel, button, row, select, select_channels, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import small
from cogs.admin import extras, looks
from cogs.admin.language import IN_PRIVATE, NAMES, spoken
from cogs.admin.settings.showing import where_allowed
from cogs.community import status
from cogs.community.admin_alerts import warning

MOST_CHOSEN = 25  # the most that a Discord menu holds
_TEXT_CHANNELS = (ChannelType.text, ChannelType.news)
_KEEP = msg("Keep it as it is")


async def ask_for_the_language(casino: Casino, reply: Reply) -> None:
    if uninvited := not_invited(reply.interaction):
        raise Refusal(uninvited)
    await reply.send(
        _step(
            1,
            msg("## Which language do the tables speak?"),
            joined(" ", spoken((await _terms(casino, reply)).language), IN_PRIVATE),
            select(speak.id(), NAMES, prompt=msg("Choose a language")),
            button(_KEEP, ask_where_to_play.id()),
        )
    )


@route("setup:language", for_admins=True)
async def speak(casino: Casino, reply: Reply) -> None:
    await casino.bank.write(reply.server, language.set_for_server, reply.player.id, reply.chosen)
    await ask_where_to_play(casino, reply)


@route("setup:where", for_admins=True)
async def ask_where_to_play(casino: Casino, reply: Reply) -> None:
    allowed = (await _terms(casino, reply)).channels
    await reply.update(
        _step(
            2,
            msg("## Where do members play?"),
            joined(" ", msg("Choose channels to keep play to them."), where_allowed(allowed)),
            select_channels(play_in.id(), _TEXT_CHANNELS, prompt=msg("Choose channels"), most=MOST_CHOSEN),
            button(_KEEP, ask_for_the_zone.id()),
            button(msg("Every channel"), play_everywhere.id()) if allowed else None,
        )
    )


@route("setup:play", for_admins=True)
async def play_in(casino: Casino, reply: Reply) -> None:
    await casino.bank.write(
        reply.server, channels.allow_only, reply.player.id, list(map(int, reply.all_chosen))
    )
    await ask_for_the_zone(casino, reply)


@route("setup:everywhere", for_admins=True)
async def play_everywhere(casino: Casino, reply: Reply) -> None:
    await casino.bank.write(reply.server, channels.allow_only, reply.player.id, [])
    await ask_for_the_zone(casino, reply)


@route("setup:2", for_admins=True)
async def ask_for_the_zone(casino: Casino, reply: Reply) -> None:
    zone, now = (await _terms(casino, reply)).community.time_zone, casino.bank.clock()
    common = {
        each: layout("{zone:city} · {time:raw}", zone=each, time=_time_in(each, now)) for each in COMMON_ZONES
    }
    await reply.update(
        _step(
            3,
            msg("## What time is it for your members?"),
            msg(
                "The daily, the week and the month turn at their midnight. The server is on `{zone:raw}`, "
                "where it is {time:raw}.",
                zone=zone,
                time=_time_in(zone, now),
            ),
            select(choose_zone.id(), common, prompt=msg("Choose a city with your time")),
            button(_KEEP, ask_where_to_announce.id()),
            button(msg("Type another city"), type_zone.id()),
        )
    )


@route("setup:zone", for_admins=True)
async def choose_zone(casino: Casino, reply: Reply) -> None:
    await _set_zone(casino, reply, reply.chosen)


@route("setup:city", for_admins=True)
async def type_zone(casino: Casino, reply: Reply) -> None:
    """Handles both the button and the form that it opens."""
    if reply.typed is not None:
        await _set_zone(casino, reply, reply.typed)
        return
    advice = msg("Your country or a large city, or the name of a time zone.")
    await reply.ask(Form(type_zone.id(), msg("Time zone"), msg("City"), advice, LONGEST_ZONE))


@route("setup:3", for_admins=True)
async def ask_where_to_announce(casino: Casino, reply: Reply) -> None:
    channel = (await _terms(casino, reply)).community.announcements
    now = msg("They go to {channel:channel} now.", channel=channel) if channel else None
    await reply.update(
        _step(
            4,
            msg("## Where do announcements go?"),
            joined(
                " ",
                msg("Each week's podium, the end of a season, and a few big wins. They ping nobody."),
                now,
            ),
            select_channels(announce_in.id(), _TEXT_CHANNELS, prompt=msg("Choose a channel")),
            button(_KEEP if channel else msg("No announcements"), finish.id()),
        )
    )


@route("setup:announce", for_admins=True)
async def announce_in(casino: Casino, reply: Reply) -> None:
    await casino.bank.write(
        reply.server, settings.change, reply.player.id, {"announcements": int(reply.chosen)}
    )
    await finish(casino, reply)


@route("setup:lobby", for_admins=True)
async def finish(casino: Casino, reply: Reply) -> None:
    if channel := _public_place_for_the_lobby(reply, await _terms(casino, reply)):
        await post_lobby(casino, reply, channel)
        return
    await reply.update(
        Panel(
            text(msg("## Where does the lobby go?"), msg("Choose a channel that your members can see.")),
            select_channels(choose_lobby_channel.id(), _TEXT_CHANNELS, prompt=msg("Choose a channel")),
            colour=GOLD,
        )
    )


@route("setup:lobby:choose", for_admins=True)
async def choose_lobby_channel(casino: Casino, reply: Reply) -> None:
    await post_lobby(casino, reply, int(reply.chosen))


@route("setup:lobby:{channel}", for_admins=True)
async def post_lobby(casino: Casino, reply: Reply, channel: int) -> None:
    terms, coming, offered = await casino.bank.read(
        reply.server, lambda books: (books.terms, status.coming_up(books), lobby_in(books, channel))
    )
    if not offered.table:
        raise Refusal(
            "The lobby needs a text channel where play is allowed. `/casino channels` can allow one."
        )
    # The key comes from this set-up's message, so a double tap posts one lobby.
    key = f"lobby:{reply.clicked.id if reply.clicked else 0}"
    posted = await casino.core.discord.post(reply.server, channel, offered, key)
    obstacle = posted if isinstance(posted, Obstacle) else None
    if not isinstance(posted, Obstacle):
        await casino.bank.write(reply.server, save_posted, channel, posted)
    warnings = await status.warnings(casino, reply)
    if obstacle:
        problem = _no_lobby(reply, channel, obstacle)
        warnings = [problem, *(each for each in warnings if each != problem)]
        heading = msg("## Saved, but there is no lobby yet")
    else:
        heading = msg("## ✅ The casino is open")
    community = terms.community
    facts = [
        None if obstacle else msg("The lobby is in {channel:channel}. Pin it there.", channel=channel),
        where_allowed(terms.channels),
        joined(" ", msg("The time zone is `{zone:raw}`.", zone=community.time_zone), *coming),
        msg("Announcements go to {channel:channel}.", channel=community.announcements)
        if community.announcements
        else None,
    ]
    await reply.update(
        Panel(
            text(heading, *facts),
            *map(text, warnings),
            None if obstacle else looks.OFFER,
            row(button(msg("Post the lobby"), post_lobby.id(channel), ButtonStyle.primary))
            if obstacle
            else None,
            text(msg("### If you want more"), msg("`/casino sell` puts a role in the shop.")),
            *extras.offers(community),
        )
    )


def _step(
    number: int, question: Message, words: Message, menu: Component, *buttons: Component | None
) -> Panel:
    progress = small(msg("Set-up, step {number} of 4", number=number))
    return Panel(text(progress, question, words), menu, row(*buttons), colour=GOLD)


async def _terms(casino: Casino, reply: Reply) -> Terms:
    return await casino.bank.read(reply.server, lambda books: books.terms)


async def _set_zone(casino: Casino, reply: Reply, typed: str) -> None:
    zone = zone_named(typed, reply.interaction.locale.value)
    await casino.bank.write(reply.server, settings.change, reply.player.id, {"time_zone": zone})
    await ask_where_to_announce(casino, reply)


def _time_in(zone: str, now: float) -> str:
    return f"{datetime.fromtimestamp(now, ZoneInfo(zone)):%H:%M}"


def _public_place_for_the_lobby(reply: Reply, terms: Terms) -> int | None:
    """A channel that everybody can see and where play is allowed, since the lobby's buttons deal there."""
    here = reply.place.parent or reply.place.channel
    for channel in map(reply.interaction.client.get_channel, (here, *terms.channels)):
        if (
            isinstance(channel, discord.TextChannel)
            and terms.allows(Place(reply.server, channel.id))
            and channel.permissions_for(channel.guild.default_role).view_channel
        ):
            return channel.id
    return None


def _no_lobby(reply: Reply, channel: int, obstacle: Obstacle) -> Message:
    if obstacle is Obstacle.NO_ANSWER:
        return msg("⚠️ Discord did not answer. Try again.")
    return warning(reply.interaction, AdminAlert(channel, Obstacle.CANNOT_POST))


class SetupCommands(FeatureCog):
    @command(msg("Start here: the language, channels and time zone. It posts a lobby."), name="setup")
    async def set_up(self, reply: Reply) -> None:
        await ask_for_the_language(self.casino, reply)
