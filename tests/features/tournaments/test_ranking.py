"""The draw, the places and the prizes, for any number of entrants."""

from collections import Counter
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from bot.features.tournaments import ranking, stages
from bot.store.queries.tournaments import Entrant

EVERY_SIZE = range(2, 344)
pools = st.integers(0, 10**10).map(lambda chips: 100 * chips)


def test_the_draw_seats_everybody_once_at_the_fewest_tables():
    for size in EVERY_SIZE:
        tables = ranking.draw(range(size), Random(size))
        sizes = list(map(len, tables))
        assert sorted(each for table in tables for each in table) == list(range(size))
        assert max(sizes) <= 7 and max(sizes) - min(sizes) <= 1
        assert 7 * (len(tables) - 1) < size


def test_the_draw_favours_no_seat():
    firsts = Counter(ranking.draw(range(8), Random(seed))[0][0] for seed in range(4000))
    assert all(400 < firsts[each] < 600 for each in range(8))


def test_every_size_comes_to_one_final_and_ranks_the_rest_by_stage():
    for size in EVERY_SIZE:
        chance, stage = Random(size), 0
        everybody = {ticket: Entrant(ticket, ticket, hands=1) for ticket in range(1, size + 1)}
        still_in, tables = list(everybody.values()), []
        while len(tables) != 1:
            stage += 1
            drawn = ranking.draw(still_in, chance)
            for number, table in enumerate(drawn, 1):
                for place, each in enumerate(table, 1):
                    everybody[each.ticket] = each._replace(
                        stage=stage, table_number=number, table_place=place
                    )
            tables = stages.at_the_tables(list(everybody.values()), stage)
            still_in = stages.going_on(tables)
            assert [each.ticket for each in still_in] == [
                each.ticket for table in drawn for each in table[:2]
            ]

        placed = ranking.with_places(stages.final_order(list(everybody.values()), stage))
        places = {each.ticket: place for place, tier in placed for each in tier}
        assert len(tables[0]) >= len(ranking.prizes(0, size))
        for each in everybody.values():
            further = sum(other.stage > each.stage for other in everybody.values())
            assert places[each.ticket] == (each.table_place if each.stage == stage else further + 1)


@given(pools, st.integers(2, 343))
def test_the_prizes_are_the_pool_in_its_shares(pool, size):
    percents = [100] if size <= 4 else [65, 35] if size <= 7 else [50, 30, 20]
    first, *others = prizes = ranking.prizes(pool, size)
    assert sum(prizes) == pool and len(prizes) == len(percents)
    assert all(prize % 100 == 0 for prize in prizes)
    assert all(
        0 <= pool * percent - 100 * prize < 100 * 100
        for prize, percent in zip(others, percents[1:], strict=True)
    )
    assert 100 * first >= pool * percents[0]


@given(pools, st.integers(2, 343), st.integers(1, 400), st.randoms(use_true_random=True))
def test_equal_stacks_share_evenly_and_a_larger_stack_never_wins_less(pool, size, spread, chance):
    stacks = [(chance.randrange(spread),) for _ in range(size)]
    tiers = ranking.tiers(stacks, lambda stack: stack)
    won = ranking.share_out(pool, list(map(len, tiers)))
    by_place = ranking.prizes(pool, size)
    assert sum(won) == pool and won == sorted(won, reverse=True) and len(won) == size
    for place, tier in ranking.with_places(tiers):
        assert place == 1 + sum(stack > tier[0] for stack in stacks)
        theirs = slice(place - 1, place - 1 + len(tier))
        assert won[theirs][-1] == sum(by_place[theirs]) // len(tier) or theirs.stop == 1
        assert len(set(won[theirs][place == 1 :])) <= 1


@given(st.lists(st.integers(0, 3), min_size=2, max_size=7), st.integers(1, 3), st.booleans())
def test_a_tie_matters_exactly_if_its_order_changes_who_gets_what(stacks, places, final):
    def reward(place):
        return place <= places and (place if final else True)

    tiers = ranking.tiers([(stack,) for stack in stacks], lambda stack: stack)
    matters = [
        tier
        for place, tier in ranking.with_places(tiers)
        if len({reward(each) for each in range(place, place + len(tier))}) > 1
    ]
    assert ranking.ties_that_matter(tiers, places, final=final) == matters


@given(st.integers(10, 300), st.integers(0, 20), st.integers(0, 20))
def test_unplayed_hands_are_as_if_each_lost_the_minimum(stack, played, unplayed):
    left, out_at = stack, 0
    for hand in range(played + 1, played + unplayed + 1):
        if not out_at:
            left -= 10
            out_at = hand if left < 10 else 0
    assert ranking.after_unplayed_hands(stack, played, played + unplayed, 10) == (left, out_at)
