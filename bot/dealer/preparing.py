"""Applying the current settings to a table, so that nobody bets under terms that they were not shown."""

import zlib
from functools import lru_cache

import msgspec

from bot.bank.terms import TableTerms, Terms
from bot.dealer import shuffling
from bot.dealer.bet_sizes import starter_bet, within
from bot.dealer.step import StaleClick, Step
from bot.dealer.table import NoticeKind
from bot.engine.rules import Rules
from bot.store.queries import felts


def prepare(step: Step, *, after_round: bool = False) -> Terms:
    """Return the terms in force, and apply them to the table if it is between rounds.

    New rules send waiting bets back, since the deal may be a moment away. With `after_round` the bets stay:
    the result shows the new rules, and the time to bet or withdraw starts again.
    """
    terms = step.terms
    table = step.table
    if not table.playing:
        if table.revision:
            _announce_changes(step, terms, after_round)
        table.rules, table.terms, table.currency = terms.rules, terms.table, terms.economy.currency
        table.language, table.bailouts = terms.language, terms.economy.bailout > 0
        if step.ref.kind.private:  # `betting.look` has fitted the starter bet to the owner.
            table.starter_bet = within(table.starter_bet, terms.table, terms.table.max_bet)
            table.felt = felts.in_use(step.tx, step.place.server, step.ref.owner)
        else:
            table.starter_bet = starter_bet(terms)
        shuffling.retire_if_due(step)
    return terms


@lru_cache(maxsize=1024)
def terms_tag(rules: Rules, limits: TableTerms) -> str:
    """A short hash of the rules and the limits, for the id of a button or a form that stakes chips."""
    return f"t{zlib.crc32(msgspec.json.encode([rules, limits.min_bet, limits.max_bet])):x}"


def require_terms_seen(step: Step, seen: str | None) -> None:
    """Refuse a bet if the terms have changed. None stands for the terms that the table last applied."""
    table = step.table
    if seen is None and not table.revision:
        return
    seen = seen or terms_tag(table.rules, table.terms)
    prepare(step)
    if seen != terms_tag(table.rules, table.terms):
        raise StaleClick(
            "The rules or the limits have changed, so no bet was taken. Have a look, and bet again."
        )


def _announce_changes(step: Step, terms: Terms, after_round: bool) -> None:
    table, lowest, highest = step.table, terms.table.min_bet, terms.table.max_bet
    new_rules = terms.rules != table.rules
    new_limits = (lowest, highest) != (table.terms.min_bet, table.terms.max_bet)
    if new_rules:
        table.add_notice(NoticeKind.NEW_RULES)
    if new_limits:
        table.add_notice(NoticeKind.NEW_LIMITS)
    no_sides = not terms.table.side_bets and any(seat.sides.total for seat in table.seats)
    if no_sides:
        table.add_notice(NoticeKind.NO_SIDE_BETS)
    if not (new_rules or new_limits or no_sides):
        return
    all_go_back = new_rules and not after_round
    returned = [
        seat
        for seat in table.seats
        if seat.bet and (all_go_back or not lowest <= seat.bet <= highest or (no_sides and seat.sides.total))
    ]
    for seat in returned:
        seat.remember_bet()
        step.return_bet(seat)
    if returned:
        table.add_notice(NoticeKind.BETS_RETURNED, *(seat.player for seat in returned))
        table.clock_started = table.first_bet_at = step.now
