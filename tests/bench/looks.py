"""What the felt costs beside cards, and how many requests a round takes when its reveal is watched."""

import asyncio
import time
from statistics import median

from bot.engine.cards import DECK
from bot.ui.pictures.drawing import draw
from bot.ui.pictures.scenes import Figure, SceneHand, SceneSeat, TableScene, Tone
from tests.bench.stage import open_stage

TABLES, CLICKS, ROUNDS_A_TABLE = 20, 300, 4


async def looks():
    found = _drawing("one_seat", [1]) | _drawing("seven_seats", [1, 1, 2, 1, 1, 1, 1])
    async with open_stage(tables=TABLES) as stage:
        stage.discord.edits_replace_pictures = True
        admin = stage.guild.member("admin", manage_server=True)
        for look in ("cards", "felt"):
            await admin.slash(stage.players[0].channel, "casino table", look=look).settled()
            await stage.rush(CLICKS, at_once=TABLES)  # to start the workers and fill their caches
            _, seconds = await stage.rush(CLICKS, at_once=TABLES)
            found[f"{look}_cpu_us"] = seconds * 1e6
            before = stage.discord.counts.total()
            clicks = sum(await asyncio.gather(*(_watch(stage, player) for player in stage.players)))
            rounds = TABLES * ROUNDS_A_TABLE
            found[f"{look}_clicks_a_round"] = clicks / rounds
            found[f"{look}_requests_a_watched_round"] = (stage.discord.counts.total() - before) / rounds
    return found | {"felt_to_cards_cpu": found["felt_cpu_us"] / found["cards_cpu_us"]}


async def _watch(stage, player):
    """Play rounds, wait for each result, and return the number of clicks."""
    clicks = 0
    for _ in range(ROUNDS_A_TABLE):
        await player.click()
        clicks += 1
        while "Same bet" not in player.table.buttons:
            await player.click()
            clicks += 1
        await stage.discord.until(lambda: "so far" in player.table.text)
    return clicks


def _drawing(name, hands_a_seat):
    def hand(number):
        return SceneHand(tuple(DECK[(number * 7 + 17 * each) % len(DECK)] for each in range(3)), Figure("20"))

    seconds, sizes = [], []
    for number in range(60):
        seats = tuple(
            SceneSeat(f"Player {seat}", (hand(number + seat),) * hands, "100", Figure("+100", Tone.WIN))
            for seat, hands in enumerate(hands_a_seat, 1)
        )
        start = time.process_time()
        sizes.append(len(draw(TableScene(hand(number), seats))))
        seconds.append(time.process_time() - start)
    return {f"{name}_draw_ms": median(seconds) * 1000, f"{name}_most_kb": max(sizes) / 1000}
