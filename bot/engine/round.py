"""What a round is at any moment, and which moves it allows.

Saved tables and the history store these structs as JSON arrays, by position. A new field goes last and
has a default; nothing is removed or reordered.
"""

from enum import StrEnum

from msgspec import Struct

from bot.engine.cards import VALUE, Card, total
from bot.engine.rules import Rules
from bot.engine.side_bets import SideResult, SideStakes
from bot.text.messages import msg_in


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
    """One seat's part in a round: its bet, hands, insurance (None until it has chosen) and side bets."""

    bet: int
    hands: tuple[Hand, ...]
    insurance: int | None = 0
    # The deal decides them, so they are known while the hands are played and no split can change them.
    side_bets: tuple[SideResult, ...] = ()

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
        staked = self.insurance or 0
        for hand in self.hands:
            staked += hand.bet
        for side_bet in self.side_bets:
            staked += side_bet.stake
        return staked

    @property
    def side_stakes(self) -> SideStakes:
        return SideStakes.of({each.bet: each.stake for each in self.side_bets})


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
    position: int  # the position of the next card
    phase: Phase
    dealer: tuple[Card, ...]  # the upcard, the hole card, then any draws
    boxes: tuple[Box, ...]
    decisions: tuple[Decision, ...] = ()
    # See `is_sure_of_charlie`. Older rounds stood on every 21, and have to be replayed that way.
    soft_21_plays_on: bool = False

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


def is_charlie(rules: Rules, cards: tuple[Card, ...]) -> bool:
    return len(cards) == rules.charlie and total(cards).points <= 21


def is_sure_of_charlie(rules: Rules, cards: tuple[Card, ...]) -> bool:
    """A soft hand cannot bust, so one card short of a Charlie it wins with any card, even at 21."""
    return len(cards) + 1 == rules.charlie and total(cards).soft


def is_finished(rules: Rules, cards: tuple[Card, ...], hands: int) -> bool:
    """Whether a hand has no choice left: at 21 or over, as a Charlie, or as a split ace with its one card."""
    if total(cards).points >= 21 or len(cards) == rules.charlie:
        return not is_sure_of_charlie(rules, cards)
    return hands > 1 and _gets_one_card(rules, cards) and not _may_split(rules, cards, hands)


def hand_moves(rules: Rules, cards: tuple[Card, ...], hands: int) -> list[Move]:
    """The legal moves on a hand, in a box that has `hands` hands. The table and the coach both ask here."""
    if is_finished(rules, cards, hands):
        return [Move.STAND]
    if hands > 1 and _gets_one_card(rules, cards):
        return [Move.STAND, Move.SPLIT]
    moves = [Move.HIT, Move.STAND]
    if len(cards) != 2:
        return moves
    points, soft = total(cards)
    if rules.may_double(points, soft=soft, after_split=hands > 1):
        moves.append(Move.DOUBLE)
    if _may_split(rules, cards, hands):
        moves.append(Move.SPLIT)
    if rules.surrender and hands == 1:
        moves.append(Move.SURRENDER)
    return moves


def dealer_draws(points: int, *, soft: bool, hit_soft_17: bool) -> bool:
    return points < 17 or (points == 17 and soft and hit_soft_17)


def _gets_one_card(rules: Rules, split_hand: tuple[Card, ...]) -> bool:
    return VALUE[split_hand[0]] == 1 and not rules.hit_split_aces


def _may_split(rules: Rules, cards: tuple[Card, ...], hands: int) -> bool:
    first, second = cards[0], cards[1]
    paired = first[0] == second[0] if rules.split == "rank" else VALUE[first] == VALUE[second]
    if not paired or len(cards) > 2 or hands >= rules.max_hands:
        return False
    return hands == 1 or VALUE[first] != 1 or rules.resplit_aces
