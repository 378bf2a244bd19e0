"""The pages of `/help`, written from this table's settings and the commands that the bot really has."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.bank.books import Books
from bot.bank.terms import Terms
from bot.chips import CHIP
from bot.descriptions import explained, sentence
from bot.messages import Message, joined, layout, msg
from bot.ui.access import is_admin, require_admin
from bot.ui.casino import Casino
from bot.ui.feature import AnyCommand, description_of
from bot.ui.host import host_lines
from bot.ui.invite import not_invited
from bot.ui.layout import Component, Panel, button, row, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import bullets, small
from cogs.coach.basics import CARDS, GOAL, HIT, STAND, THE_DEAL

Page = Literal["play", "commands", "money", "admins"]

_TABS: dict[Page, Message] = {
    "play": msg("How to play"),
    "commands": msg("Commands"),
    "money": msg("Your wallet"),
    "admins": msg("For admins"),
}


@route("help:{page}")
async def show_page(casino: Casino, reply: Reply, page: Page) -> None:
    terms = await casino.bank.read(reply.server, Books.terms_at, reply.place)
    for_players, for_admins = _commands(reply)
    heading = layout("## {title}", title=_TABS[page])
    match page:
        case "play":
            parts = [text(heading, *_how_to_start(terms)), *_the_game(terms), _names(for_players)]
        case "commands":
            parts = [text(heading, *map(_described, for_players))]
        case "money":
            parts = [text(heading, *bullets(*explained(terms.economy)))]
        case "admins":
            require_admin(reply.interaction)
            parts = [text(heading, *map(_described, for_admins))]
    tabs = [
        button(label, show_page.id(other))
        for other, label in _TABS.items()
        if other != page and (other != "admins" or is_admin(reply.interaction))
    ]
    uninvited = not_invited(reply.interaction)
    await reply.show(Panel(text(uninvited) if uninvited else None, *parts, row(*tabs), _host(casino)))


def _how_to_start(terms: Terms) -> list[Message]:
    table, economy = terms.table, terms.economy
    bet = max(min(100 * CHIP, economy.starting_chips // 10, table.max_bet), table.min_bet)
    start = msg("Type `/blackjack bet:{bet:raw}` to take a seat, and press **Deal**.", bet=bet // CHIP)
    solo = sentence(table, "solo") if table.solo else None
    return [joined(" ", start, solo, sentence(economy, "currency"))]


def _the_game(terms: Terms) -> list[Component]:
    """Only the buttons that this table has are explained."""
    rules = terms.rules
    moves = [HIT, STAND, sentence(rules, "double")]
    if rules.max_hands > 1:
        moves.append(sentence(rules, "split"))
    if rules.surrender:
        moves.append(sentence(rules, "surrender"))
    if rules.insurance != "off":
        moves.append(sentence(rules, "insurance"))
    if terms.table.hints:
        moves.append(sentence(terms.table, "hints"))
    game = bullets(GOAL, THE_DEAL, CARDS, sentence(rules, "hit_soft_17"), sentence(rules, "blackjack_pays"))
    return [text(msg("### The game"), *game), text(msg("### Your turn"), *bullets(*moves))]


def _commands(reply: Reply) -> tuple[list[AnyCommand], list[AnyCommand]]:
    """Those for everybody, and those for admins."""
    client = reply.interaction.client
    assert isinstance(client, commands.AutoShardedBot)
    for_players: list[AnyCommand] = []
    for_admins: list[AnyCommand] = []
    for each in client.tree.walk_commands():
        if isinstance(each, app_commands.Command):
            (for_admins if (each.root_parent or each).default_permissions else for_players).append(each)
    return for_players, for_admins


def _names(listed: list[AnyCommand]) -> Component:
    names = [layout("`/{name:raw}`", name=each.qualified_name) for each in listed]
    return text(small(joined(" ", *names)))


def _described(each: AnyCommand) -> Message:
    return layout("`/{name:raw}` {does}", name=each.qualified_name, does=description_of(each))


def _host(casino: Casino) -> Component | None:
    facts = host_lines(casino)
    return text(*map(small, facts)) if facts else None
