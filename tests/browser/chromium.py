"""The Chromium on PATH, driven by Playwright."""

import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

from tests.waiting import PATIENCE_SECONDS

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
NEEDS_CHROMIUM = [
    pytest.mark.browser,
    pytest.mark.skipif(CHROMIUM is None, reason="There is no Chromium on PATH."),
]
PATIENCE_MS = PATIENCE_SECONDS * 1000


@asynccontextmanager
async def open_page(url, width=1000, height=900, scale=1):
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        try:
            page = await browser.new_page(
                viewport={"width": width, "height": height}, device_scale_factor=scale
            )
            page.set_default_timeout(PATIENCE_MS)
            await page.goto(url)
            await ready(page)
            yield page
        finally:
            await browser.close()


async def ready(page):
    await page.wait_for_function("() => window.simcordPreview?.ready")


async def redraw(preview, *pages):
    """Publish what the bot has changed, and wait until each page shows it."""
    shown = [await page.evaluate("window.simcordPreview.publishedRevision") for page in pages]
    await preview.refresh()
    for page, revision in zip(pages, shown, strict=True):
        await page.wait_for_function("old => window.simcordPreview.publishedRevision > old", arg=revision)
        await ready(page)
