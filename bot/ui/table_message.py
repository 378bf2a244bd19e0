"""The table, as a message.

A button's `custom_id` names the table, and the round and decision on show. The container's numeric id
carries the table's revision: Discord sends the message back with each click, so the dealer learns
exactly which picture was clicked while the buttons' ids stay the same.
"""

from collections.abc import Iterable

import discord
from discord import ButtonStyle

from bot.chips import chips, signed
from bot.dealer.table import Seat
from bot.dealer.view import TableView
from bot.engine.cards import Card, total
from bot.engine.round import Box, Move, Phase
from bot.markup import plain, when
from bot.ui import wording
from bot.ui.cards import BACK, Draw, as_text, count
from bot.ui.layout import (
    GOLD,
    GREEN,
    GREY,
    LONGEST_TEXT,
    Component,
    Panel,
    button,
    divider,
    length,
    route,
    row,
    text,
)

_FIRST_ID = 100  # above the ids that Discord gives the other components
_STYLES = {Move.HIT: ButtonStyle.success, Move.STAND: ButtonStyle.danger, Move.INSURE: ButtonStyle.success}
_PLAY_MOVES = (Move.HIT, Move.STAND, Move.DOUBLE, Move.SPLIT)


def revision_on(message: discord.Message | None) -> int | None:
    number = getattr(message.components[0], "id", None) if message and message.components else None
    return number - _FIRST_ID if number and number >= _FIRST_ID else None


def table_panel(view: TableView, faces: Draw) -> Panel:
    """The richest form that fits: pictures, then text cards, then short names too."""
    for draw, longest_name in ((faces, 32), (as_text, 32), (as_text, 6)):
        writer = _Writer(view, draw, longest_name)
        hands, status, footer = writer.hands(), writer.status(), writer.footer()
        if length("".join([*hands, status, footer])) <= LONGEST_TEXT:
            break
    colour = GOLD if view.phase is Phase.INSURANCE else GREEN if view.seats else GREY
    felt = [part for block in hands for part in (text(block), divider())]
    return Panel(
        *felt,
        text(status),
        *_buttons(view),
        text(footer),
        colour=colour,
        container_id=_FIRST_ID + view.revision,
    )


class _Writer:
    def __init__(self, view: TableView, draw: Draw, longest_name: int) -> None:
        self._view = view
        self._draw = draw
        self._longest_name = longest_name
        # Emojis grow with a heading. A crowded table takes smaller ones, to stay on a phone's screen.
        hands = sum(len(box.hands) for box in view.boxes)
        self._heading = "## " if hands <= 4 else "### " if hands <= 10 else ""

    def hands(self) -> list[str]:
        """A block of text for the dealer, and one for each seat."""
        view = self._view
        if view.phase is None:
            return [f"## Blackjack\nBets run from {wording.limits(view.terms)} {plain(view.currency)}."]
        return [self._dealer(), *(self._box(index, box) for index, box in enumerate(view.boxes))]

    def status(self) -> str:
        return "\n".join(self._play_status() if self._view.playing else self._betting_status())

    def _name(self, name: str) -> str:
        return f"**{plain(name[: self._longest_name])}**"

    def _names(self, seats: Iterable[Seat]) -> str:
        return ", ".join(self._name(seat.name) for seat in seats)

    def _cards(self, cards: Iterable[Card], points: str) -> str:
        return f"{self._heading}{self._draw(cards)}\N{EN SPACE}{points}"

    def _dealer(self) -> str:
        cards = self._view.dealer
        if self._view.playing:
            return f"**Dealer**\n{self._cards((*cards, BACK), count(cards))}"
        bust = " · 💥 Bust" if total(cards).points > 21 else ""
        return f"**Dealer**{bust}\n{self._cards(cards, count(cards))}"

    def _box(self, index: int, box: Box) -> str:
        view, split = self._view, len(box.hands) > 1
        result = view.results[index] if view.results else None
        its_turn = view.playing and any(seat.box == index for seat in view.waited_for)
        lines = []
        for number, hand in enumerate(box.hands):
            marker = "👉 " if its_turn and number == (box.active or 0) else ""
            who = f"Hand {number + 1}" if number else self._name(view.names[index])
            facts = [marker + who, f"bet {chips(hand.bet)}"]
            if result:
                facts.append(wording.outcome(result.outcomes[number], result.nets[number]))
            elif hand.surrendered:
                facts.append("🏳️ Surrendered")
            elif total(hand.cards).points > 21:
                facts.append("💥 Bust")
            lines += [" · ".join(facts), self._cards(hand.cards, count(hand.cards, split=split))]
        if result:
            insurance = f"Insurance {signed(result.insurance)} · " if box.insurance else ""
            balance = wording.amount(view.balances[index], view.currency)
            lines.append(f"-# {insurance}Net **{signed(result.net)}** · balance **{balance}**")
        elif box.insurance:
            lost = view.phase is Phase.PLAY and view.rules.peek
            lines.append(f"-# Insurance of {chips(box.insurance)}{' is lost' * lost}")
        return "\n".join(lines)

    def _play_status(self) -> list[str]:
        view, until = self._view, when(self._view.deadline or 0)
        if view.phase is Phase.INSURANCE:
            price = "half your bet" if view.rules.insurance == "half" else "your bet again"
            lines = [f"Insurance? It costs {price}, and pays 2:1 on a dealer blackjack."]
            lines.append(f"-# ⏱️ Waiting for {self._names(view.waited_for)} · closes {until}")
        else:
            lines = [f"Your turn, {self._names(view.waited_for)}", f"-# ⏱️ Stands {until}"]
        if booked := [seat for seat in view.seats if seat.bet]:
            lines.append(f"-# Next round: {', '.join(map(self._bet, booked))}")
        if leaving := [seat for seat in view.seats if seat.leaving]:
            lines.append(f"-# Leaving after this round: {self._names(leaving)}")
        return lines

    def _betting_status(self) -> list[str]:
        view, until = self._view, when(self._view.deadline or 0)
        betting = [seat for seat in view.seats if seat.bet]
        if not view.seats:
            return ["The table is open. Press **Bet** to take a seat."]
        if not betting:
            return ["Another round?", f"-# ⏱️ Seats are given up {until}"]
        lines = [f"🪙 {self._bet(seat)}" for seat in betting]
        if view.waited_for:
            lines.append(f"Waiting for {self._names(view.waited_for)} · cards come out {until}")
        else:
            lines.append(f"Cards come out {until}. Press **Deal** to start now.")
        return lines

    def _bet(self, seat: Seat) -> str:
        return f"{self._name(seat.name)} bets {chips(seat.bet)}"

    def footer(self) -> str:
        view, shoe = self._view, self._view.shoe
        left = f"{view.cards_left} cards left" if view.cards_left >= 0 else "dealing from the discards"
        return (
            f"-# {'**New rules:** ' * view.rules_changed}{wording.rules_line(view.rules)}\n"
            f"-# {left} · reshuffled {when(shoe.shuffled_at)} · 🔒\N{NO-BREAK SPACE}`{shoe.commitment[:12]}`"
        )


def _buttons(view: TableView) -> list[Component]:
    channel = view.place.channel

    def on_show(label: str, action: str, style: ButtonStyle, *, enabled: bool = True) -> Component:
        return button(label, route("table", channel, action, view.number, view.turn), style, enabled=enabled)

    def lasting(label: str, style: ButtonStyle = ButtonStyle.secondary) -> Component:
        return button(label, route("table", channel, label.lower()), style)

    if not view.playing:
        deal = on_show("Deal", "deal", ButtonStyle.success, enabled=bool(view.seats))
        if view.phase is Phase.OVER and view.seats:
            same = on_show("Same bet", "same", ButtonStyle.primary)
            return [row(same, lasting("Bet"), lasting("Leave"), *[deal] * (not view.waited_for))]
        return [row(lasting("Bet", ButtonStyle.primary), lasting("Leave"), deal)]

    def move_button(move: Move, style: ButtonStyle = ButtonStyle.primary) -> Component:
        return on_show(wording.MOVES[move], move, _STYLES.get(move, style), enabled=move in view.offered)

    insuring = view.phase is Phase.INSURANCE
    moves = [move_button(move) for move in ((Move.INSURE, Move.DECLINE) if insuring else _PLAY_MOVES)]
    # A fifth button would wrap on a phone, so Surrender goes in the second row.
    others = (
        [move_button(Move.SURRENDER, ButtonStyle.secondary)] if view.rules.surrender and not insuring else []
    )
    others += [lasting("Hint")] if view.terms.hints else []
    return [row(*moves), row(*others, lasting("Bet"), lasting("Leave"))]
