"""The floor, after saving one row through the bot's own writer: what durability costs, with no game."""

import os
from pathlib import Path

from bot.store.database import Database
from bot.store.queries import servers
from bot.store.sqlite.backend import Sqlite
from tests.bench.floor import Floor


class DurableFloor(Floor):
    async def setup_hook(self):
        self.database = Database(Sqlite(Path(os.environ["BLACKJACK_DATABASE"])))
        await self.database.open()
        await super().setup_hook()

    async def on_interaction(self, interaction):
        row = servers.Server(season=interaction.id)
        await self.database.write(lambda tx: servers.save(tx, interaction.channel_id, row))
        await super().on_interaction(interaction)


def main():
    DurableFloor().run(os.environ["DISCORD_TOKEN"])
