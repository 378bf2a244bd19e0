"""Properties of the engine over random rules, seats and moves."""

import random
from collections import Counter
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine import Rules, stacked
from bot.engine.cards import DECK, is_natural
from bot.engine.payouts import settle
from bot.engine.play import IllegalMove, deal, play, time_out
from bot.engine.round import Move, Phase, Round
from bot.engine.shoe import Shoe
from bot.engine.side_bets import SideStakes, side_results
from bot.text.descriptions import BadValue, Number, OneOf, described


def random_rules(rng):
    """From the descriptions, so that a new rule is tried at once."""

    def any_value(rule):
        if isinstance(rule, Number):
            # Extra weight on the lowest: a single deck runs out, and shows the effect of each card.
            return rule.lowest if rng.random() < 0.2 else rng.randint(rule.lowest, rule.highest)
        return rng.choice(list(rule.choices) if isinstance(rule, OneOf) else [True, False])

    while True:
        with suppress(BadValue):
            return Rules(**{name: any_value(rule) for name, rule in described(Rules).items()})


def random_side_stakes(rng, bets):
    def stake(bet):
        return rng.choice([0, 100 * rng.randint(1, bet // 100)])

    return [SideStakes(stake(bet), stake(bet)) for bet in bets]


def random_move(round_, rng):
    box = rng.choice(round_.waiting_for)
    moves = round_.legal_moves(box)
    return box, Move.SPLIT if Move.SPLIT in moves else rng.choice(moves)


def play_shoe(rng, rules, shoe, *, side_bets=True):
    """Random rounds up to the reshuffle."""
    start = 0
    while start * 100 < shoe.size * rules.penetration:
        bets = [100 * rng.randint(1, 99) for _ in range(rng.randint(1, 7))]
        sides = random_side_stakes(rng, bets) if side_bets else ()
        round_ = deal(rules, bets, shoe, start, together=rng.random() < 0.3, side_stakes=sides)
        while round_.phase is not Phase.OVER:
            assert len(round_.decisions) < 7 * 4 * 21, "the round does not end"
            round_ = play(round_, shoe, *random_move(round_, rng))
        start = round_.position
        yield round_


def on_table(round_):
    return [*round_.dealer, *(card for box in round_.boxes for hand in box.hands for card in hand.cards)]


def stacked_shoe(cards, decks=6):
    return Shoe.shuffled(bytes(32), "salt", decks, stacked(cards))


seeded = settings(max_examples=150)


@seeded
@given(st.integers(0))
def test_no_card_appears_more_often_than_the_shoe_holds_it(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    shoe = Shoe.shuffled(rng.randbytes(32), "salt", rules.decks)
    dealt = Counter()
    for round_ in play_shoe(rng, rules, shoe):
        cards = on_table(round_)
        assert len(cards) == round_.position - round_.start
        if round_.position > shoe.size:
            dealt.clear()  # The discards went back in.
        dealt.update(cards)
        assert max(dealt.values()) <= rules.decks + (len(cards) > shoe.size)


@seeded
@given(st.integers(0))
def test_a_box_loses_at_most_what_its_moves_cost(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    for round_ in play_shoe(rng, rules, Shoe.shuffled(rng.randbytes(32), "salt", rules.decks)):
        for index, box in enumerate(round_.boxes):
            paid = box.bet + sum(round_.price(index, d.move) for d in round_.decisions if d.box == index)
            result, on_the_side = settle(round_, box), box.side_stakes.total
            assert box.staked == paid + on_the_side
            assert -paid <= result.main_net <= 2 * paid
            assert -on_the_side <= result.net - result.main_net <= 100 * on_the_side
            assert len(box.hands) <= rules.max_hands


@seeded
@given(st.integers(0))
def test_side_bets_follow_the_first_cards_and_leave_the_game_alone(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    shoe = Shoe.shuffled(rng.randbytes(32), "salt", rules.decks)
    bets = [500] * rng.randint(1, 7)
    sides = random_side_stakes(rng, bets)
    plain, round_ = deal(rules, bets, shoe), deal(rules, bets, shoe, side_stakes=sides)
    while round_.phase is not Phase.OVER:
        move = random_move(round_, rng)
        plain, round_ = play(plain, shoe, *move), play(round_, shoe, *move)
    cards, seats = shoe.cards(0, 16), len(bets)
    for index, box in enumerate(round_.boxes):
        result = settle(round_, box)
        assert result.side_bets == side_results(
            sides[index], cards[index], cards[seats + 1 + index], cards[seats]
        )
        assert box.side_stakes == sides[index]
        assert result.main_net == settle(plain, plain.boxes[index]).net


@seeded
@given(st.integers(0))
def test_no_hand_goes_further_than_the_rules_for_aces_and_charlies_allow(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    # Low cards make long hands and many pairs of aces.
    shoe = stacked_shoe(" ".join(rng.choices(["As", "Ah", "2d", "3c", "Ts"], k=52)), rules.decks)
    round_ = deal(rules, [100, 100], shoe)
    while round_.phase is not Phase.OVER:
        round_ = play(round_, shoe, *random_move(round_, rng))
    for box in round_.boxes:
        split_aces = len(box.hands) > 1 and box.hands[0].cards[0][0] == "A"
        assert not split_aces or rules.resplit_aces or len(box.hands) == 2
        for hand, outcome in zip(box.hands, settle(round_, box).outcomes, strict=True):
            assert not split_aces or rules.hit_split_aces or len(hand.cards) == 2
            assert len(hand.cards) <= (rules.charlie or 21)
            spoilt = outcome == "bust" or is_natural(round_.dealer)
            assert (outcome == "charlie") == (len(hand.cards) == rules.charlie and not spoilt)


@seeded
@given(st.integers(0))
def test_a_saved_round_plays_on_the_same(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    shoe = Shoe.shuffled(rng.randbytes(32), "salt", rules.decks)
    bets = [100] * rng.randint(1, 7)
    round_ = deal(rules, bets, shoe, rng.randrange(40), side_stakes=random_side_stakes(rng, bets))
    while round_.phase is not Phase.OVER:
        restored = msgspec.json.decode(msgspec.json.encode(round_), type=Round)
        move = random_move(round_, rng)
        round_ = play(round_, shoe, *move)
        assert play(restored, shoe, *move) == round_


@pytest.mark.parametrize(
    ("rules", "cards", "moves"),
    [
        (Rules(), "As 6d 8h Tc", "hit stand"),  # A-8 is 19, not 9
        (Rules(double="10-11"), "5s 6d 4h Tc", "hit stand"),
        (Rules(), "5s 6d 5h Tc", "hit stand double split"),
        (Rules(), "Js 6d Qh Tc", "hit stand"),
        (Rules(split="value", surrender=True), "Js 6d Qh Tc", "hit stand split surrender"),
        (Rules(max_hands=1), "8s 6d 8h Tc", "hit stand"),
    ],
)
def test_first_moves_follow_the_rules(rules, cards, moves):
    assert deal(rules, [100], stacked_shoe(cards)).legal_moves(0) == moves.split()


def test_a_split_hand_cannot_surrender_nor_double_where_the_table_forbids_it():
    shoe = stacked_shoe("8s 6d 8h Tc 3d")
    round_ = play(deal(Rules(surrender=True, double_after_split=False), [100], shoe), shoe, 0, Move.SPLIT)
    assert [hand.cards for hand in round_.boxes[0].hands] == [("8s", "3d"), ("8h",)]
    with pytest.raises(IllegalMove):
        play(round_, shoe, 0, Move.SURRENDER)
    assert round_.legal_moves(0) == ["hit", "stand"]


def test_a_timeout_stands_every_hand_of_one_seat():
    shoe = stacked_shoe("8s 9s 6d 8h 9h Tc 3d 2d")
    round_ = time_out(play(deal(Rules(), [100, 100], shoe), shoe, 0, Move.SPLIT), shoe)
    assert [hand.cards for hand in round_.boxes[0].hands] == [("8s", "3d"), ("8h", "2d")]
    assert round_.waiting_for == [1]


def test_without_the_peek_insurance_is_settled_at_the_end():
    shoe = stacked_shoe("Ts Ad 9h Kc")
    round_ = play(deal(Rules(peek=False), [1000], shoe), shoe, 0, Move.INSURE)
    assert round_.phase is Phase.PLAY
    round_ = play(round_, shoe, 0, Move.STAND)
    assert settle(round_, round_.boxes[0]).net == 0


def test_an_empty_shoe_is_refilled_with_the_discards_and_then_a_fresh_deck():
    shoe = Shoe.shuffled(bytes(32), "salt", 1)
    beyond = [shoe.card(position, round_start=30) for position in range(52, 52 + 30 + 52)]
    assert sorted(beyond[:30]) == sorted(shoe.cards(0, 30))
    assert beyond[:30] != shoe.cards(0, 30)
    assert sorted(beyond[30:]) == sorted(DECK)
    assert shoe.undealt(60, round_start=30) == sorted(beyond[8:30])


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"decks": 9}, "decks"),
        ({"decks": True}, "decks"),
        ({"penetration": 90}, "10 to 85"),
        ({"blackjack_pays": "7:5"}, "3:2"),
        ({"charlie": 4}, "one of 0, 5, 6, 7"),
        ({"charlie": False}, "one of 0, 5, 6, 7"),
        ({"charlie": 5.0}, "one of 0, 5, 6, 7"),
        ({"peek": "no"}, "true or false"),
        ({"peek": False, "surrender": True}, "surrender needs peek"),
    ],
)
def test_bad_rules_name_the_cause(values, cause):
    with pytest.raises(ValueError, match=cause):
        Rules(**values)
