"""Changing a setting, and telling the admin what changed, what did not, and any warnings."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from bot.bank import channels, configure
from bot.bank.books import Books
from bot.bank.configure import Changed
from bot.bank.terms import SECTIONS, Section, Terms
from bot.place import Place
from bot.text.messages import Message, joined, msg
from bot.ui.casino import Casino
from bot.ui.invite import not_invited
from bot.ui.layout import Panel, divider, text
from bot.ui.reply import Reply
from cogs.admin.settings import warnings
from cogs.admin.settings.showing import PINNED, listed, setting, where_allowed

# A new rule set's house edge can take most of a second, and the admin is waiting.
MOST_OTHER_RULE_SETS = 5


class _Effects(NamedTuple):
    pinned: set[str]  # the settings that the changed channel overrides
    notes: list[Message]
    others: dict[int, Terms]  # by channel, for those under the change that override some of the section


async def change(
    casino: Casino,
    reply: Reply,
    section: Section,
    values: Mapping[str, Any],
    *,
    only: Place | None = None,
    reset: bool = False,
) -> None:
    await _drop_deleted_channels(casino, reply)
    changed = await casino.bank.write(
        reply.server,
        configure.change,
        reply.player.id,
        only or reply.place,
        section,
        values,
        channel_only=only is not None,
        reset=reset,
    )
    pinned, notes, others = await casino.bank.read(
        reply.server, _effects, reply.place, only, section, changed
    )
    if reset:
        notes.insert(0, _dropped(changed, section, only))
    if section == "rules":
        edge = await warnings.edge_of(casino, reply, changed.after)
        notes.insert(0, _house_edge(edge, await warnings.edge_of(casino, reply, changed.before)))
        notes += warnings.about_the_odds(edge) + warnings.about_counting(changed.after, edge)
        notes += await _others_that_favour_players(casino, reply, changed.after, others)
    elif {"min_bet", "max_bet"} & {*values, *(each.name for each in changed.differences)}:
        edge = await warnings.edge_of(casino, reply, changed.after)
        notes += warnings.about_the_odds(edge) + warnings.about_counting(changed.after, edge)
    if uninvited := not_invited(reply.interaction):
        notes.append(uninvited)

    title = SECTIONS[section].title
    if only:
        heading = msg("## {title} for {channel:channel}", title=title, channel=only.channel)
    else:
        heading = msg("## {title} for the server", title=title)
    lines = listed(getattr(changed.after, section), pinned, getattr(changed.before, section))
    footer = text(_receipt(changed, section), PINNED if pinned else None)
    await reply.send(Panel(text(heading, *lines), divider() if notes else None, *map(text, notes), footer))


async def change_allowed(
    casino: Casino, reply: Reply, allow: int | None, disallow: int | None, everywhere: bool
) -> None:
    await casino.bank.write(
        reply.server, channels.change_allowed, reply.player.id, allow, disallow, everywhere
    )
    await _drop_deleted_channels(casino, reply)
    lines = await casino.bank.read(
        reply.server,
        lambda books: [where_allowed(books.terms.channels), *warnings.about_the_lowest_minimum(books)],
    )
    await reply.say(joined("\n", *lines, not_invited(reply.interaction)))


async def _drop_deleted_channels(casino: Casino, reply: Reply) -> None:
    """Drop the settings of channels deleted while the bot was offline, which could block a change."""
    # Not `interaction.guild`: in a server that the bot is not in, that is a stub with no channels.
    guild = reply.interaction.client.get_guild(reply.server)
    if guild and not guild.unavailable:
        existing = {channel.id for channel in guild.channels} | {reply.place.parent or reply.place.channel}
        await casino.bank.write(reply.server, channels.keep_only, existing)


def _effects(books: Books, here: Place, only: Place | None, section: Section, changed: Changed) -> _Effects:
    others = {
        place.channel: books.terms_at(place)
        for place in channels.with_settings(books)
        if (only is None or place.parent == only.channel)
        and place.channel in configure.set_by(books, place, section).values()
    }
    notes = _still_overridden(books, here, only, section)
    if elsewhere := [channel for channel in others if channel not in (here.channel, here.parent)]:
        notes.append(
            msg("Other settings still hold in {channels}.", channels=channels.some_channels(elsewhere))
        )
    if only and not books.terms.allows(only):
        notes.append(
            msg(
                "⚠️ Play is not allowed in {channel:channel}. `/casino channels` can allow it.",
                channel=only.channel,
            )
        )
    names = [each.name for each in changed.differences if each.old != each.new and not each.dropped]
    notes += warnings.about_idle_settings(getattr(changed.after, section), names)
    if changed.before.economy.starting_chips != changed.after.economy.starting_chips:
        notes += warnings.about_open_wallets(books)
    if section != "rules":
        notes += warnings.about_the_lowest_minimum(books)
    return _Effects(set(configure.set_by(books, only, section) if only else ()), notes, others)


def _still_overridden(books: Books, here: Place, only: Place | None, section: Section) -> list[Message]:
    """Notes on the settings that the admin's channel, thread or its parent still overrides."""
    if only and only.channel not in (here.channel, here.parent):
        return []
    values, set_by = getattr(books.terms_at(here), section), configure.set_by(books, here, section)
    notes = []
    for channel in (here.channel, here.parent):
        kept = [setting(values, name) for name in set_by if set_by[name] == channel]
        if not kept or (only and only.channel == channel):
            continue
        if channel == here.channel:
            notes.append(
                msg(
                    "This channel keeps its own {settings:and}. "
                    "To drop that, use `reset:True` with `channel_only:True`.",
                    settings=kept,
                )
            )
        else:
            notes.append(
                msg(
                    "This thread follows {parent:channel}, which keeps its own {settings:and}. "
                    "To drop that, use `reset:True` and give it as `channel`.",
                    parent=channel,
                    settings=kept,
                )
            )
    return notes


def _dropped(changed: Changed, section: Section, only: Place | None) -> Message:
    before = getattr(changed.before, section)
    dropped = [setting(before, each.name) for each in changed.differences if each.dropped]
    if only and dropped:
        return msg("Dropped for {channel:channel}: {settings:and}.", channel=only.channel, settings=dropped)
    if only:
        return msg("Nothing was dropped for {channel:channel}.", channel=only.channel)
    if dropped:
        return msg("Dropped for the whole server: {settings:and}.", settings=dropped)
    return msg("Nothing was dropped for the server.")


def _house_edge(edge: float, was: float) -> Message:
    if round(edge, 5) == round(was, 5):
        return msg("House edge with perfect play: **{edge:.3%}**", edge=edge)
    return msg("House edge with perfect play: **{edge:.3%}** (was {was:.3%})", edge=edge, was=was)


async def _others_that_favour_players(
    casino: Casino, reply: Reply, changed: Terms, others: Mapping[int, Terms]
) -> list[Message]:
    """A harmless change can tip the edge in a channel that has generous rules of its own."""
    distinct = {terms.rules: terms for terms in others.values() if terms.rules != changed.rules}
    generous = [
        terms.rules
        for terms in list(distinct.values())[:MOST_OTHER_RULE_SETS]
        if await warnings.edge_of(casino, reply, terms) < 0
    ]
    if where := [channel for channel, terms in others.items() if terms.rules in generous]:
        return [
            msg("⚠️ The rules give players the edge in {channels}.", channels=channels.some_channels(where))
        ]
    return []


def _receipt(changed: Changed, section: Section) -> Message:
    if not changed.differences:
        return msg("-# Nothing has changed.")
    if section == "economy":
        return msg("-# Saved.")
    return msg("-# Saved. A round under way finishes as it began.")
