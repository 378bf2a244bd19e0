"""Make the sample database of the newest schema version: `python -m tests.process.sample`.

It holds one finished round and one under way. A released version's sample is never made again, since it
stands for the files that hosts have. It also rewrites bot/store/schema.sql.
"""

import asyncio
import shutil
from pathlib import Path

from bot.store.sqlite.schema import migrations
from tests.databases import tamper
from tests.process.house import WINNER, open_house, told
from tests.store import schema_file

# Ana has split eights against a dealer's 17, and drawn a 3 to the first. A double and a stand win 300.
SECOND_ROUND = "8s 9c 8h 8d 3s Ts Kd"


def sample_path(version):
    return Path(__file__).parents[1] / "data" / f"schema-{version}.db"


NEWEST_SAMPLE = sample_path(len(migrations()))


async def make():
    async with open_house() as house:
        await house.start()
        table = await house.deal(f"{WINNER} {SECOND_ROUND}")
        for label in ("Stand", "Same bet", "Split"):
            await told(house.ana.click(table, label))
        await told(house.ben.slash(house.channel, "daily"))
        await house.stop()
        tamper(house.bot.database, "PRAGMA journal_mode=DELETE; PRAGMA page_size=512; VACUUM;")
        print(shutil.copyfile(house.bot.database, NEWEST_SAMPLE))


if __name__ == "__main__":
    schema_file.write()
    asyncio.run(make())
