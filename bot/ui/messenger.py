"""Bringing an alert to an admin: by direct message or, failing that, after the next `/casino` command."""

import zlib
from collections.abc import Callable
from contextlib import suppress

import discord

from bot.bank.agenda import RETRY_SECONDS, Agenda
from bot.bank.bank import Bank
from bot.community import alerts
from bot.community.alerts import TellAdmin
from bot.messages import joined, layout, msg
from bot.store.alerts import Raised
from bot.store.trouble import StorageTrouble
from bot.ui.limits import Pacer
from bot.ui.translation import Voices
from bot.ui.trouble import DISCORD_TROUBLE, is_final

MOST_IN_A_MESSAGE = 4  # so that it stays within Discord's 2,000 characters


class Messenger:
    def __init__(
        self,
        client: discord.Client,
        bank: Bank,
        agenda: Agenda,
        voices: Voices,
        pacer: Pacer,
        is_up: Callable[[int], bool],
    ) -> None:
        self._client = client
        self._bank = bank
        self._voices = voices
        self._pacer = pacer
        self._is_up = is_up
        agenda.handle(TellAdmin, self._write_to_admin)

    async def _write_to_admin(self, server: int, _: TellAdmin) -> int | None:
        if not self._is_up(server):
            return int(self._bank.clock()) + RETRY_SECONDS
        new = await self._bank.read(server, alerts.in_state, "new")
        if not new:
            return None
        guild = self._client.get_guild(server)
        sent = guild and await self._send(guild, new[0])
        await self._bank.write(server, alerts.mark, new[:1], "told" if sent else "undelivered")
        return int(self._bank.clock())

    async def _send(self, guild: discord.Guild, raised: Raised) -> bool:
        heading = msg("⚠️ The casino in **{server}** needs an admin.", server=guild.name)
        words = (await self._voices.in_server(guild.id)).say(joined("\n", heading, alerts.message_of(raised)))
        try:
            await self._pacer.wait_in_background()
            chat = await self._client.create_dm(discord.Object(raised.admin or guild.owner_id or 0))
            await self._pacer.wait_in_background()
            # Discord posts nothing for a nonce that it has seen lately, as it has after a crash just here.
            await chat.send(words, nonce=zlib.crc32(f"{guild.id} {raised.topic} {raised.at}".encode()))
        except discord.HTTPException as trouble:
            if not is_final(trouble):
                raise
            return False
        return True

    async def follow_up(self, interaction: discord.Interaction) -> None:
        """After an admin's command has been answered, add privately what no direct message could say."""
        server = interaction.guild_id or 0
        with suppress(StorageTrouble, *DISCORD_TROUBLE):
            if untold := (await self._bank.read(server, alerts.in_state, "undelivered"))[:MOST_IN_A_MESSAGE]:
                lines = (layout("⚠️ {alert}", alert=alerts.message_of(raised)) for raised in untold)
                voice = await self._voices.in_server(server)
                await interaction.followup.send(voice.say(joined("\n", *lines)), ephemeral=True)
                await self._bank.write(server, alerts.mark, untold, "told")
