"""`/casino settings`, and the list of values that every answer about settings has."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec import Struct

from bot.bank import configure
from bot.bank.books import Books
from bot.bank.terms import SECTIONS, Terms
from bot.place import Place
from bot.text.descriptions import SettingTopic, described
from bot.text.messages import Message, joined, layout, msg
from bot.ui.casino import Casino
from bot.ui.invite import not_invited
from bot.ui.layout import Panel, divider, text
from bot.ui.reply import Reply
from bot.ui.wording import bullets, dotted, small
from cogs.admin.language import spoken
from cogs.admin.settings import warnings

PINNED = msg("-# 📌 Set for this channel or its parent, and not changed by the server's settings.")


class _InForce(NamedTuple):
    terms: Terms
    pinned: set[str]
    season: int
    warnings: list[Message]


async def show(casino: Casino, reply: Reply) -> None:
    terms, pinned, season, found = await casino.bank.read(reply.server, _in_force, reply.place)
    found += warnings.about_the_odds(await warnings.edge_of(casino, reply, terms))
    if uninvited := not_invited(reply.interaction):
        found.append(uninvited)
    heading = text(
        msg("## In force in {channel:channel}", channel=reply.place.channel),
        joined(
            " ", msg("Season {season}.", season=season), where_allowed(terms.channels), spoken(terms.language)
        ),
    )
    sections = []
    for name, section in SECTIONS.items():
        values = getattr(terms, name)
        title = layout("### {title}", title=section.title)
        command = small(msg("To change: `/casino {section:raw}`", section=name))
        sections += [divider(), text(title, *_in_plain_words(values, pinned)), text(command)]
        found += warnings.about_idle_settings(values, _changed(values))
    notes = [divider(), *map(text, found)] if found else []
    await reply.send(Panel(heading, *sections, text(PINNED) if pinned else None, *notes))


def _in_plain_words(values: Struct, pinned: Collection[str]) -> list[Message]:
    """A line for each setting that an admin has changed or pinned, and then the defaults, by topic."""
    changed, defaults = _changed(values), type(values)()
    own: list[Message] = []
    unlabelled: list[Message] = []
    topics: dict[SettingTopic, list[Message]] = {topic: [] for topic in SettingTopic}
    for name, description in described(type(values)).items():
        words = description.words(getattr(values, name))
        if name in changed or name in pinned:
            line = joined(
                " ",
                layout("✏️") if name in changed else None,
                layout("**{label}**", label=words.label) if words.label else words.sentence,
                layout("📌") if name in pinned else None,
            )
            default = msg("default: {value}", value=description.shown(getattr(defaults, name)))
            own += [line, small(dotted(setting(values, name), default))]
        elif description.applies(values) and words.label:
            topics[description.topic].append(words.label)
        elif description.applies(values):
            unlabelled.append(words.sentence)
    return [*own, *bullets(*(dotted(*labels) for labels in topics.values() if labels), *unlabelled)]


def _changed(values: Struct) -> list[str]:
    defaults = type(values)()
    return [name for name in described(type(values)) if getattr(values, name) != getattr(defaults, name)]


def listed(values: Struct, pinned: Collection[str], before: Struct | None = None) -> list[Message]:
    """A line for each value, with the earlier one if it differs."""
    lines = []
    for name, description in described(type(values)).items():
        value, old = getattr(values, name), getattr(before or values, name)
        line = setting(values, name)
        if value != old:
            new, was = description.shown(value), description.shown(old)
            line = msg("`{name:raw}` **{new}** (was {old})", name=name, new=new, old=was)
        lines.append(layout("{line} 📌", line=line) if name in pinned else line)
    return lines


def setting(values: Struct, name: str) -> Message:
    shown = described(type(values))[name].shown(getattr(values, name))
    return layout("`{name:raw}` {value}", name=name, value=shown)


def where_allowed(channels: tuple[int, ...]) -> Message:
    if not channels:
        return msg("Play is allowed in every channel.")
    return msg("Play is allowed in {channels:channel list}, and threads there.", channels=channels)


def _in_force(books: Books, place: Place) -> _InForce:
    pinned = {name for section in SECTIONS for name in configure.set_by(books, place, section)}
    return _InForce(books.terms_at(place), pinned, books.season, warnings.about_the_lowest_minimum(books))
