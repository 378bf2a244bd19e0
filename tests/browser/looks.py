"""Photograph a round in both looks at a phone's width, and put the README's picture together.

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

# The first seat stands on 18. Alone, it sees the dealer's 16 bust.
CARDS = "Qh 6s 8c Td Kc 9s 5s 8s 7d  Kh 8d 6d 6h 8h 6c 3h 9d " + "Ts 9h 8d 7c " * 9
README = ("felt-playing", "felt-reveal", "felt-result", "felt-seven")


async def visit(studio, prefix, look):
    demo, ana = studio.demo, studio.ana

    async def press(who, message, action):
        (now,) = (each for each in demo.channel.history(viewer=who) if each.id == message.id)
        ids = (part.get("custom_id", "") for part in parts(now))
        await who.click(now, custom_id=next(each for each in ids if re.search(rf":{action}\b", each)))

    await studio.slash(ana, "casino close")
    await studio.slash(ana, "casino table", look=look)
    table = (await studio.slash(ana, "solo", bet="100")).response
    await studio.shoot(f"{prefix}-playing")
    with patch("bot.ui.screens.screen.REVEAL_STEP_SECONDS", 20):  # Hold the frame for the camera.
        await press(ana, table, "stand")
    await studio.shoot(f"{prefix}-reveal")
    await demo.env.advance_time(21)
    await studio.shoot(f"{prefix}-result")
    others = (demo.env.guild.add_member(demo.env.create_user(name)) for name in ("さくら", "Fay", "Gus"))
    for number, who in enumerate([*demo.players, *others], 1):
        table = (await studio.slash(who, "blackjack", bet=str(25 * number))).response
    await press(ana, table, "deal")
    await studio.shoot(f"{prefix}-seven")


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
            open_demo(shuffle=stacked(CARDS), language=language) as demo,
            open_page(demo.preview.url, 390, 1400) as phone,
        ):
            for look in ("felt", "cards"):
                await visit(Studio(demo, phone, folder), f"{language}-{look}", look)
                if (language, look) == ("en", "felt"):
                    side_by_side([folder / f"en-{name}.png" for name in README], folder / "table.png")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))
