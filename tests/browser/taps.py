"""Tap away in the demo while the dealer reveals and rivals move, and check that every tap takes effect.

python -m tests.browser.taps [COUNT [felt|cards]]

Ana plays at a tournament's table whenever it waits for her, and alone in between. Each tap is a real press
and release, made once. It has taken effect if the dealer's table has moved on.
"""

import asyncio
import re
import sys
import time
from collections import Counter
from typing import NamedTuple

from bot.cli.demo import open_demo
from bot.cli.demo.clock import run_in_real_time
from bot.dealer import table_finder
from bot.engine.round import Phase
from bot.features.tournaments import views
from bot.place import Place
from tests.browser.chromium import open_page
from tests.browser.rivals import Rivals
from tests.club import parts

TOURNAMENT = 1
PRESS_MS = 80
EFFECT_SECONDS = 20  # Less than any clock, which would move the table on without the tap.
BUTTONS = {"bet": "again:same|tap:min", "decline": "decline", "stand": "stand"}

WATCH_PICTURES = """() => {
    Object.assign(window, {frames_seen: 0, broken: new Set()});
    const look = () => {
        frames_seen++;
        for (const each of document.querySelectorAll(
            ".message-components img, .media-unavailable, .emoji-unavailable"
        )) if (!each.naturalWidth) broken.add(each.alt ?? each.textContent);
        requestAnimationFrame(look);
    };
    look();
}"""
# Where the button is, once the page shows it.
AIM = """id => {
    const button = document.querySelector(`[data-custom-id="${id}"]:enabled`);
    button?.scrollIntoView({block: "nearest"});
    const box = button?.getBoundingClientRect();
    return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""
# A page that moves under the aim is the player's miss. The press that follows tells.
NOTE_PRESSES = """() => addEventListener(
    "pointerdown", event => window.pressed = event.target.closest("button")?.dataset.customId, true
)"""


class Report(NamedTuple):
    counts: Counter
    faults: list[str]


class Visitor:
    def __init__(self, demo, page):
        self.demo, self.page, self.ana = demo, page, demo.players[0]
        self.casino = demo.env.bot.casino
        self.report = Report(Counter(), [])

    async def decision(self, ref):
        """(round, hand's state, button) that the table is waiting for from Ana, or None."""

        def look(step):
            table, seat = step.table, step.table.seat_of(self.ana.id)
            if not table.playing:
                return None if seat and seat.bet else (table.number, None, "bet")
            if seat not in table.waited_for:
                return None
            return table.number, table.turn, "decline" if table.round.phase is Phase.INSURANCE else "stand"

        return await self.casino.dealer.ask(ref, look)

    def button(self, ref, decision):
        """Only once the message shows this decision. Until then, its buttons are for an earlier turn."""
        number, turn, name = decision
        pattern = rf"\w+:{ref.id}:({BUTTONS[name]})(:\w+)?:{number}(:{turn or 'b'})?$"
        for message in self.demo.channel.history(viewer=self.ana):
            for part in parts(message):
                found = re.match(pattern, part.get("custom_id", ""))
                if found and not part.get("disabled"):
                    return part["custom_id"]
        return None

    async def tap(self, ref, where):
        """Make the tap that the table is waiting for. Return False if the page has no such button."""
        if not (decision := await self.decision(ref)):
            return False
        custom_id = self.button(ref, decision)
        if not custom_id or not (point := await self.page.evaluate(AIM, custom_id)):
            return False
        await self.page.mouse.move(*point)
        await self.page.mouse.down()
        if await self.page.evaluate("window.pressed") != custom_id:
            await self.page.mouse.move(0, 0)
            await self.page.mouse.up()
            self.report.counts["presses called off, since the page had moved"] += 1
            return True
        requests = len(self.demo.env.http_requests)
        await asyncio.sleep(PRESS_MS / 1000)
        self.report.counts["with a redraw during the press"] += len(self.demo.env.http_requests) > requests
        self.report.counts["during a reveal"] += self.is_revealing(ref)
        await self.page.mouse.up()
        self.report.counts.update(["taps", where])
        deadline = time.time() + EFFECT_SECONDS
        while await self.decision(ref) == decision:
            if time.time() > deadline:
                self.report.faults.append(f"{custom_id} had no effect")
                break
            await asyncio.sleep(0.02)
        if self.report.counts["taps"] % 20 == 0:
            print(dict(self.report.counts), file=sys.stderr)
        return True

    def is_revealing(self, ref):
        return bool(self.casino.ui.screens._screens[ref.id]._frames)


async def tap_away(count, look="felt"):
    async with open_demo(look=look, run=run_in_real_time) as demo, asyncio.TaskGroup() as tasks:
        ana, channel, bank = demo.players[0], demo.channel, demo.env.bot.casino.bank
        server = demo.env.guild.id
        rivals = Rivals(demo.env.bot, demo.players[1:])
        await ana.slash(channel, "casino table", bet_seconds=60, insurance_seconds=60)
        await ana.slash(channel, "tournament create", format="tables", hands=30)
        sign_up = channel.history()[-1]
        for player in demo.players:
            await player.click(sign_up, custom_id=f"tournament:{TOURNAMENT}:join")
        await ana.slash(channel, "tournament start", number=TOURNAMENT)
        await ana.slash(channel, "solo", bet="1")
        heat = await bank.write(server, views.table_for, TOURNAMENT, ana.id)
        solo = await bank.write(server, table_finder.solo_table, Place(server, channel.id), ana.id, 0)
        going = tasks.create_task(rivals.play_at(heat))
        async with open_page(demo.preview.url, 390, 1600) as page:
            await page.evaluate(WATCH_PICTURES)
            await page.evaluate(NOTE_PRESSES)
            visitor = Visitor(demo, page)
            counts, faults = visitor.report
            tapped_at = time.time()
            while counts["taps"] < count and not faults:
                if await visitor.tap(heat, "against rivals") or await visitor.tap(solo, "alone"):
                    tapped_at = time.time()
                elif time.time() > tapped_at + EFFECT_SECONDS:
                    faults.append("the page froze")
                await asyncio.sleep(0.02)
            counts["frames checked for broken pictures"] = await page.evaluate("frames_seen")
            faults += [f"{alt} was seen broken" for alt in await page.evaluate("[...broken]")]
        going.cancel()
    return visitor.report


if __name__ == "__main__":
    counts, faults = asyncio.run(tap_away(int(sys.argv[1]) if sys.argv[1:] else 200, *sys.argv[2:]))
    print(*(f"{number:6} {what}" for what, number in counts.most_common()), *faults, sep="\n")
    sys.exit(bool(faults))
