"""The demo's other members in its tournaments: they join each one, and play it by themselves."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from itertools import count

from bot.app import BlackjackBot
from bot.bank.admin import THE_DEALER
from bot.chips import chips
from bot.coach.advice import basic_values
from bot.dealer import playing
from bot.dealer.bet_sizes import within
from bot.dealer.step import Step
from bot.features.tournaments import entering, organising, table_kind, views
from bot.features.tournaments.plan import Format, plan_of
from bot.place import Player
from bot.store.queries.tournaments import TournamentPhase
from bot.text.messages import msg
from bot.text.refusal import Refusal

OPENING_TOURNAMENT = 1
PAUSE_SECONDS = 1.5  # between one rival's move and the next, so that each can be seen
BETS = (10, 4, 20)  # Each rival bets their stack divided by one of these.


class Rivals:
    """They ask the dealer directly, so they need not read the table's message."""

    def __init__(self, bot: BlackjackBot, server: int, players: Sequence[Player]) -> None:
        self._bank, self._dealer = bot.casino.bank, bot.casino.dealer
        self._bots_context = copy_context()
        bot.add_listener(self._note_context, "on_interaction")
        self._server = server
        self._bets = dict(zip(players, BETS, strict=True))
        self._joined: set[int] = set()
        self._bet_ids = count(1)
        self._acted_at = 0.0

    async def carry_on(self) -> None:
        await self._bots_context.run(asyncio.create_task, self._take_turn())

    async def _note_context(self, _: object) -> None:
        """SimCord gives the bot's tasks their own clock, which tasks started by the rivals must share."""
        self._bots_context = copy_context()

    async def _take_turn(self) -> None:
        if self._bank.clock() < self._acted_at + PAUSE_SECONDS:
            return
        self._acted_at = self._bank.clock()
        for tournament, entrants, _ in await self._bank.read(self._server, views.coming):
            if tournament.number not in self._joined:
                await self._join(tournament.number)
            elif tournament.phase == TournamentPhase.PLAYING:
                await self._play(tournament.number, plan_of(tournament).format)
            elif tournament.number == OPENING_TOURNAMENT and entrants > len(self._bets):
                with suppress(Refusal):  # The visitor may have started it first.
                    await self._bank.write(
                        self._server, organising.start_early, THE_DEALER, tournament.number
                    )

    async def _join(self, number: int) -> None:
        self._joined.add(number)
        for player in self._bets:
            with suppress(Refusal):
                await self._bank.write(self._server, entering.join, number, player)

    async def _play(self, number: int, format_: Format) -> None:
        for player in self._bets:
            # It is not their turn, or they are out.
            with suppress(Refusal):
                table = await self._bank.write(self._server, views.table_for, number, player.id)
                await self._dealer.update(table, partial(self._act, player))
                if format_ is Format.TABLES:
                    return

    def _act(self, player: Player, step: Step) -> None:
        table = step.table
        if table.playing:
            best, *_ = basic_values(table.rules, playing.position_of(step, player.id))
            playing.move(step, player.id, best, playing.Seen(table.number, table.turn))
            return
        stack, seat = table_kind.bettor(step, player.id, table.number).stack, table.seat_of(player.id)
        if seat and seat.bet:
            raise Refusal(msg("That bet has been placed already."))
        amount = within(stack // self._bets[player], table.terms, stack)
        table_kind.bet(step, player, chips(amount), table.number, next(self._bet_ids))
