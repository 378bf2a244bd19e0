import argparse
import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.days.run import play_days

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Play random days, and compare every page with a model.")
    parser.add_argument("--days", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    with TemporaryDirectory() as folder:
        seen = asyncio.run(play_days(Path(folder) / "blackjack.db", asked.seed, asked.days))
    print("Every page agreed.", ", ".join(f"{what}: {count}" for what, count in sorted(seen.items())))
