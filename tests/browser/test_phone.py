"""The table's size, and where its buttons are, as Chromium lays it out at a phone's width."""

import pytest

from bot.cli.demo import open_demo
from tests.browser.chromium import NEEDS_CHROMIUM, open_page, ready, redraw
from tests.club import buttons
from tests.shoes import fixed

pytestmark = [*NEEDS_CHROMIUM, pytest.mark.usefixtures("on_virtual_time")]

STAKES = ("Same bet", "×2", "½", "Play 50")
SEVEN = "Ts 9s As 5s 8s Tc 2s 7d Kh 8d 6d 6h 8h 6c 3h Td  9c Th Js Qd " + "Ts 9h 8d 7c " * 4
ALONE = "Ts 9d Kh 8c  6s 9d 5h Tc Kd"


async def measure(demo, page, showing):
    """The newest message's height, and each button's (left, top, right, bottom) within it."""
    await redraw(demo.preview, page)
    message = page.locator("#channel-message-list article").last
    await message.filter(has_text=showing).wait_for()
    await ready(page)
    return await message.evaluate(
        """message => {
            const whole = message.getBoundingClientRect();
            const places = [...message.querySelectorAll("button")].map(button => {
                const box = button.getBoundingClientRect();
                const top = box.top - whole.top;
                const label = button.innerText.replace(/^[^\\p{L}×½]+/u, "").trim();
                return [label, [box.left, top, box.right, top + box.height]];
            });
            return [whole.height, Object.fromEntries(places)];
        }"""
    )


def under_the_moves(playing, over):
    """The buttons that stake chips where a move was, whether the message's top or its bottom stays put."""
    (height, before), (new_height, after) = playing, over
    assert "Same bet" in after
    return [
        (move, label)
        for move in ("Hit", "Stand", "Double", "Split")
        for label in after.keys() & STAKES
        for shift in (0, height - new_height)
        if before[move][0] < after[label][2]
        and after[label][0] < before[move][2]
        and before[move][1] < after[label][3] + shift
        and after[label][1] + shift < before[move][3]
    ]


async def test_seven_seats_fit_and_no_bet_takes_the_place_of_a_move():
    async with open_demo(shuffle=fixed(SEVEN)) as demo, open_page(demo.preview.url, 390, 1400) as page:
        names = ("Maximilian the Great", "Fay", "GusTheGambler")
        players = [*demo.players, *(demo.env.guild.add_member(demo.env.create_user(name)) for name in names)]

        async def press(who, *labels):
            for label in labels:
                await who.click(
                    [each for each in demo.channel.history() if "Leave" in buttons(each)][-1], label=label
                )

        for number, who in enumerate(players, 1):
            await who.slash(demo.channel, "blackjack", bet=str(25 * number))
        await press(players[0], "Deal")
        moves = ["Stand", "Stand", "Stand", "Double", "Split Stand Stand", "Hit"]
        for who, labels in zip(players, moves, strict=False):
            await press(who, *labels.split())
        playing = await measure(demo, page, "Your turn, Gus")
        await press(players[6], "Stand")
        over = await measure(demo, page, "Balances")
        for who in players[:6]:
            await press(who, "Same bet")
        betting = await measure(demo, page, "Waiting for Gus")

        assert max(playing[0], over[0], betting[0]) <= 600
        assert not under_the_moves(playing, over)


async def test_no_bet_takes_the_place_of_a_lone_players_move():
    async with open_demo(shuffle=fixed(ALONE)) as demo, open_page(demo.preview.url, 390, 1400) as page:
        ana = demo.players[0]
        table = (await ana.slash(demo.channel, "solo", bet="half")).response
        for label in ("Stand", "×2"):
            await ana.click(table, label=label)
        playing = await measure(demo, page, "Not enough")
        await ana.click(table, label="Hit")

        assert not under_the_moves(playing, await measure(demo, page, "so far"))

        await ana.slash(demo.channel, "casino give", member=ana, amount="500", reason="test")
        table = (await ana.slash(demo.channel, "blackjack", bet="10")).response
        await ana.click(table, label="Deal")
        playing = await measure(demo, page, "Your turn, Ana")
        await ana.click(table, label="Stand")
        assert not under_the_moves(playing, await measure(demo, page, "so far"))


@pytest.mark.parametrize("language", ["en", "de"])
async def test_stats_and_help_each_fit_a_screen(language):
    async with open_demo(language=language) as demo, open_page(demo.preview.url, 390, 1400) as page:
        for command in ("stats", "help"):
            await demo.players[0].slash(demo.channel, command)
            height, _ = await measure(demo, page, f"used /{command}")
            assert height <= 640, command
