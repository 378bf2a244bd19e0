"""Photograph the demo in other languages at a phone's width, and list the rows of buttons that wrap.

python -m tests.browser.languages FOLDER [de ru ...]
"""

import asyncio
import re
import sys
from pathlib import Path

from bot.cli.demo import open_demo
from bot.engine import stacked
from bot.text.languages import codes
from tests.browser.chromium import open_page
from tests.browser.screenshots import Studio
from tests.club import parts

# Ana splits eights and doubles, and Ben stands. Then the dealer shows an ace.
CARDS = "8s Kd 6d 8h 9h Ts  3d Th 9c  5h  Ts 9s Ad 6h 7c 7d " + "Ts 9h 8d 7c " * 9
WRAPPED = """message => [...new Set([...message.querySelectorAll("button")].map(each => each.parentElement))]
    .map(row => [...row.querySelectorAll("button")].filter(each => each.offsetHeight && each.innerText))
    .filter(row => new Set(row.map(each => each.offsetTop)).size > 1)
    .map(row => row.map(each => each.innerText).join(" | "))"""


async def visit(studio, language):
    ana, ben, channel = studio.ana, studio.ben, studio.demo.channel

    async def press(who, action):
        """The newest button with this in its id, since its label is in another language."""
        *_, (message, custom_id) = (
            (message, part["custom_id"])
            for message in channel.history()
            for part in parts(message)
            if re.search(rf":{action}\b", part.get("custom_id", ""))
        )
        await who.click(message, custom_id=custom_id)

    async def shoot(name, saying=None):
        await studio.shoot(f"{language}-{name}", saying)
        message = studio.pages["phone"].locator("#channel-message-list article", has_text=saying).last
        for row in await message.evaluate(WRAPPED):
            print("WRAPS", language, name, row)

    await shoot("open")
    await studio.slash(ana, "blackjack", bet="100", pairs="10")
    await studio.slash(ben, "blackjack", bet="250")
    await shoot("betting")
    await press(ana, "deal")
    await shoot("playing")
    await press(ana, "hint")
    await shoot("hint")
    for who, move in ((ana, "split"), (ana, "double"), (ana, "stand"), (ben, "stand")):
        await press(who, move)
    await shoot("result", saying="×2")
    for who in (ana, ben):
        await press(who, "again:same")
    await shoot("insurance", saying="🛡️")
    await studio.slash(ana, "casino close")
    await studio.slash(ana, "solo", bet="100")
    await studio.demo.env.advance_time(400)
    await shoot("solo")
    for command in ("stats", "leaderboard", "strategy", "practice", "privacy", "help", "casino setup"):
        await studio.slash(ana, command)
        await shoot(command.replace(" ", "-"))
    await studio.slash(ana, "tournament create", format="tables", buy_in=10)
    for who in (ana, ben):
        await press(who, "join")
    await shoot("sign-up", saying="🏆")
    await studio.slash(ana, "tournament start", number=2)
    await studio.demo.env.advance_time(125)
    for _ in range(2):
        await studio.demo.env.advance_time(25)
    await shoot("heat", saying="Ben")


async def main(folder, *only):
    folder.mkdir(parents=True, exist_ok=True)
    for language in only or codes()[1:]:
        async with (
            open_demo(shuffle=stacked(CARDS), language=language) as demo,
            open_page(demo.preview.url, 390, 1400) as phone,
        ):
            await visit(Studio(demo, {"phone": phone}, folder), language)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))
