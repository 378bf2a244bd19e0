"""Bringing a table up to the settings in force."""

from bot.bank.terms import Terms
from bot.dealer import shoes
from bot.dealer.step import Step


def prepare(step: Step) -> Terms:
    """Returns the terms in force. The table takes them on only between rounds."""
    terms = step.books.terms_at(step.place)
    if not step.table.playing:
        step.change(rules=terms.rules, terms=terms.table, currency=terms.economy.currency)
        shoes.retire_if_due(step)
    return terms
