"""Members who play a tournament by themselves, so that the demo's page is redrawn while a visitor taps."""

import asyncio
from contextlib import suppress
from contextvars import copy_context

from bot.dealer import playing
from bot.engine.round import Move
from bot.features.tournaments import table_kind
from bot.place import Player
from bot.text.refusal import Refusal

PAUSE_SECONDS = 0.4


class Rivals:
    def __init__(self, bot, members):
        self._dealer = bot.casino.dealer
        self._players = [Player(member.id, member.name) for member in members]
        self._bots_context = copy_context()
        bot.add_listener(self._note_context, "on_interaction")

    async def play_at(self, table):
        while True:
            await asyncio.sleep(PAUSE_SECONDS)
            with suppress(Refusal):
                update = self._dealer.update(table, self._act)
                await self._bots_context.run(asyncio.create_task, update)

    async def _note_context(self, _):
        """SimCord gives the bot's tasks their own clock, which the rivals' tasks must share."""
        self._bots_context = copy_context()

    def _act(self, step):
        table = step.table
        for player in [seat.player for seat in table.waited_for if seat.player in self._players][:1]:
            if table.playing:
                move = Move.DECLINE if Move.DECLINE in table.offered else Move.STAND
                playing.move(step, player.id, move, playing.Seen(table.number, table.turn))
            else:
                table_kind.bet(step, player, table_kind.Tap.MIN, table.number, step.revision)
