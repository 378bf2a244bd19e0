"""Photograph the table in both looks at a phone's width, and put the README's picture together.

python -m tests.browser.looks FOLDER [en de ja]
"""

import asyncio
import re
import sys
from pathlib import Path
from unittest.mock import patch

from PIL import Image

from bot.cli.demo import open_demo
from bot.engine import stacked
from tests.browser.chromium import open_page
from tests.browser.screenshots import Studio
from tests.club import parts

# Ana stands on 18, and the dealer's 16 busts.
ALONE = "Qh 6s 8c Td Kc  8s As 8h 7d 3c Ts 9h"  # Then eights against an ace are split, and one is doubled.
SEVEN = "Qh As 8s 5s Kc 9s 2s 6d  8c Kh 8d 6h Qd 7c Th Td  3h 9d Jc Tc 5d 4c 9h Qs"
README = ("felt-playing", "felt-reveal", "felt-result", "felt-seven")


async def visit(studio, prefix, look, shoe):
    """Every state of a table, with one seat and with seven."""
    demo, ana = studio.demo, studio.ana

    async def press(who, message, *actions):
        """By the buttons' ids, which are the same in every language."""
        for action in actions:
            (now,) = (each for each in demo.channel.history(viewer=who) if each.id == message.id)
            ids = (part.get("custom_id", "") for part in parts(now))
            await who.click(now, custom_id=next(each for each in ids if re.search(rf":{action}\b", each)))

    async def watch_the_dealer(who, message, action, name):
        with patch("bot.ui.screens.screen.REVEAL_STEP_SECONDS", 20):  # Hold the frame for the camera.
            await press(who, message, action)
        await studio.shoot(f"{prefix}-{name}reveal")
        await demo.env.advance_time(21)
        await studio.shoot(f"{prefix}-{name}result")

    await studio.slash(ana, "casino close")
    await studio.slash(ana, "casino table", look=look)
    shoe.cards = ALONE
    table = (await studio.slash(ana, "solo")).response
    await studio.shoot(f"{prefix}-open")
    table = (await studio.slash(ana, "solo", bet="100")).response
    await studio.shoot(f"{prefix}-playing")
    await watch_the_dealer(ana, table, "stand", "")
    await press(ana, table, "again:same")
    await studio.shoot(f"{prefix}-insurance")
    await press(ana, table, "decline", "split", "hint")
    await studio.shoot(f"{prefix}-hint")
    await press(ana, table, "double", "stand", "share")
    await studio.shoot(f"{prefix}-shared")

    shoe.cards = SEVEN
    others = (demo.env.guild.add_member(demo.env.create_user(name)) for name in ("さくら", "Fay", "Gus"))
    players = [*demo.players, *others]
    for number, who in enumerate(players, 1):
        table = (await studio.slash(who, "blackjack", bet=str(25 * number))).response
    await studio.shoot(f"{prefix}-seven-betting")
    await press(ana, table, "deal", "stand")
    await press(players[2], table, "split", "double")
    await studio.shoot(f"{prefix}-seven")
    for who, action in zip(players[2:6], ("stand", "double", "stand", "stand"), strict=True):
        await press(who, table, action)
    await watch_the_dealer(players[6], table, "stand", "seven-")


class NextShoe:
    cards = ""

    def __call__(self, *seed):
        return stacked(self.cards)(*seed)


def side_by_side(paths, target):
    shots = [Image.open(path) for path in paths]
    size = sum(shot.width for shot in shots), max(shot.height for shot in shots)
    sheet, left = Image.new("RGB", size, shots[0].getpixel((1, 1))), 0
    for shot in shots:
        sheet.paste(shot, (left, 0))
        left += shot.width
    sheet.save(target)


async def main(folder, *languages):
    folder.mkdir(parents=True, exist_ok=True)
    for language in languages or ("en", "de", "ja"):
        async with (
            open_demo(shuffle=(shoe := NextShoe()), language=language) as demo,
            open_page(demo.preview.url, 390, 1400) as phone,
        ):
            for look in ("felt", "cards"):
                await visit(Studio(demo, phone, folder), f"{language}-{look}", look, shoe)
                if (language, look) == ("en", "felt"):
                    side_by_side([folder / f"en-{name}.png" for name in README], folder / "table.png")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))
