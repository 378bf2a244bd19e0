"""What a round is at any moment, and which moves it allows.

Saved tables and the history store these structs as JSON arrays, by position. A new field goes last and
has a default; nothing is removed or reordered.
"""

from enum import StrEnum

from msgspec import Struct

from bot.engine.cards import VALUE, Card, total
from bot.engine.rules import Rules
from bot.messages import msg_in


class Move(StrEnum):
    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    DECLINE = "decline"


INSURANCE_MOVES = (Move.INSURE, Move.DECLINE)
PAID_MOVES = (Move.DOUBLE, Move.SPLIT, Move.INSURE)
MOVE_NAMES = {
    Move.HIT: msg_in("a move", "Hit"),
    Move.STAND: msg_in("a move", "Stand"),
    Move.DOUBLE: msg_in("a move", "Double"),
    Move.SPLIT: msg_in("a move", "Split"),
    Move.SURRENDER: msg_in("a move", "Surrender"),
    Move.INSURE: msg_in("a move", "Insure"),
    Move.DECLINE: msg_in("a move", "No insurance"),
}


class Phase(StrEnum):
    INSURANCE = "insurance"
    PLAY = "play"
    OVER = "over"


class Hand(Struct, frozen=True, array_like=True):
    cards: tuple[Card, ...]
    bet: int
    done: bool = False
    surrendered: bool = False


class Box(Struct, frozen=True, array_like=True):
    """One seat's part in a round: its first bet, its hands and its insurance (None until it has chosen)."""

    bet: int
    hands: tuple[Hand, ...]
    insurance: int | None = 0

    @property
    def active(self) -> int | None:
        """The index of the hand being played."""
        for index, hand in enumerate(self.hands):
            if not hand.done:
                return index
        return None

    @property
    def cards_in_play(self) -> tuple[Card, ...]:
        return self.hands[self.active or 0].cards

    @property
    def staked(self) -> int:
        return sum(hand.bet for hand in self.hands) + (self.insurance or 0)


class Decision(Struct, frozen=True, array_like=True):
    """A move, with what is needed to replay it and to grade it later."""

    box: int
    move: Move
    cards: tuple[Card, ...]  # the hand before the move
    hands: int  # how many hands the box had
    could_pay: bool = True  # whether the player had the chips to double, split or insure
    timed_out: bool = False
    hint: Move | None = None  # the best move for the live shoe, if the player asked


class Round(Struct, frozen=True, array_like=True):
    rules: Rules
    together: bool  # all boxes play at once, in place of one after another
    start: int  # the position in the shoe of the round's first card
    position: int  # and of the next card
    phase: Phase
    dealer: tuple[Card, ...]  # the upcard, the hole card, then any draws
    boxes: tuple[Box, ...]
    decisions: tuple[Decision, ...] = ()

    def __repr__(self) -> str:
        return f"<Round of {len(self.boxes)} boxes, {self.phase}>"  # The hole card must not reach a log.

    @property
    def waiting_for(self) -> list[int]:
        """The boxes that may move now."""
        if self.phase is Phase.INSURANCE:
            return [index for index, box in enumerate(self.boxes) if box.insurance is None]
        if self.phase is Phase.OVER:
            return []
        unfinished = [index for index, box in enumerate(self.boxes) if not box.hands[-1].done]
        return unfinished if self.together else unfinished[:1]

    def legal_moves(self, box: int) -> list[Move]:
        if box not in self.waiting_for:
            return []
        if self.phase is Phase.INSURANCE:
            return list(INSURANCE_MOVES)
        return hand_moves(self.rules, self.boxes[box].cards_in_play, len(self.boxes[box].hands))

    def prices(self, box: int) -> dict[Move, int]:
        return {move: self.price(box, move) for move in self.legal_moves(box)}

    def price(self, box: int, move: Move) -> int:
        """The chips that a move adds to the box's stake."""
        bet = self.boxes[box].bet
        if move is Move.INSURE:
            return self.rules.insurance_price(bet)
        return bet if move in PAID_MOVES else 0


def is_finished(cards: tuple[Card, ...], hands: int) -> bool:
    """Whether a hand ends with no choice left: at 21 or over, or as a split ace with its one card."""
    return total(cards).points >= 21 or (hands > 1 and VALUE[cards[0]] == 1)


def hand_moves(rules: Rules, cards: tuple[Card, ...], hands: int) -> list[Move]:
    """The legal moves on a hand, in a box that has `hands` hands. The table and the coach both ask here."""
    if is_finished(cards, hands):
        return [Move.STAND]
    moves = [Move.HIT, Move.STAND]
    if len(cards) != 2:
        return moves
    points, soft = total(cards)
    if rules.may_double(points, soft=soft, after_split=hands > 1):
        moves.append(Move.DOUBLE)
    first, second = cards
    paired = first[0] == second[0] if rules.split == "rank" else VALUE[first] == VALUE[second]
    if paired and hands < rules.max_hands:
        moves.append(Move.SPLIT)
    if rules.surrender and hands == 1:
        moves.append(Move.SURRENDER)
    return moves


def dealer_draws(points: int, *, soft: bool, hit_soft_17: bool) -> bool:
    return points < 17 or (points == 17 and soft and hit_soft_17)
