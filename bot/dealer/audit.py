"""Checking that the file, the books and the saved tables all agree."""

from pathlib import Path
from typing import NamedTuple

from bot.chips import chips
from bot.dealer.lifecycle import UNREADABLE, decode
from bot.dealer.table import Table
from bot.store import audit, ledger, tables
from bot.store.connection import Tx
from bot.store.schema import require_ours, snapshot


class Report(NamedTuple):
    faults: list[str]
    entries: int
    wallets: int
    stakes: int


def audit_file(path: Path) -> Report:
    require_ours(path)
    with snapshot(path) as tx:
        if damage := audit.damage(tx):
            return Report(damage, 0, 0, 0)
        return Report(_differences(tx), *audit.counts(tx))


def faults_in(tx: Tx) -> list[str]:
    return audit.damage(tx) or _differences(tx)


def _differences(tx: Tx) -> list[str]:
    return audit.differences(tx) + unbacked_stakes(tx)


def unbacked_stakes(tx: Tx) -> list[str]:
    """Where the chips that saved tables say they hold differ from the stakes in the books."""
    booked, faults = ledger.stakes(tx), []
    held: dict[int, dict[int, int]] = {}
    for saved in tables.unfinished(tx):
        try:
            held[saved.channel] = _on_table(decode(saved.state))
        except (*UNREADABLE, IndexError):
            faults.append(
                f"channel {saved.channel}: the saved table is unreadable. A restart returns its stakes."
            )
    for channel in booked.keys() | held.keys():
        on_table, in_books = held.get(channel, {}), booked.get(channel, {})
        faults += [
            f"channel {channel}: member {user} has {chips(on_table.get(user, 0))} on the table, "
            f"and {chips(in_books.get(user, 0))} staked in the books."
            for user in on_table.keys() | in_books.keys()
            if on_table.get(user, 0) != in_books.get(user, 0)
        ]
    return faults


def _on_table(table: Table) -> dict[int, int]:
    round_ = table.playing
    return {
        seat.user: seat.bet + (round_.boxes[seat.box].staked if round_ and seat.box is not None else 0)
        for seat in table.seats
    }
