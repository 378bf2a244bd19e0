"""Checking that the database, the books and the saved tables all agree."""

from collections import Counter
from typing import NamedTuple

from bot.chips import chips
from bot.dealer.lifecycle import UNREADABLE, decode
from bot.dealer.table import Table
from bot.store.backend import Backend
from bot.store.queries import audit, ledger, tables
from bot.store.tx import Tx


class AuditReport(NamedTuple):
    faults: list[str]
    entries: int
    wallets: int
    stakes: int


def audit_books(backend: Backend) -> AuditReport:
    backend.require_ours()
    with backend.snapshot() as tx:
        if damage := backend.damage(tx):
            return AuditReport(damage, 0, 0, 0)
    with backend.as_if_migrated() as tx:
        return AuditReport(faults_in(tx), *audit.counts(tx))


def faults_in(tx: Tx) -> list[str]:
    return audit.differences(tx) + unbacked_stakes(tx)


def unbacked_stakes(tx: Tx) -> list[str]:
    """List where the stakes on saved tables differ from the stakes in the books."""
    faults = []
    in_books = Counter({(stake.table_id, stake.user): stake.balance for stake in ledger.every_stake(tx)})
    on_tables: Counter[tuple[int, int]] = Counter()
    for saved in tables.unfinished(tx):
        try:
            on_tables.update(_held(saved.id, decode(saved.state)))
        except UNREADABLE:
            faults.append(f"table {saved.id}: the saved table is unreadable. A restart returns its stakes.")
    return faults + [
        f"table {table}: member {user} has {chips(on_tables[table, user])} on the table, "
        f"and {chips(in_books[table, user])} staked in the books."
        for table, user in sorted(in_books.keys() | on_tables.keys())
        if on_tables[table, user] != in_books[table, user]
    ]


def _held(table_id: int, table: Table) -> dict[tuple[int, int], int]:
    round_, held = table.playing, {}
    for seat in table.seats:
        dealt = round_.boxes[seat.box].staked if round_ and seat.box is not None else 0
        held[table_id, seat.user] = seat.staked + dealt
    return held
