from tests.soak.kills import soak


async def test_hands_and_chips_survive_a_few_kills():
    figures = await soak(kills=4, seed=1, tables=8)

    assert figures["hands resumed"] and figures["results shown, each in the ledger once"]
