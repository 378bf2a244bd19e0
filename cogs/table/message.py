"""The table, as a message."""

from collections.abc import Iterable, Iterator

from discord import ButtonStyle

from bot.dealer.table import Seat
from bot.dealer.view import TableView
from bot.engine.cards import Card, total
from bot.engine.round import MOVE_NAMES, Box, Move, Phase
from bot.messages import Message, layout, msg, msg_in, plural
from bot.ui import wording
from bot.ui.cards import BACK, Draw, as_text, count
from bot.ui.layout import GOLD, GREEN, GREY, Component, FirstThatFits, Panel, button, divider, row, text
from bot.ui.screens.screen import container_id
from bot.ui.wording import dotted, small
from cogs.table import buttons

_STYLES = {
    Move.HIT: ButtonStyle.success,
    Move.STAND: ButtonStyle.danger,
    Move.INSURE: ButtonStyle.success,
    Move.SURRENDER: ButtonStyle.secondary,
}


def table_panel(faces: Draw, view: TableView) -> Panel:
    """The richest form that fits: pictures, then text cards, then short names too."""

    def forms() -> Iterator[Panel]:
        for draw, longest_name in ((faces, 32), (as_text, 32), (as_text, 6)):
            yield _Writer(view, draw, longest_name).panel()

    return FirstThatFits(forms)


class _Writer:
    def __init__(self, view: TableView, draw: Draw, longest_name: int) -> None:
        self._view = view
        self._draw = draw
        self._longest_name = longest_name
        # Emojis grow with a heading. A crowded table takes smaller ones, to stay on a phone's screen.
        hands = sum(len(box.hands) for box in view.boxes)
        self._heading = "## " if hands <= 4 else "### " if hands <= 10 else ""

    def panel(self) -> Panel:
        view = self._view
        return Panel(
            *(part for block in self._hands() for part in (text(*block), divider())),
            text(*(self._play_status() if view.playing else self._betting_status())),
            *(_playing_buttons(view) if view.playing else _betting_buttons(view)),
            text(*self._footer()),
            colour=GOLD if view.phase is Phase.INSURANCE else GREEN if view.seats else GREY,
            container_id=container_id(view),
        )

    def _hands(self) -> list[list[Message]]:
        view = self._view
        if view.phase is None:
            lowest, highest = view.terms.min_bet, view.terms.max_bet
            limits = msg("Bets run from {lowest:chips} to {highest:amount}.", lowest=lowest, highest=highest)
            return [[msg("## Blackjack"), limits]]
        return [self._dealer(), *(self._box(index, box) for index, box in enumerate(view.boxes))]

    def _name(self, name: str) -> Message:
        return layout("**{name:name}**", name=name[: self._longest_name])

    def _names(self, seats: Iterable[Seat]) -> list[Message]:
        return [self._name(seat.name) for seat in seats]

    def _cards(self, cards: Iterable[Card], points: Message) -> Message:
        return layout(
            "{cards:raw}\N{EN SPACE}{points}", cards=self._heading + self._draw(cards), points=points
        )

    def _dealer(self) -> list[Message]:
        cards = self._view.dealer
        if self._view.playing:
            return [msg("**Dealer**"), self._cards((*cards, BACK), count(cards))]
        bust = msg("💥 Bust") if total(cards).points > 21 else None
        return [dotted(msg("**Dealer**"), bust), self._cards(cards, count(cards))]

    def _box(self, index: int, box: Box) -> list[Message]:
        view, split = self._view, len(box.hands) > 1
        result = view.results[index] if view.results else None
        its_turn = view.playing and any(seat.box == index for seat in view.waited_for)
        lines = []
        for number, hand in enumerate(box.hands):
            who = msg("Hand {number}", number=number + 1) if number else self._name(view.names[index])
            if its_turn and number == (box.active or 0):
                who = layout("👉 {who}", who=who)
            state = None
            if result:
                state = wording.outcome(result.outcomes[number], result.nets[number])
            elif hand.surrendered:
                state = msg("🏳️ Surrendered")
            elif total(hand.cards).points > 21:
                state = msg("💥 Bust")
            lines.append(dotted(who, msg("bet {bet:chips}", bet=hand.bet), state))
            lines.append(self._cards(hand.cards, count(hand.cards, split=split)))
        if result:
            insurance = msg("Insurance {net:signed}", net=result.insurance) if box.insurance else None
            net = msg(
                "Net **{net:signed}** · balance **{balance:amount}**",
                net=result.net,
                balance=view.balances[index],
            )
            lines.append(small(dotted(insurance, net)))
        elif box.insurance and view.phase is Phase.PLAY and view.rules.peek:
            lines.append(small(msg("Insurance of {stake:chips} is lost", stake=box.insurance)))
        elif box.insurance:
            lines.append(small(msg("Insurance of {stake:chips}", stake=box.insurance)))
        return lines

    def _play_status(self) -> list[Message]:
        view = self._view
        players, until = self._names(view.waited_for), view.deadline or 0
        if view.phase is not Phase.INSURANCE:
            lines = [
                msg("Your turn, {players:list}", players=players),
                small(msg("⏱️ Stands {until:when}", until=until)),
            ]
        else:
            lines = [
                msg("Insurance? It costs half your bet, and pays 2:1 on a dealer blackjack.")
                if view.rules.insurance == "half"
                else msg("Insurance? It costs your bet again, and pays 2:1 on a dealer blackjack."),
                small(
                    msg("⏱️ Waiting for {players:list} · closes {until:when}", players=players, until=until)
                ),
            ]
        if booked := [self._bet(seat) for seat in view.seats if seat.bet]:
            lines.append(small(msg("Next round: {bets:list}", bets=booked)))
        if leaving := self._names(seat for seat in view.seats if seat.leaving):
            lines.append(small(msg("Leaving after this round: {players:list}", players=leaving)))
        return lines

    def _betting_status(self) -> list[Message]:
        view, until = self._view, self._view.deadline or 0
        if not view.seats:
            return [msg("The table is open. Press **Bet** to take a seat.")]
        lines = [layout("🪙 {bet}", bet=self._bet(seat)) for seat in view.seats if seat.bet]
        if not lines:
            return [msg("Another round?"), small(msg("⏱️ Seats are given up {until:when}", until=until))]
        if players := self._names(view.waited_for):
            return [
                *lines,
                msg("Waiting for {players:list} · cards come out {until:when}", players=players, until=until),
            ]
        return [*lines, msg("Cards come out {until:when}. Press **Deal** to start now.", until=until)]

    def _bet(self, seat: Seat) -> Message:
        return msg("{player} bets {bet:chips}", player=self._name(seat.name), bet=seat.bet)

    def _footer(self) -> list[Message]:
        view, shoe = self._view, self._view.shoe
        rules = wording.rules_line(view.rules)
        if view.rules_changed:
            rules = msg("**New rules:** {rules}", rules=rules)
        if view.cards_left >= 0:
            left = plural("{count} card left", "{count} cards left", count=view.cards_left)
        else:
            left = msg("dealing from the discards")
        seal = layout("🔒\N{NO-BREAK SPACE}`{commitment:raw}`", commitment=shoe.commitment[:12])
        return [small(rules), small(dotted(left, msg("reshuffled {at:when}", at=shoe.shuffled_at), seal))]


def _betting_buttons(view: TableView) -> list[Component]:
    on_show = view.ref.id, view.number, view.turn
    deal = button(msg("Deal"), buttons.deal.id(*on_show), ButtonStyle.success, enabled=bool(view.seats))
    if view.phase is Phase.OVER and view.seats:
        same = button(msg("Same bet"), buttons.same_bet.id(*on_show), ButtonStyle.primary)
        return [row(same, _bet_button(view), _leave_button(view), None if view.waited_for else deal)]
    return [row(_bet_button(view, ButtonStyle.primary), _leave_button(view), deal)]


def _playing_buttons(view: TableView) -> list[Component]:
    def move_button(move: Move) -> Component:
        custom_id = buttons.move.id(view.ref.id, move, view.number, view.turn)
        style = _STYLES.get(move, ButtonStyle.primary)
        return button(MOVE_NAMES[move], custom_id, style, enabled=move in view.offered)

    insuring = view.phase is Phase.INSURANCE
    moves = [Move.INSURE, Move.DECLINE] if insuring else [Move.HIT, Move.STAND, Move.DOUBLE, Move.SPLIT]
    # A fifth button would wrap on a phone, so Surrender goes in the second row.
    surrender = move_button(Move.SURRENDER) if view.rules.surrender and not insuring else None
    hint = button(msg("Hint"), buttons.hint.id(view.ref.id)) if view.terms.hints else None
    return [row(*map(move_button, moves)), row(surrender, hint, _bet_button(view), _leave_button(view))]


def _bet_button(view: TableView, style: ButtonStyle = ButtonStyle.secondary) -> Component:
    return button(msg_in("button", "Bet"), buttons.ask_for_bet.id(view.ref.id), style)


def _leave_button(view: TableView) -> Component:
    return button(msg("Leave"), buttons.leave.id(view.ref.id))
