"""The review of a tournament's last hand: a player's chance for every bet that they could have made."""

from itertools import takewhile
from typing import NamedTuple

from bot.bank.books import Books
from bot.chips import CHIP
from bot.coach.last_hand import BetRange, Opponent, chances_by_bet
from bot.dealer.step import Step, TableRef
from bot.engine.rules import Rules
from bot.features import Core
from bot.features.tournaments import heats
from bot.features.tournaments.entering import require_entrant
from bot.features.tournaments.organising import find
from bot.features.tournaments.table_kind import state_of
from bot.place import Requester
from bot.store.queries.tournaments import TournamentPhase
from bot.text.refusal import Refusal

AS_GOOD = 0.01  # A bet whose chance is within this of the best is as good.


class LastHand(NamedTuple):
    rules: Rules
    places: int
    stack: int
    bet: int
    opponents: list[Opponent]
    lowest: int
    highest: int


class Review(NamedTuple):
    hand: LastHand
    ranges: list[BetRange]

    @property
    def chance(self) -> float:
        return next(each.chance for each in self.ranges if self.hand.bet <= each.highest)

    @property
    def best(self) -> BetRange:
        """The best chance, and the run of bets around it whose own chances round to about the same."""
        top = max(self.ranges, key=lambda each: each.chance)
        at = self.ranges.index(top)
        below, above = (
            list(takewhile(lambda each: each.chance >= top.chance - AS_GOOD / 2, side))
            for side in (self.ranges[at::-1], self.ranges[at:])
        )
        return BetRange(below[-1].lowest, above[-1].highest, top.chance)

    @property
    def was_best(self) -> bool:
        return self.chance > self.best.chance - AS_GOOD


async def of_a_tournament(core: Core, requester: Requester, number: int) -> Review:
    """At the last table where the member played."""
    ref, ticket, is_over = await core.bank.read(requester.server, _last_table, number, requester.user)
    return await _review(core, requester, await core.dealer.ask(ref, _last_hand, ticket, is_over))


async def of_a_practice(core: Core, requester: Requester, ref: TableRef) -> Review:
    def own_last_hand(step: Step) -> LastHand:
        contender = state_of(step).of(requester.user)
        if contender is None:
            raise _nothing_to_review()
        return _last_hand(step, contender.ticket, tournament_is_over=False)

    return await _review(core, requester, await core.dealer.ask(ref, own_last_hand))


async def _review(core: Core, requester: Requester, hand: LastHand) -> Review:
    arguments = hand.rules, hand.stack, hand.opponents, hand.places, hand.lowest, hand.highest
    return Review(hand, await core.workers.slow.run_for(requester, chances_by_bet, *arguments))


def _last_table(books: Books, number: int, user: int) -> tuple[TableRef, int, bool]:
    tournament = find(books, number)
    entrant = require_entrant(books, tournament, user)
    if not entrant.stage or tournament.was_called_off:
        raise _nothing_to_review()
    return heats.HEAT.ref_for(tournament, entrant), entrant.ticket, tournament.phase == TournamentPhase.OVER


def _last_hand(step: Step, ticket: int, tournament_is_over: bool) -> LastHand:
    """A heat waits for the whole tournament. A final, as a practice is, waits only for its own end."""
    state, limits = state_of(step), step.table.terms
    if not (tournament_is_over or (state.final and state.over)):
        raise Refusal("The review comes once the tournament is over.")
    own = next((each for each in state.last_bets if each.ticket == ticket), None)
    if own is None:
        raise _nothing_to_review()
    opponents = [Opponent(each.stack, (each.bet,)) for each in state.last_bets if each is not own]
    highest = min(limits.max_bet, own.stack // CHIP * CHIP)
    return LastHand(step.table.rules, state.places, own.stack, own.bet, opponents, limits.min_bet, highest)


def _nothing_to_review() -> Refusal:
    return Refusal("There is no last hand of yours to review in this tournament.")
