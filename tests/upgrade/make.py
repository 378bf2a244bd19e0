"""Have the first release make tests/data/first-release/: `python -m tests.upgrade.make`.

The data stands for the files that hosts have, so it is never overwritten.
"""

import asyncio
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import bot
from tests.upgrade import first_release
from tests.upgrade.guide import VISITS, Guide
from tests.upgrade.story import Story
from tests.upgrade.visits import come_back
from tests.upgrade.world import DATA, open_world


def main():
    if DATA.exists():
        sys.exit(f"{DATA} exists already, and was left as it is.")
    with tempfile.TemporaryDirectory() as folder:
        try:
            first_release.unpack(folder)
        except first_release.NoHistory as error:
            sys.exit(str(error))
        environment = {"PATH": os.defpath, "PYTHONPATH": first_release.python_path(folder)}
        command = [sys.executable, "-c", "from tests.upgrade.make import in_the_copy; in_the_copy()"]
        subprocess.run(command, cwd=folder, env=environment, check=True)
        print(shutil.copytree(Path(folder, "made"), DATA))


def in_the_copy():
    assert Path(bot.__file__).is_relative_to(Path.cwd()), f"{bot.__file__} is not the first release."
    asyncio.run(record(Path("made")))


async def record(made):
    made.mkdir()
    async with open_world(Path("story.db")) as world:
        story = Story(world)
        await story.tell()
        saved = {
            "stopped_after": world.backend.clock.elapsed,
            "emojis": [emoji.name for emoji in world.backend.application_emojis.values()],
            "messages": story.messages,
            "forms": story.forms,
        }
    require_unfinished_work("story.db")
    database = shutil.copyfile("story.db", made / "blackjack.db")
    (made / "discord.json").write_text(json.dumps(saved, ensure_ascii=False) + "\n", "utf-8")
    for name, shoe in story.records.items():
        (made / name).write_bytes(shoe)
    for name, seconds_later in VISITS.items():
        async with come_back(saved, database, Path(f"{name}.db"), seconds_later) as world:
            guide = Guide(world, saved)
            await getattr(guide, name)()
        lines = [{"seconds_later": seconds_later}, *guide.steps]
        text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
        (made / f"visit-{name}.jsonl").write_text(text, "utf-8")


def require_unfinished_work(database):
    """The grader runs by a count of rounds, so an unlucky story leaves it nothing. Then run this again."""
    with closing(sqlite3.connect(database)) as db:
        plays, graded = db.execute("SELECT count(*), count(mistakes) FROM plays").fetchone()
        (importing,) = db.execute("SELECT count(importing) FROM servers").fetchone()
    assert 0 < graded < plays and importing == 1, (graded, plays, importing)
    print(f"{graded} of {plays} plays are graded, and one import is half applied.")


if __name__ == "__main__":
    main()
