"""The usual way: defer, read and write a balance with a commit for each click, and edit a fresh view.

It shows the floor's table with the balance under it, and is as durable as the real bot.
"""

import asyncio
import os

import aiosqlite
import discord

from tests.bench.floor import Baseline, build_view

SETUP = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
CREATE TABLE IF NOT EXISTS balances (
    guild INTEGER, member INTEGER, chips INTEGER NOT NULL, PRIMARY KEY (guild, member)
);
"""


class Usual(Baseline):
    database = None

    async def setup_hook(self):
        self.database = await aiosqlite.connect(os.environ["BLACKJACK_DATABASE"])
        await self.database.executescript(SETUP)
        # Clicks share the connection, so without it one would commit another's unfinished work.
        self.lock = asyncio.Lock()
        await super().setup_hook()

    async def close(self):
        await super().close()
        if self.database:
            await self.database.close()

    async def on_interaction(self, interaction):
        if interaction.type is not discord.InteractionType.component:
            return
        await interaction.response.defer()
        chips = await self.win_a_chip(interaction.guild_id, interaction.user.id)
        balance = {"type": 10, "content": f"Balance: {chips:,}"}
        await interaction.edit_original_response(view=build_view([*self.components, balance]))

    async def win_a_chip(self, guild, member):
        async with self.lock:
            rows = await self.database.execute_fetchall(
                "SELECT chips FROM balances WHERE guild = ? AND member = ?", (guild, member)
            )
            chips = (rows[0][0] if rows else 1000) + 1
            await self.database.execute("REPLACE INTO balances VALUES (?, ?, ?)", (guild, member, chips))
            await self.database.commit()
        return chips


def main():
    Usual().run(os.environ["DISCORD_TOKEN"])
