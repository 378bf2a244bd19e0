"""The cards on the table: roomy for a few hands, and a line a hand for a crowd, to fit a phone's screen."""

from collections.abc import Iterable

from bot.dealer.view import TableView
from bot.engine.cards import Card, total
from bot.engine.round import Box, Move, Phase, is_charlie
from bot.place import is_computer
from bot.text.messages import Message, joined, layout, msg, msg_in
from bot.ui import wording
from bot.ui.cards import BACK, Draw, count
from bot.ui.wording import dotted, small
from cogs.table import side_bets
from cogs.table.names import Names
from cogs.table.payoff import BLANK_LINE

MOST_ROOMY_HANDS = 3


def is_crowded(view: TableView) -> bool:
    hands = sum(len(box.hands) for box in view.boxes) if len(view.boxes) > 1 else 1
    return max(hands, len(view.seats)) > MOST_ROOMY_HANDS


def is_its_turn(view: TableView, box: int, hand: int) -> bool:
    is_waited_for = view.playing and any(seat.box == box for seat in view.waited_for)
    return is_waited_for and hand == (view.boxes[box].active or 0)


class Hands:
    def __init__(self, view: TableView, draw: Draw, names: Names, owner: Message | None = None) -> None:
        """`owner` names the player at a private table."""
        self._view = view
        self._draw = draw
        self._names = names
        self._is_alone = len(view.boxes) == 1
        self._owner = owner or msg("**You**")

    def lines(self, aside: Message | None = None) -> list[Message]:
        """The dealer's lines, and then each player's. `aside` is said quietly, beside the dealer."""
        if is_crowded(self._view):
            return [*([small(aside)] if aside else []), *self.a_line_each()]
        lines = [small(dotted(msg("**Dealer**"), aside)), self._large(self._dealer_cards())]
        for index in range(len(self._view.boxes)):
            lines += self._in_full(index)
        return lines

    def a_line_each(self) -> list[Message]:
        seats = (line for index in range(len(self._view.boxes)) for line in self._in_brief(index))
        return [self.dealer_in_brief(), *seats]

    def dealer_in_brief(self) -> Message:
        return layout("{who} {cards}", who=msg("**Dealer**"), cards=self._dealer_cards())

    def _large(self, cards: Message) -> Message:
        """Emojis grow with a heading."""
        return layout("# {cards}" if self._is_alone else "## {cards}", cards=cards)

    def _dealer_cards(self) -> Message:
        cards = self._view.dealer
        return self._cards((*cards, BACK) if self._view.playing else cards, count(cards))

    def _in_full(self, index: int) -> list[Message]:
        box = self._view.boxes[index]
        is_split, lines = len(box.hands) > 1, []
        for number in range(len(box.hands)):
            who = self._name(index)
            if is_split:
                who = layout("{who} {hand}", who=layout("↳") if number else who, hand=_hand_label(number))
            # The headline says how a lone hand ended.
            state = self._state(index, number) if is_split or not self._is_alone else None
            facts = dotted(
                self._pointed(who, index, number), _bet(box, number), self._timed_out(index, number), state
            )
            lines += [small(facts) if self._is_alone else facts, self._large(self._hand(box, number))]
        insurance = self._insurance(index)
        if box.side_bets or insurance or (is_split and not self._is_alone):
            extras = [*side_bets.results(box.side_bets), insurance, self._net(index)]
            lines.append(small(dotted(*extras)) if any(extras) else BLANK_LINE)
        return lines

    def _net(self, index: int) -> Message | None:
        """The player's net, where neither the headline nor their one hand says it."""
        view, box = self._view, self._view.boxes[index]
        if view.results and not self._is_alone and (len(box.hands) > 1 or box.insurance or box.side_bets):
            return msg("Net **{net:signed}**", net=view.results[index].net)
        return None

    def _in_brief(self, index: int) -> list[Message]:
        view, box = self._view, self._view.boxes[index]
        lines = []
        for number, hand in enumerate(box.hands):
            who = self._name(index)
            if len(box.hands) > 1:
                who = layout("{who} {hand}", who=layout("↳") if number else who, hand=_hand_label(number))
            cards = layout(
                "{who} {cards}", who=self._pointed(who, index, number), cards=self._hand(box, number)
            )
            if view.results:
                result = view.results[index]
                doubled = layout("×2") if hand.bet > box.bet else None
                outcome = wording.outcome_in_brief(result.outcomes[number], result.nets[number])
                lines.append(joined(" ", cards, doubled, self._timed_out(index, number), outcome))
            elif state := self._timed_out(index, number) or self._state(index, number):
                lines.append(joined(" ", cards, state))
            else:
                lines.append(dotted(cards, _plain_bet(hand.bet)))
        if insurance := self._insurance(index):
            lines[-1] = dotted(lines[-1], insurance if view.results else msg("insured"))
        if box.side_bets:
            lines.append(layout("↳ {results}", results=dotted(*side_bets.results(box.side_bets))))
        lines[-1] = dotted(lines[-1], self._net(index))
        return lines

    def _name(self, index: int) -> Message:
        player = self._view.players[index]
        is_owner = self._view.ref.kind.private and not is_computer(player.id)
        return self._owner if is_owner else self._names.bold(player)

    def _pointed(self, label: Message, index: int, number: int) -> Message:
        return layout("👉 {who}", who=label) if is_its_turn(self._view, index, number) else label

    def _hand(self, box: Box, number: int) -> Message:
        cards = box.hands[number].cards
        if not box.hands[number].done and total(cards).points == 21:  # A plain 21 would suggest standing.
            return self._cards(cards, msg("soft {points}", points=21))
        return self._cards(cards, count(cards, split=len(box.hands) > 1))

    def _cards(self, cards: Iterable[Card], points: Message) -> Message:
        return layout("{cards:raw}\N{EN SPACE}{points}", cards=self._draw(cards), points=points)

    def _state(self, index: int, number: int) -> Message | None:
        hand, results = self._view.boxes[index].hands[number], self._view.results
        if results:
            return wording.outcome(results[index].outcomes[number], results[index].nets[number])
        if hand.surrendered:
            return msg("🏳️ Surrendered")
        if is_charlie(self._view.rules, hand.cards):
            return msg("🖐️ Charlie")
        return msg("💥 Bust") if total(hand.cards).points > 21 else None

    def _timed_out(self, index: int, number: int) -> Message | None:
        stood = [made.cards for made in self._view.timeouts if (made.box, made.move) == (index, Move.STAND)]
        if not stood:
            return None
        # A timeout stands on every hand that is left, so of two alike it is the later that timed out.
        cards, *later = (hand.cards for hand in self._view.boxes[index].hands[number:])
        return msg("⏱️ timed out") if stood.count(cards) > later.count(cards) else None

    def _insurance(self, index: int) -> Message | None:
        view, stake = self._view, self._view.boxes[index].insurance
        if not stake:
            timed_out = any((made.box, made.move) == (index, Move.DECLINE) for made in view.timeouts)
            return msg("⏱️ No insurance: time ran out") if timed_out and not is_crowded(view) else None
        if view.results:
            return msg("Insurance {net:signed}", net=view.results[index].insurance)
        if view.phase is not Phase.INSURANCE and view.rules.peek:
            return msg("Insurance of {stake:chips} is lost", stake=stake)
        return msg("Insurance of {stake:chips}", stake=stake)


def _hand_label(number: int) -> Message:
    return msg("Hand {number}", number=number + 1)


def _bet(box: Box, number: int) -> Message:
    bet = box.hands[number].bet
    return msg("doubled to {bet:chips}", bet=bet) if bet > box.bet else _plain_bet(bet)


def _plain_bet(bet: int) -> Message:
    return msg_in("beside a hand", "bet {bet:chips}", bet=bet)
