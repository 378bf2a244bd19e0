"""Changing and viewing the settings."""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from bot.bank import configure
from bot.bank.configure import Section, describe
from bot.coach import house_edge
from bot.engine.rules import PRESETS
from bot.place import Place
from bot.ui import wording
from bot.ui.casino import Casino
from bot.ui.layout import Panel, text
from bot.ui.reply import Reply

_TITLES = {"rules": "Rules", "table": "Table", "economy": "Economy"}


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
    casino.dealer.settings_changed(reply.server)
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
            await casino.slow.run_for(reply.player.id, house_edge, terms.rules) for terms in (after, before)
        ]
        earlier = f" (was {wording.edge(was)})" if wording.edge(was) != wording.edge(edge) else ""
        notes.append(f"House edge with perfect play: **{wording.edge(edge)}**{earlier}")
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
    await reply.say(_where(await casino.bank.read(reply.server, lambda books: books.terms.channels)))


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
