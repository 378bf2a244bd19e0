"""The pages of `/help`, written from this table's settings and the commands that the bot really has."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.bank.books import Books
from bot.bank.terms import Terms
from bot.chips import CHIP
from bot.text.descriptions import explained, sentence
from bot.text.messages import Message, layout, msg
from bot.ui.access import is_admin, require_admin, rights_of
from bot.ui.casino import Casino
from bot.ui.cog import AnyCommand, description_of
from bot.ui.host import host_lines
from bot.ui.invite import not_invited
from bot.ui.layout import Component, Panel, button, divider, row, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import bullets, small
from cogs.coach.basics import CARDS, GOAL, HIT, STAND, THE_DEAL

Page = Literal["play", "game", "commands", "money", "staff", "admins"]

_TABS: dict[Page, Message] = {
    "play": msg("How to play"),
    "game": msg("Cards and moves"),
    "commands": msg("Commands"),
    "money": msg("Your wallet"),
    "staff": msg("For staff"),
    "admins": msg("For admins"),
}


@route("help:{page}")
async def show_page(casino: Casino, reply: Reply, page: Page) -> None:
    terms = await casino.bank.read(reply.server, Books.terms_at, reply.place)
    listed = _commands(reply)
    # An admin has all of the staff's commands under `/casino`.
    own_page = "admins" if is_admin(reply.interaction) else None
    if not own_page and await rights_of(casino.bank, reply.interaction):
        own_page = "staff"
    heading = layout("## {title}", title=_TABS[page])
    match page:
        case "play":
            play_money = small(sentence(terms.economy, "currency"))
            parts = [text(heading, _how_to_start(terms)), divider(), text(GOAL, HIT, STAND, play_money)]
        case "game":
            parts = _the_game(terms)
        case "money":
            parts = [text(heading, *bullets(*explained(terms.economy)))]
        case "commands" | "staff":
            parts = [text(heading, *map(_described, listed[page]))]
        case "admins":
            require_admin(reply.interaction)
            parts = [text(heading, *map(_described, listed[page]))]
    tabs = [
        button(label, show_page.id(other))
        for other, label in _TABS.items()
        if other != page and (other not in ("staff", "admins") or other == own_page)
    ]
    rows = row(*tabs[:2]), row(*tabs[2:])  # More in a row would wrap on a phone.
    uninvited = not_invited(reply.interaction)
    await reply.show(Panel(text(uninvited) if uninvited else None, *parts, *rows, _host(casino)))


def _how_to_start(terms: Terms) -> Message:
    table, economy = terms.table, terms.economy
    bet = max(min(100 * CHIP, economy.starting_chips // 10, table.max_bet), table.min_bet)
    return msg("Type `/blackjack bet:{bet:raw}` to take a seat, and press **Deal**.", bet=bet // CHIP)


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
    if rules.charlie:
        game += bullets(sentence(rules, "charlie"))
    return [text(msg("### The game"), *game), text(msg("### Your turn"), *bullets(*moves))]


def _commands(reply: Reply) -> dict[Page, list[AnyCommand]]:
    client = reply.interaction.client
    assert isinstance(client, commands.AutoShardedBot)
    listed: dict[Page, list[AnyCommand]] = {"commands": [], "staff": [], "admins": []}
    for each in client.tree.walk_commands():
        if isinstance(each, app_commands.Command):
            root = each.root_parent or each
            listed[
                "admins" if root.default_permissions else "staff" if root.name == "staff" else "commands"
            ].append(each)
    return listed


def _described(each: AnyCommand) -> Message:
    return layout("`/{name:raw}` {does}", name=each.qualified_name, does=description_of(each))


def _host(casino: Casino) -> Component | None:
    facts = host_lines(casino)
    return text(*map(small, facts)) if facts else None
