"""The demo, started as a user would start it and played in a browser."""

import asyncio
import re
import signal
import sys
import time
from contextlib import asynccontextmanager
from datetime import datetime

import pytest
from playwright.async_api import expect

from tests.browser.chromium import NEEDS_CHROMIUM, open_page, ready
from tests.browser.taps import tap_away

pytestmark = [*NEEDS_CHROMIUM, pytest.mark.skipif(sys.platform == "win32", reason="It needs POSIX signals.")]

# Whatever reaches past the right edge, or has lost the end of its text.
CUT_OFF = """() => [...document.querySelectorAll("#toolbar *, #preview-app *")]
    .filter(each => each.checkVisibility() && !each.closest(".visually-hidden"))
    .filter(each => each.getBoundingClientRect().right > innerWidth
        || getComputedStyle(each).textOverflow === "ellipsis" && each.scrollWidth > each.clientWidth)
    .map(each => each.id || each.className)"""


@asynccontextmanager
async def started_demo(folder, *options):
    """As a script's background job, which starts with SIGINT ignored. Yields the process and its address."""
    program = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); from bot.cli import main; main()"
    demo = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", program, "demo", "--no-browser", *options),
        stdout=asyncio.subprocess.PIPE,
        cwd=folder,
    )
    try:
        yield demo, re.search(r"http\S+", (await demo.stdout.readline()).decode())[0]
    finally:
        if demo.returncode is None:
            demo.kill()
            await demo.wait()


def button_in(where, label):
    return where.get_by_role("button", name=re.compile(rf"^\W*{label}$"))  # after any symbol


async def press(page, label):
    await button_in(page, label).click()


async def type_line(page, line):
    await ready(page)
    await page.locator("#channel-composer-input").fill(line)
    await page.keyboard.press("Enter")


async def test_a_round_of_the_demo(tmp_path):
    async with started_demo(tmp_path) as (demo, url):
        async with open_page(url, width=360, height=740) as page:
            messages = page.locator("#channel-message-list article")
            table = messages.last
            await expect(messages.filter(has_text="type /blackjack bet:100")).to_have_count(1)
            assert await page.evaluate(CUT_OFF) == []
            await page.locator("#channel-composer-input").fill("/leaderboard")
            await page.locator(".command-entry.is-active").click()
            await expect(page.locator("#send-message")).to_be_in_viewport(ratio=1)
            await page.locator(".command-context-close").click()
            await page.locator("#channel-composer-input").fill("/leaderboard")
            await expect(page.locator(".command-entry.is-active")).to_be_visible()
            await page.keyboard.press("Enter")
            await expect(table).to_contain_text(re.compile("used /leaderboard.*Cho"))
            await expect(page.locator("#channel-composer-input")).to_be_focused()
            await type_line(page, "/casino table bet_seconds:60")
            await expect(table).to_contain_text("bet_seconds 60")
            await expect(table).to_be_in_viewport(ratio=0.5)
            await type_line(page, "/casino set member:Ana amount:1000 reason:a round number")
            await expect(table).to_contain_text(re.compile("used /casino.*1,000"))
            await type_line(page, "/blackjack bet:10")
            await expect(table).to_contain_text("Ana bets 10")
            await expect(messages.filter(has_text=re.compile(r"/blackjack bet:10(?!0)"))).to_have_count(0)

            countdown = table.locator("time.discord-timestamp").first
            due = datetime.fromisoformat(await countdown.get_attribute("datetime")).timestamp()
            assert 0 < due - time.time() <= 61
            for seconds in (42, 7):
                await page.clock.set_fixed_time(due - seconds)
                await expect(countdown).to_have_text(f"in {seconds} seconds")

            await press(page, "Bet")
            await page.locator("#modal-root input").first.fill("25")
            await press(page, "Submit")
            await expect(table).to_contain_text("Ana bets 25")
            await press(page, "Deal")
            await expect(table).to_contain_text(re.compile(r"Insurance\?|Your turn|so far"))
            for label in ("No insurance", "Stand"):  # The shuffle is real, so either may not come up.
                if await (button := button_in(table, label)).count():
                    await press(page, label)
                    await expect(button).to_have_count(0)

            await expect(table).to_contain_text(re.compile(r"(975|1,000|1,025|1,037\.5) chips · "))
            await ready(page)
            assert await table.locator("img[alt^='Dealer: ']").evaluate("felt => felt.naturalWidth") == 720
            assert await page.evaluate(CUT_OFF) == []
        demo.send_signal(signal.SIGINT)
        assert await demo.wait() == 0
        assert list(tmp_path.iterdir()) == []


async def test_sigterm_stops_it_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    async with started_demo(tmp_path) as (demo, _):
        assert list(tmp_path.glob("blackjack-demo-*"))

        demo.terminate()

        assert await demo.wait() == 0
        assert list(tmp_path.iterdir()) == []


async def test_in_german_a_round_opens_twice_and_times_are_german(tmp_path):
    async with started_demo(tmp_path, "--language", "de") as (_, url), open_page(url, width=390) as page:
        history = page.locator("#channel-message-list article").last
        await type_line(page, "/history ")
        await expect(history.locator("time.discord-timestamp").first).to_have_text(re.compile(r"vor \d+ \w+"))
        for _ in range(2):
            await ready(page)
            await history.locator(".select-trigger").click()
            await history.get_by_role("option").first.click()
            await press(page, "Zurück")


async def test_every_tap_takes_effect_and_no_picture_is_seen_broken():
    assert (await tap_away(20)).faults == []
