"""Bringing a table up to the settings in force."""

from bot.bank.terms import Terms
from bot.dealer import shuffling
from bot.dealer.step import Step


def prepare(step: Step) -> Terms:
    """Returns the terms in force. The table takes them on only between rounds."""
    terms = step.ref.kind.terms(step.books, step.place)
    table = step.table
    if not table.playing:
        table.rules, table.terms, table.currency = terms.rules, terms.table, terms.economy.currency
        shuffling.retire_if_due(step)
    return terms
