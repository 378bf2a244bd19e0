"""Play on a download of the last commit, in new environments, as a bot panel would.

It plays once on the oldest versions that pyproject.toml allows, and once on requirements.txt.
"""

import argparse
import asyncio
import io
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.bench.stage import Player
from tests.databases import query
from tests.hosting.day import balances_file, done, spend_a_day
from tests.loopback.process import ROOT, BotProcess
from tests.loopback.server import Loopback
from tests.waiting import PATIENCE_SECONDS

WALLETS = "SELECT * FROM wallets ORDER BY server, user"


def unpack(folder):
    archive = subprocess.check_output(["git", "archive", "HEAD"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")


async def play(python, folder):
    """Spend a day and import balances. Then unpack the download over itself, and find every wallet."""
    env = {"PYTHONPATH": folder, "BLACKJACK_DATABASE": None, "XDG_DATA_HOME": folder / "nothing"}
    database = folder / "data" / "blackjack.db"
    async with Loopback() as discord, BotProcess(discord, "main:main", (), env=env) as bot:
        bot.python, discord.deadline_seconds, guild = python, PATIENCE_SECONDS, discord.guild()
        await bot.start()
        await discord.until(lambda: "Dealing" in bot.output and "pictures are ready" in bot.output)
        await spend_a_day(guild, clicks=5, players=1)
        admin = guild.member(manage_server=True)
        preview = await done(admin.slash(guild.channel(), "casino import", file=balances_file(100)))
        await done(admin.click(preview.message, "Confirm"))
        await discord.until(lambda: len(query(database, WALLETS)) > 100)
        assert await bot.terminate() == 0

        before = query(database, WALLETS)
        unpack(folder)
        await bot.start()
        await discord.until(lambda: bot.output.count("Dealing") == 2)
        await Player(guild, 1).sit()
        assert set(before) < set(query(database, WALLETS))
        assert "Traceback" not in bot.output


async def check(installer, uv):
    with tempfile.TemporaryDirectory() as temporary:
        folder, venv = Path(temporary, "download"), Path(temporary, "venv")
        python = venv / "bin" / "python"
        unpack(folder)

        async def run(*command):
            await asyncio.to_thread(
                subprocess.run, command, cwd=folder, check=True, stdout=subprocess.DEVNULL
            )

        if installer == "pip":
            await run(sys.executable, "-m", "venv", venv)
            await run(
                python,
                "-m",
                "pip",
                "install",
                "-q",
                "--no-compile",
                "--only-binary=:all:",
                "-r",
                "requirements.txt",
            )
        else:  # The oldest versions have wheels only for the oldest Python.
            await run(uv, "venv", "--quiet", "--python", "3.11", venv)
            oldest = ("--resolution", "lowest-direct", "--extra", "postgres", "-r", "pyproject.toml")
            await run(uv, "pip", "install", "--quiet", "--python", python, *oldest)
        for arguments in (["main.py", "--help"], ["main.py", "chart", "--help"], ["-m", "bot", "--version"]):
            await run(python, *arguments)
        await play(python, folder)
    print(f"The download plays on {'requirements.txt' if installer == 'pip' else 'the oldest versions'}.")


async def main():
    parser = argparse.ArgumentParser(prog="python -m tests.hosting.download", description=__doc__)
    parser.add_argument("--uv", type=lambda path: Path(path).resolve(), default=None)
    uv = parser.parse_args().uv or "uv"
    await asyncio.gather(check("pip", uv), check("oldest", uv))


if __name__ == "__main__":
    asyncio.run(main())
