"""Photograph what players see in the demo, at a phone's width and a desktop's.

python -m tests.browser.screenshots FOLDER
"""

import asyncio
import sys
from pathlib import Path
from unittest.mock import patch

from bot.cli.demo import open_demo
from bot.engine import stacked
from tests.browser.chromium import open_page, ready
from tests.club import buttons, options

SPLIT = "As 8s Kd 6d Kh 8h 6c Ts  3d Th 9c  5h  7c"
FULL = "Ts 9s As 5s 8s Tc 2s 7d Kh 8d 6d 6h 8h 6c 3h Td 9c Th Js Qd 4c"


class Studio:
    def __init__(self, demo, pages, folder):
        self.demo, self.pages, self.folder = demo, pages, folder
        self.ana, self.ben, self.cho, self.dev = demo.players

    @property
    def table(self):
        return [m for m in self.demo.channel.history() if "Leave" in buttons(m)][-1]

    async def slash(self, who, command, /, **options):
        return await who.slash(self.demo.channel, command, **options)

    async def press(self, who, *labels):
        for label in labels:
            await who.click(self.table, label=label)

    async def shoot(self, name):
        """The newest message that Ana can see."""
        await self.demo.preview.refresh()
        await asyncio.sleep(1)  # The pages poll.
        for device, page in self.pages.items():
            await page.clock.set_fixed_time(self.demo.env.now())  # Its countdowns go by the browser's clock.
            await ready(page)
            message = page.locator("#channel-message-list article").last
            await message.screenshot(path=self.folder / f"{name}-{device}.png")


async def three_seats(studio):
    ana, ben, cho = studio.ana, studio.ben, studio.cho
    for who, bet in ((ana, "100"), (ben, "50"), (cho, "250")):
        await studio.slash(who, "blackjack", bet=bet)
    await studio.shoot("betting")
    await studio.press(ana, "Deal")
    await studio.press(ben, "Split", "Double")
    await studio.shoot("split")
    await studio.press(ben, "Stand")
    await studio.press(cho, "Hit")
    await studio.shoot("result")


async def insurance(studio):
    await studio.slash(studio.ana, "blackjack", bet="100")
    await studio.press(studio.ana, "Deal")
    await studio.shoot("insurance")
    await studio.press(studio.ana, "Insure", "Hint")
    await studio.shoot("hint")


async def full_table(studio):
    guild, env = studio.demo.env.guild, studio.demo.env
    players = [*studio.demo.players, *(guild.add_member(env.create_user(n)) for n in ("Eve", "Fay", "Gus"))]
    for number, who in enumerate(players, 1):
        await studio.slash(who, "blackjack", bet=str(25 * number))
    await studio.press(studio.ana, "Deal", "Stand")
    await studio.press(studio.ben, "Stand")
    await studio.shoot("full")
    with patch.object(env.bot.casino.faces, "_emojis", {}):
        await studio.press(studio.cho, "Stand")
        await studio.shoot("text-cards")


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


async def main(folder, *only):
    folder.mkdir(parents=True, exist_ok=True)
    for scene, cards in ((three_seats, SPLIT), (insurance, "Ts Ad 6h 7c"), (full_table, FULL), (pages, "")):
        if not only or scene.__name__ in only:
            async with (
                open_demo(shuffle=stacked(cards)) as demo,
                open_page(demo.preview.url, 390, 1400, scale=2) as phone,
                open_page(demo.preview.url, 1000, 1400, scale=2) as desktop,
            ):
                await scene(Studio(demo, {"phone": phone, "desktop": desktop}, folder))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))
