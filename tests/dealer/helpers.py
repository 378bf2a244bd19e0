"""Words for the tests of what a table offers."""

from tests.club import parts

WIN = "Ts 9d Kh 8c " * 8  # one seat: 20 against 17, round after round
PAIR = "Ts Td 9d Kh Kd 8c " * 4  # two seats of the same


def live(club, message):
    """A message as it is now, private or not. None if it has been deleted."""
    seen = (each for who in (club.boss, *club.players) for each in club.channel.history(viewer=who))
    return next((each for each in seen if each.id == message.id), None)


async def tap(club, who, message, *labels):
    for label in labels:
        result = await who.click(message, label=label)
    return result


async def solo(club, who, bet=None):
    result = await club.slash(who, "solo", **({} if bet is None else {"bet": str(bet)}))
    assert result.response.ephemeral
    return result.response


def rows(message):
    return [
        [button["label"] for button in part["components"]] for part in parts(message) if part["type"] == 1
    ]


def public(club):
    return [message for message in club.channel.history() if not message.flags.ephemeral]


async def type_bet(club, who, typed):
    return await who.submit_modal(await club.press(who, "Bet"), {"answer": typed})


async def play_a_round(club, *players, bet=100):
    await club.deal(*players, bet=bet)
    for player in players:
        await club.press(player, "Stand")
