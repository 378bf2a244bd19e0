"""How a round moves on: the deal, each player's move, and the dealer's hand."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine.cards import VALUE, Card, is_natural, total
from bot.engine.round import Box, Decision, Hand, Move, Phase, Round, dealer_draws, is_finished
from bot.engine.rules import Rules
from bot.engine.shoe import Shoe
from bot.engine.side_bets import SideStakes, side_results


class IllegalMove(ValueError):
    pass


class _Draw:
    """Takes one card after another from a place in the shoe."""

    def __init__(self, shoe: Shoe, round_start: int, position: int) -> None:
        self._shoe = shoe
        self._round_start = round_start
        self.position = position

    def __call__(self) -> Card:
        self.position += 1
        return self._shoe.card(self.position - 1, self._round_start)


def deal(
    rules: Rules,
    bets: Sequence[int],
    shoe: Shoe,
    start: int = 0,
    *,
    together: bool = False,
    side_stakes: Sequence[SideStakes] = (),
    soft_21_plays_on: bool = True,
) -> Round:
    """Deal a round from position `start` of the shoe. It can be over at once.

    `side_stakes` is empty, or has an entry for each bet. `soft_21_plays_on` is off only to replay a record.
    """
    draw = _Draw(shoe, start, start)
    firsts, upcard = [draw() for _ in bets], draw()
    seconds, hole = [draw() for _ in bets], draw()
    offered = rules.offers_insurance(VALUE[upcard])
    boxes = tuple(
        Box(bet, (_hand(rules, (first, second), bet, 1),), insurance=None if offered else 0)
        for bet, first, second in zip(bets, firsts, seconds, strict=True)
    )
    if side_stakes:
        boxes = tuple(
            _with_side_bets(box, stakes, upcard) for box, stakes in zip(boxes, side_stakes, strict=True)
        )
    plays_on = soft_21_plays_on and bool(rules.charlie)
    round_ = Round(
        rules, together, start, draw.position, Phase.INSURANCE, (upcard, hole), boxes, (), plays_on
    )
    return _move_on(round_, draw)


def play(
    round_: Round,
    shoe: Shoe,
    box: int,
    move: Move,
    *,
    could_pay: bool = True,
    timed_out: bool = False,
    hint: Move | None = None,
) -> Round:
    """Make one move for one box. The keywords are only recorded, for the coach."""
    if move not in round_.legal_moves(box):
        raise IllegalMove(f"Seat {box + 1} cannot {move} now.")
    draw = _Draw(shoe, round_.start, round_.position)
    before = round_.boxes[box]
    if round_.phase is Phase.INSURANCE:
        after = replace(before, insurance=round_.price(box, move))
    else:
        after = _play_hand(round_, before, move, draw)
    decision = Decision(box, move, before.cards_in_play, len(before.hands), could_pay, timed_out, hint)
    round_ = replace(
        round_,
        position=draw.position,
        boxes=(*round_.boxes[:box], after, *round_.boxes[box + 1 :]),
        decisions=(*round_.decisions, decision),
    )
    return _move_on(round_, draw)


def time_out(round_: Round, shoe: Shoe) -> Round:
    """Every box that is being waited for declines insurance, or stands on all its hands."""
    for box in round_.waiting_for:
        if round_.phase is Phase.INSURANCE:
            round_ = play(round_, shoe, box, Move.DECLINE, timed_out=True)
        else:
            while box in round_.waiting_for:
                round_ = play(round_, shoe, box, Move.STAND, timed_out=True)
    return round_


def _with_side_bets(box: Box, stakes: SideStakes, upcard: Card) -> Box:
    if not stakes.total:
        return box
    first, second = box.hands[0].cards
    return replace(box, side_bets=side_results(stakes, first, second, upcard))


def _hand(rules: Rules, cards: tuple[Card, ...], bet: int, hands: int) -> Hand:
    return Hand(cards, bet, is_finished(rules, cards, hands))


def _play_hand(round_: Round, box: Box, move: Move, draw: _Draw) -> Box:
    rules, hands = round_.rules, list(box.hands)
    index = box.active or 0
    hand = hands[index]
    if move is Move.HIT:
        hands[index] = _hand(rules, (*hand.cards, draw()), hand.bet, len(hands))
        if not round_.soft_21_plays_on and total(hands[index].cards).points == 21:
            hands[index] = replace(hands[index], done=True)
    elif move is Move.DOUBLE:
        hands[index] = Hand((*hand.cards, draw()), hand.bet * 2, done=True)
    elif move is Move.SPLIT:
        hands[index : index + 1] = [Hand((card,), hand.bet) for card in hand.cards]
    else:
        hands[index] = replace(hand, done=True, surrendered=move is Move.SURRENDER)

    # A split hand gets its second card only when play reaches it.
    for index, hand in enumerate(hands):
        if len(hand.cards) == 1:
            hands[index] = _hand(rules, (*hand.cards, draw()), hand.bet, len(hands))
        if not hands[index].done:
            break
    return replace(box, hands=tuple(hands))


def _move_on(round_: Round, draw: _Draw) -> Round:
    """Do whatever needs no player: the peek, and the dealer's hand."""
    if round_.phase is Phase.INSURANCE and not round_.waiting_for:
        if round_.rules.peek and is_natural(round_.dealer):
            return replace(round_, phase=Phase.OVER)
        round_ = replace(round_, phase=Phase.PLAY)
    if round_.waiting_for:
        return round_
    dealer = round_.dealer
    if any(_is_live(round_.rules, hand, box) for box in round_.boxes for hand in box.hands):
        while _dealer_draws(dealer, round_.rules):
            dealer = (*dealer, draw())
    return replace(round_, phase=Phase.OVER, dealer=dealer, position=draw.position)


def _is_live(rules: Rules, hand: Hand, box: Box) -> bool:
    """Whether the hand waits to be compared with the dealer's total."""
    if len(hand.cards) == rules.charlie:  # It is a Charlie or bust.
        return False
    blackjack = len(box.hands) == 1 and is_natural(hand.cards)
    return not (blackjack or hand.surrendered or total(hand.cards).points > 21)


def _dealer_draws(cards: tuple[Card, ...], rules: Rules) -> bool:
    points, soft = total(cards)
    return dealer_draws(points, soft=soft, hit_soft_17=rules.hit_soft_17)
