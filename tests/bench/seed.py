"""Large databases, made by the dealer's own code and kept in .bench/ until the schema changes."""

import hashlib
import time
from contextlib import closing
from pathlib import Path

from bot.bank.books import Books
from bot.core import build_core
from bot.dealer import betting, dealing, leaving, lifecycle, playing
from bot.dealer.kinds import main_table
from bot.dealer.step import Step
from bot.engine.shoe import fair_shuffle
from bot.features.records.scoring import Scorer
from bot.place import Place, Player
from bot.store.database import Database
from bot.store.queries.ledger import Account
from bot.store.sqlite.backend import Sqlite
from bot.store.sqlite.schema import migrations, open_for_writing

SERVER = 1 << 60
FIRST_MEMBER = SERVER + (1 << 40)
CHANNELS = 50
CACHE = Path(__file__).parents[2] / ".bench"


def seeded(members, rounds, advance=lambda: None):
    """One server whose members played `rounds` solo rounds in the last day, the first a tenth of them."""
    schema = hashlib.sha256("".join(migrations()).encode()).hexdigest()[:8]
    path = CACHE / f"{schema}-{members}-{rounds}.db"
    if path.exists():
        return path
    partial = path.with_suffix(".partial")
    for leftover in CACHE.glob(f"{partial.name}*"):
        leftover.unlink()
    with closing(open_for_writing(partial)) as db:
        db.executescript("PRAGMA synchronous=OFF; PRAGMA cache_size=-500000; BEGIN")
        core = build_core(Database(Sqlite(partial)), time.time)  # for its listeners: this is its own writer
        listeners = core.bank.listeners
        steps, start = {}, time.time() - 86_000
        for number in range(rounds):
            ref = main_table(Place(SERVER, SERVER + 1 + number % CHANNELS))
            now = start + 86_000 * number / rounds
            last = steps.get(ref) or lifecycle.load(db, ref, now, fair_shuffle)[0]
            step = steps[ref] = Step(db, ref, now, last.table, last.shoe, fair_shuffle)
            member = (number - number // 10) % members if number % 10 else 0
            _play_round(step, listeners, Player(FIRST_MEMBER + member, f"Member {member}"), number)
            if number % 10_000 == 9_999:
                db.executescript("BEGIN")  # which commits first
                advance()
        # A bot grades as it goes. Without this, it would start by grading the whole history.
        core.service(Scorer).update(Books(db, SERVER, now))
        db.executescript("UPDATE plays SET mistakes = 0, cost = 0")
    return partial.rename(path)


def _play_round(step, listeners, player, number):
    if step.books.balance(player.id) < 20_000:
        step.move("daily", player.id, Account.TREASURY, Account.WALLET, 100_000)
    betting.bet(step, player, str(1 + number * 7919 % 100), number + 1)
    dealing.deal(step)
    while round_ := step.table.playing:
        playing.time_out(step, round_)
    leaving.leave(step, player.id)
    listeners.notify_during(step.books)
    lifecycle.save(step, None)
