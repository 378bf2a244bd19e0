"""Photograph what players see in the demo, at a phone's width.

python -m tests.browser.screenshots FOLDER [SCENE ...]
"""

import asyncio
import sys
from pathlib import Path
from unittest.mock import patch

from bot.cli.demo import open_demo
from bot.coach.hand_results import hand_results
from bot.coach.indices import indices
from bot.engine import Rules, stacked
from bot.features.training.sets import QUESTIONS
from tests.browser.chromium import open_page, ready, redraw
from tests.club import buttons, options, said
from tests.features.training.student import Student

SPLIT = "As 8s Kd 6d Kh 8h 6c Ts  3d Th 9c  5h  7c  Ts 9s 7s 9d Kh 8d 6d 8c"
SOLO = "8s 6d 8h Ts  3d Th 9c  Qc  6s 9d 5h Tc"
FULL = "Ts 9s As 5s 8s Tc 2s 7d Kh 8d 6d 6h 8h 6c 3h Td  9c Th Js Qd " + "Ts 9h 8d 7c " * 4


class Studio:
    def __init__(self, demo, page, folder):
        self.demo, self.page, self.folder = demo, page, folder
        self.ana, self.ben, self.cho, self.dev = demo.players

    @property
    def table(self):
        return [m for m in self.demo.channel.history() if "Leave" in buttons(m)][-1]

    async def slash(self, who, command, /, **options):
        return await who.slash(self.demo.channel, command, **options)

    async def press(self, who, *labels):
        for label in labels:
            await who.click(self.table, label=label)

    async def shoot(self, name, saying=None):
        """The newest message that Ana can see, or the newest with these words in it."""
        for _ in range(2):  # The first wait can end on a redraw that was already on its way.
            await redraw(self.demo.preview, self.page)
        await self.page.clock.set_fixed_time(self.demo.env.now())  # Its countdowns go by the browser's clock.
        await ready(self.page)
        message = self.page.locator("#channel-message-list article", has_text=saying).last
        await message.evaluate('message => message.scrollIntoView({block: "center"})')
        await message.screenshot(path=self.folder / f"{name}.png", timeout=20_000)
        print(f"{name}: {(await message.bounding_box())['height']:.0f} px tall", flush=True)


async def three_seats(studio):
    ana, ben, cho = studio.ana, studio.ben, studio.cho
    await studio.slash(ana, "blackjack")
    await studio.shoot("open")
    for who, bet in ((ana, "100"), (ben, "50"), (cho, "250")):
        await studio.slash(who, "blackjack", bet=bet)
    await studio.shoot("betting")
    await studio.press(ana, "Deal")
    await studio.press(ben, "Split", "Double")
    await studio.shoot("split")
    await studio.press(ben, "Stand")
    await studio.press(cho, "Hit")
    await studio.shoot("result")
    await studio.press(ana, "Same bet")
    await studio.press(ben, "×2")
    await studio.press(cho, "½")
    await studio.shoot("three")
    await studio.demo.env.advance_time(15)
    await studio.shoot("ping")
    await studio.demo.env.advance_time(75)
    await studio.shoot("timed-out")
    await studio.slash(ana, "casino rules", blackjack_pays="6:5")
    await studio.demo.env.advance_time(60)
    await studio.slash(ana, "blackjack")
    await studio.shoot("emptied")


async def insurance(studio):
    await studio.slash(studio.ana, "blackjack", bet="100")
    await studio.press(studio.ana, "Deal")
    await studio.shoot("insurance")
    await studio.press(studio.ana, "Insure", "Hint")
    await studio.shoot("hint")


async def solo(studio):
    ana = studio.ana
    table = (await studio.slash(ana, "solo")).response
    await studio.shoot("solo-open")
    table = (await studio.slash(ana, "solo", bet="100")).response
    for label in ("Split", "Double"):
        await ana.click(table, label=label)
    await studio.shoot("solo-split")
    await ana.click(table, label="Stand")
    await studio.shoot("solo-result")
    await ana.click(table, label="Share")
    await studio.shoot("solo-shared")
    await studio.slash(ana, "solo", bet="all")
    await studio.shoot("solo-all-in")


async def full_table(studio):
    guild, env = studio.demo.env.guild, studio.demo.env
    names = ("Maximilian the Great", "Fay", "GusTheGambler", "Hal")
    *others, hal = (guild.add_member(env.create_user(name)) for name in names)
    players = [*studio.demo.players, *others]
    for number, who in enumerate(players, 1):
        await studio.slash(who, "blackjack", bet=str(25 * number))
    await studio.shoot("full-betting")
    await studio.press(studio.ana, "Deal", "Stand")
    await studio.press(studio.ben, "Stand")
    await studio.shoot("full")
    with patch.object(env.bot.casino.ui.emojis, "_emojis", {}):
        await studio.press(studio.cho, "Stand")
        await studio.shoot("text-cards")
    for who, moves in zip(
        players[3:], (["Double"], ["Split", "Stand", "Stand"], ["Hit"], ["Stand"]), strict=True
    ):
        await studio.press(who, *moves)
    await studio.shoot("full-result")
    for who in players[:5]:
        await studio.press(who, "Same bet")
    await studio.shoot("full-next-bets")
    for who in players[5:]:
        await studio.press(who, "Same bet")
    await studio.slash(studio.ben, "blackjack", bet="10")
    await studio.shoot("full-second-round")
    await studio.press(studio.ana, "Leave")
    await studio.slash(hal, "blackjack", bet="10")
    offer = (await studio.slash(studio.ana, "blackjack", bet="10")).response
    await studio.shoot("full-offer")
    await studio.ana.click(offer, label="Another table")
    await studio.shoot("second-table")


async def pages(studio):
    ana = studio.ana
    for command in (
        "stats",
        "leaderboard",
        "strategy",
        "rules",
        "practice",
        "privacy",
        "help",
        "casino settings",
    ):
        await studio.slash(ana, command)
        await studio.shoot(command.replace(" ", "-"))
    await studio.slash(ana, "blackjack", bet="25")  # /fair lists the shoes of the channel's own table.
    await studio.press(ana, "Deal")
    await studio.slash(ana, "casino close")
    for command in ("history", "fair"):
        page = (await studio.slash(ana, command)).response
        await studio.shoot(command)
        await ana.select(page, [options(page)[0]])
        await studio.shoot(f"{command}-opened")


async def community(studio):
    ana = studio.ana
    await studio.shoot("podium", saying="podium")
    page = (await studio.slash(ana, "casino setup")).response
    for step in (1, 2, 3, 4):
        await studio.shoot(f"setup-{step}")
        await ana.click(page, label="Keep it as it is")
    await studio.shoot("setup-done", saying="The casino is open")
    await studio.shoot("lobby")
    await studio.slash(ana, "casino community", seasons="monthly", big_win="100")
    await studio.shoot("community")
    await studio.slash(ana, "champions")
    await studio.shoot("champions")
    stats = (await studio.slash(ana, "stats")).response
    await studio.shoot("stats-badges")
    await ana.click(stats, label="All badges")
    await studio.shoot("badges")
    page = (await studio.slash(ana, "shop")).response
    await studio.shoot("shop")
    await ana.select(page, [options(page)[0]])
    await studio.shoot("shop-terms")
    await ana.click(page, label=buttons(page)[0])
    await studio.shoot("shop-bought")
    await studio.slash(ana, "solo", bet="300")
    await studio.shoot("big-win")
    await ana.click((await studio.slash(ana, "casino end-season")).response, label="Yes, end the season")
    await studio.shoot("season", saying="is over")


async def challenge(studio):
    ana = studio.ana
    await studio.shoot("challenge-yesterday", saying="Yesterday")
    page = (await studio.slash(ana, "challenge")).response
    for hand in range(1, 6):
        await studio.shoot(f"challenge-{hand}")
        while "Stand" in buttons(page):
            await ana.click(page, label="Stand")
        await studio.shoot(f"challenge-{hand}-answer")
        await ana.click(page, label="Next")
    await studio.shoot("challenge-result")
    for label in ("Share", "Answers"):
        await ana.click(page, label=label)
        await studio.shoot(f"challenge-{label.lower()}")
    await studio.slash(ana, "daily")
    await studio.shoot("daily")
    page = (await studio.slash(ana, "shop")).response
    await studio.shoot("felts")
    await ana.select(page, ["ocean"])
    await studio.shoot("felt")


async def tournament(studio):
    env, ana = studio.demo.env, studio.ana
    guild, names = env.guild, ("Maximilian the Great", "Fay", "GusTheGambler")
    players = [*studio.demo.players, *(guild.add_member(env.create_user(name)) for name in names)]

    def newest(label):
        return [each for each in studio.demo.channel.history() if label in buttons(each)][-1]

    await studio.slash(ana, "tournament create", format="tables", hands=3, prize=200)
    for who in players:
        await who.click(newest("Join"), label="Join")
    await studio.shoot("sign-up", saying="Entered")
    await studio.slash(ana, "tournament start")
    await studio.shoot("heat-ready", saying="is ready")
    for number, who in enumerate(players):
        await who.click(newest("Max 500"), label="Min 10" if number % 2 else "Max 500")
    await studio.shoot("heat-playing", saying="Before this hand")
    for _ in range(4):
        await env.advance_time(60)
        if "place your bets" in said(newest("Standings")):
            break
    await studio.shoot("heat-betting", saying="Standings")
    await studio.shoot("event-playing", saying="Prizes")
    for _ in range(40):
        await env.advance_time(30)
    await studio.shoot("heat-over", saying="wins the tournament")
    await studio.shoot("event-over", saying="ended")
    await studio.shoot("tournament-podium", saying="podium of")

    await studio.slash(ana, "tournament create", format="race", hands=2, window="2h", repeat="weekly")
    for who in players[:3]:
        await who.click(newest("Join"), label="Join")
    await studio.slash(ana, "tournament start")
    table = (await ana.click(newest("Play"), label="Play")).response
    await studio.shoot("race-open")
    await ana.click(table, label="Max 500")
    await env.advance_time(400)
    await studio.shoot("race-hand")
    await studio.shoot("event-race", saying="sealed until")
    for command in ("tournament list", "history"):
        await studio.slash(ana, command)
        await studio.shoot(f"{command.replace(' ', '-')}-with-tournaments")


async def training(studio):
    """The whole course, as a beginner who gets the first question of each topic wrong."""
    ana, plays = studio.ana, indices(Rules())
    page = (await studio.slash(ana, "practice")).response
    student = Student(ana, page, Rules(), studio.demo.env.advance_time, plays)
    for topic in range(1, 8):
        if student.text.startswith("## "):
            await studio.shoot(f"course-{topic}-lesson")
            await student.press("Next")
        await studio.shoot(f"course-{topic}-question")
        right = await student.work_out()
        await student.press(next(label for label in buttons(page) if label != right))
        await studio.shoot(f"course-{topic}-marked")
        await student.press("Next")
        for _ in range(QUESTIONS - 1):
            await student.answer()
        if topic in (2, 7):
            await studio.shoot(f"course-{topic}-score")
        await student.press("Go on" if topic < 7 else "My chart")
    await studio.shoot("course-my-chart")
    await ana.click((await studio.slash(ana, "strategy")).response, label="With a count")
    await studio.shoot("indices")
    table = (await studio.slash(ana, "solo", bet="100")).response
    asked = (await ana.click(table, label="Check my count")).response
    await studio.shoot("count-asked")
    await ana.click(asked, label=buttons(asked)[0])
    await studio.shoot("count-told")


async def practice(studio):
    ana = studio.ana
    hand_results(Rules())  # SimCord gives up on work that takes seconds.
    for look in ("cards", "felt"):
        await studio.slash(ana, "casino table", look=look)
        table = (await studio.slash(ana, "tournament practice", hands=3)).response
        await studio.shoot(f"practice-{look}-open")
        for tap in range(30):
            if not (
                labels := [each for each in ("No insurance", "Stand", "Min 10") if each in buttons(table)]
            ):
                break
            await ana.click(table, label=labels[0])
            if tap < 2:
                await studio.shoot(f"practice-{look}-{tap + 1}")
        await studio.shoot(f"practice-{look}-over")
        await ana.click(table, label="Review my last bet")
        await studio.shoot(f"practice-{look}-review")


async def side_bets(studio):
    ana, ben = studio.ana, studio.ben
    await studio.slash(ana, "casino rules", charlie=5, resplit_aces=True)
    await studio.slash(ana, "blackjack", bet="100", pairs="10", plus3="5")
    await studio.slash(ben, "blackjack", bet="50", plus3="20")
    await studio.shoot("side-betting")
    await studio.press(ana, "Deal")
    await studio.shoot("side-dealt")
    await studio.press(ana, "Stand")
    await studio.press(ben, "Stand")
    await studio.shoot("side-result")
    for who in (studio.cho, studio.dev):
        await studio.slash(who, "blackjack", bet="25", pairs="5")
    for who in (ana, ben):
        await studio.press(who, "×2")
    await studio.shoot("side-crowd")
    for command in ("rules", "strategy", "stats"):
        await studio.slash(ana, command)
        await studio.shoot(f"side-{command}")


async def main(folder, *only):
    folder.mkdir(parents=True, exist_ok=True)
    scenes = {three_seats: SPLIT, insurance: "Ts Ad 6h 7c", solo: SOLO, full_table: FULL, pages: ""}
    scenes[community] = "As 9d Kh 7c"
    scenes[side_bets] = "8s 2d 9d 8c 5d Td  Qh Ts 4s 7c 6h Qh 9c 4h 9d Tc"
    scenes[tournament] = FULL
    scenes[challenge] = ""
    scenes[training] = "2s 5d 6h Kc"
    scenes[practice] = "Ts 9s 8s Tc 7d Kh 8d Th 9h Td"
    for scene, cards in scenes.items():
        if not only or scene.__name__ in only:
            async with (
                open_demo(shuffle=stacked(cards)) as demo,
                open_page(demo.preview.url, 390, 1400) as phone,
            ):
                await scene(Studio(demo, phone, folder))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))
