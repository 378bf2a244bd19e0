"""Changing and viewing the settings."""

from collections.abc import Collection, Mapping
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Choice, Range
from msgspec import Struct
from msgspec.structs import asdict

from bot.bank import configure
from bot.bank.configure import Section, describe
from bot.bank.terms import LARGEST_BET, MOST_SEATS, Pace
from bot.chips import CHIP
from bot.coach import house_edge
from bot.engine.rules import PRESETS, Doubling, Insurance, Pairing, Payout
from bot.messages import layout, msg
from bot.place import Place
from bot.ui import layout as components
from bot.ui.casino import Casino
from bot.ui.feature import Feature, command
from bot.ui.layout import Component, Panel
from bot.ui.options import Channel
from bot.ui.reply import Reply

_TITLES = {"rules": "Rules", "table": "Table", "economy": "Economy"}


_MOST = LARGEST_BET // CHIP
_SCOPE = {
    "channel_only": "Only for this channel and its threads, not the whole server",
    "channel": "Only for that channel or forum, and its threads",
    "reset": "First drop what was set before, for the server or for this channel",
}


def _in_hundredths(**amounts: int | None) -> dict[str, object]:
    return {name: amount * CHIP for name, amount in amounts.items() if amount is not None}


def _only_for(reply: Reply, channel: Channel | None, channel_only: bool) -> Place | None:
    return Place(reply.server, channel.id) if channel else reply.place if channel_only else None


def text(*lines: str) -> Component:
    return components.text(*(layout("{text:raw}", text=line) for line in lines))


async def change(
    casino: Casino,
    reply: Reply,
    section: Section,
    options: Mapping[str, Any],
    *,
    preset: str | None = None,
    only: Place | None = None,
    reset: bool = False,
) -> None:
    """`options` are the command's, with None for those left out."""
    values = asdict(PRESETS[preset]) if preset else {}
    values |= {name: value for name, value in options.items() if value is not None}
    await _drop_deleted_channels(casino, reply)
    before, after, overridden = await casino.bank.write(
        reply.server,
        configure.change,
        reply.player.id,
        only or reply.place,
        section,
        values,
        channel_only=only is not None,
        reset=reset,
    )
    old, new = asdict(getattr(before, section)), asdict(getattr(after, section))
    lines = [f"## {_TITLES[section]} for {f'<#{only.channel}>' if only else 'the server'}"]
    for name, value in new.items():
        shown = describe(name, value)
        lines.append(
            f"`{name}` " + (shown if value == old[name] else f"**{shown}** (was {describe(name, old[name])})")
        )
    notes = []
    if section == "rules":
        edge, was = [
            await casino.slow.run_for(reply.asker, house_edge, terms.rules) for terms in (after, before)
        ]
        earlier = f" (was {was:.3%})" if f"{was:.3%}" != f"{edge:.3%}" else ""
        notes.append(f"House edge with perfect play: **{edge:.3%}**{earlier}")
    if overridden and not only:
        notes.append(f"This channel keeps its own {', '.join(f'`{name}`' for name in overridden)}.")
    if old == new:
        notes.append("-# Nothing has changed.")
    else:
        notes.append("-# Saved." + " A round under way finishes as it began." * (section != "economy"))
    await reply.send(Panel(text(*lines), text(*notes)))


async def change_channels(
    casino: Casino, reply: Reply, allow: int | None, disallow: int | None, everywhere: bool
) -> None:
    await casino.bank.write(
        reply.server, configure.change_channels, reply.player.id, allow, disallow, everywhere
    )
    await _drop_deleted_channels(casino, reply)
    channels = await casino.bank.read(reply.server, lambda books: books.terms.channels)
    await reply.say(layout("{text:raw}", text=_where(channels)))


async def _drop_deleted_channels(casino: Casino, reply: Reply) -> None:
    """Channels may have been deleted while the bot was away, and their settings must not bind the rest."""
    if (guild := reply.interaction.guild) and not guild.unavailable:
        existing = {channel.id for channel in guild.channels} | {reply.place.parent or reply.place.channel}
        await casino.bank.write(reply.server, configure.keep_channels, existing)


async def show(casino: Casino, reply: Reply) -> None:
    terms, own, season = await casino.bank.read(reply.server, configure.in_force, reply.place)
    heading = f"## In force in <#{reply.place.channel}>\nSeason {season}. {_where(terms.channels)}"
    sections = [text(f"### {title}", _listed(getattr(terms, name), own)) for name, title in _TITLES.items()]
    legend = [text("-# 📌 Set for this channel or its parent, not for the server.")] if own else []
    await reply.send(Panel(text(heading), *sections, *legend))


def _listed(section: Struct, own: Collection[str]) -> str:
    return "\n".join(
        f"`{name}` {describe(name, value)}{' 📌' * (name in own)}" for name, value in asdict(section).items()
    )


def _where(channels: tuple[int, ...]) -> str:
    if not channels:
        return "Play is allowed in every channel."
    return f"Play is allowed in {', '.join(f'<#{channel}>' for channel in channels)}, and threads there."


class SettingCommands(Feature):
    @command(msg("Set a preset or any rules, and see the house edge."))
    @app_commands.describe(
        preset="A whole set of rules, which the other options then change",
        decks="Decks in the shoe",
        penetration="Percent of the shoe dealt before a reshuffle",
        hit_soft_17="The dealer hits a soft 17",
        peek="The dealer checks for blackjack before anybody plays",
        blackjack_pays="What a blackjack wins",
        double="Which two-card hands may double",
        double_after_split="A split hand may double",
        split="A pair is two of a rank (J-J) or of a value (J-Q too)",
        max_hands="Hands that a seat can split into; 1 for no splitting",
        insurance="Insurance costs half the bet or all of it, or is off",
        surrender="A hand may be given up for half the bet",
        **_SCOPE,
    )
    @app_commands.choices(preset=[Choice(name=name, value=name) for name in PRESETS])
    async def rules(
        self,
        interaction: discord.Interaction,
        preset: str | None = None,
        decks: Range[int, 1, 8] | None = None,
        penetration: Range[int, 10, 85] | None = None,
        hit_soft_17: bool | None = None,
        peek: bool | None = None,
        blackjack_pays: Payout | None = None,
        double: Doubling | None = None,
        double_after_split: bool | None = None,
        split: Pairing | None = None,
        max_hands: Range[int, 1, 4] | None = None,
        insurance: Insurance | None = None,
        surrender: bool | None = None,
        channel_only: bool = False,
        channel: Channel | None = None,
        reset: bool = False,
    ) -> None:
        rules = {
            "decks": decks,
            "penetration": penetration,
            "hit_soft_17": hit_soft_17,
            "peek": peek,
            "blackjack_pays": blackjack_pays,
            "double": double,
            "double_after_split": double_after_split,
            "split": split,
            "max_hands": max_hands,
            "insurance": insurance,
            "surrender": surrender,
        }
        async with self.casino.answering(interaction) as reply:
            only = _only_for(reply, channel, channel_only)
            await change(self.casino, reply, "rules", rules, preset=preset, only=only, reset=reset)

    @command(msg("Set bet limits, seats, timers, pace and hints."))
    @app_commands.describe(
        min_bet="The smallest bet",
        max_bet="The largest bet",
        seats="Seats at a table",
        bet_seconds="Time to bet, from the first bet",
        insurance_seconds="Time to decide on insurance",
        turn_seconds="Time to move",
        solo_seconds="Time to move while nobody else is waiting",
        pace="Seats play one after another, or all at once under one clock",
        hints="Whether the table has a Hint button",
        **_SCOPE,
    )
    async def table(
        self,
        interaction: discord.Interaction,
        min_bet: Range[int, 1, _MOST] | None = None,
        max_bet: Range[int, 1, _MOST] | None = None,
        seats: Range[int, 1, MOST_SEATS] | None = None,
        bet_seconds: Range[int, 5, 60] | None = None,
        insurance_seconds: Range[int, 5, 60] | None = None,
        turn_seconds: Range[int, 10, 300] | None = None,
        solo_seconds: Range[int, 10, 3600] | None = None,
        pace: Pace | None = None,
        hints: bool | None = None,
        channel_only: bool = False,
        channel: Channel | None = None,
        reset: bool = False,
    ) -> None:
        terms = _in_hundredths(min_bet=min_bet, max_bet=max_bet) | {
            "seats": seats,
            "bet_seconds": bet_seconds,
            "insurance_seconds": insurance_seconds,
            "turn_seconds": turn_seconds,
            "solo_seconds": solo_seconds,
            "pace": pace,
            "hints": hints,
        }
        async with self.casino.answering(interaction) as reply:
            only = _only_for(reply, channel, channel_only)
            await change(self.casino, reply, "table", terms, only=only, reset=reset)

    @command(msg("Set the starting chips, daily, bailout, gift cap and currency."))
    @app_commands.describe(
        starting_chips="What a new player has",
        daily="The daily; 0 turns it off",
        streak_bonus="Added to the daily for each day in a row, up to the seventh",
        bailout="For a player who is broke, at most hourly; 0 turns it off",
        gift_cap="The most a member can send, and receive, in a day; 0 turns gifts off",
        currency="What chips are called",
        reset="First go back to the defaults",
    )
    async def economy(
        self,
        interaction: discord.Interaction,
        starting_chips: Range[int, 0, _MOST] | None = None,
        daily: Range[int, 0, _MOST] | None = None,
        streak_bonus: Range[int, 0, _MOST] | None = None,
        bailout: Range[int, 0, _MOST] | None = None,
        gift_cap: Range[int, 0, _MOST] | None = None,
        currency: Range[str, 1, 20] | None = None,
        reset: bool = False,
    ) -> None:
        amounts = _in_hundredths(
            starting_chips=starting_chips,
            daily=daily,
            streak_bonus=streak_bonus,
            bailout=bailout,
            gift_cap=gift_cap,
        )
        async with self.casino.answering(interaction) as reply:
            await change(self.casino, reply, "economy", amounts | {"currency": currency}, reset=reset)

    @command(msg("Keep play to certain channels. Threads follow their parent."))
    @app_commands.describe(
        allow="Add a channel to the list", disallow="Take one off it", everywhere="Clear the list"
    )
    async def channels(
        self,
        interaction: discord.Interaction,
        allow: Channel | None = None,
        disallow: Channel | None = None,
        everywhere: bool = False,
    ) -> None:
        async with self.casino.answering(interaction) as reply:
            ids = allow.id if allow else None, disallow.id if disallow else None
            await change_channels(self.casino, reply, *ids, everywhere)

    @command(msg("Everything in force in this channel."), name="settings")
    async def show_settings(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await show(self.casino, reply)
