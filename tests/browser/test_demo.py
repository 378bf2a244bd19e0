"""The demo, started as a user would start it and played in a browser."""

import asyncio
import re
import signal
import sys

import pytest
from playwright.async_api import expect

from tests.browser.chromium import CHROMIUM, open_page, ready

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="There is no Chromium on PATH.")
expect.set_options(timeout=60_000)  # Only a test that is failing waits this long.


async def press(page, label):
    """SimCord's page drops a click that lands while it is being redrawn, so go by what changes."""
    before = await page.locator("#preview-app").inner_text()
    for _ in range(5):
        await ready(page)
        await page.get_by_role("button", name=label, exact=True).click()
        for _ in range(30):
            await page.wait_for_timeout(100)
            if await page.locator("#preview-app").inner_text() != before:
                return
    raise AssertionError(f"{label} changed nothing")


async def test_a_round_of_the_demo(tmp_path):
    demo = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from bot.cli import main; main()", "demo", "--no-browser"),
        stdout=asyncio.subprocess.PIPE,
        cwd=tmp_path,
    )
    try:
        url = re.search(r"http\S+", (await asyncio.wait_for(demo.stdout.readline(), 60)).decode())[0]
        async with open_page(url, width=390) as page:
            table = page.locator("#channel-message-list article").last
            await press(page, "Bet")
            await page.locator("#modal-root input").fill("2.5%")
            await press(page, "Submit")
            await expect(table).to_contain_text("Ana bets 25")
            await press(page, "Deal")
            await expect(table).to_contain_text(re.compile(r"Insurance\?|Your turn|Another round"))
            for label in ("No insurance", "Stand"):  # The shuffle is real, so either may not come up.
                if await (button := table.get_by_role("button", name=label, exact=True)).count():
                    await press(page, label)
                    await expect(button).to_have_count(0)

            await expect(table).to_contain_text(re.compile(r"balance (975|1,000|1,025|1,037\.5) chips"))
            pictures = "images => images.filter(image => image.naturalWidth > 0).length"
            await ready(page)
            assert await table.locator("img[alt*=card_]").evaluate_all(pictures) >= 4
        demo.send_signal(signal.SIGINT)
        assert await asyncio.wait_for(demo.wait(), 20) == 0
        assert list(tmp_path.iterdir()) == []
    finally:
        if demo.returncode is None:
            demo.kill()
            await demo.wait()
