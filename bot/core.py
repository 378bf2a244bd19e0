"""Builds everything but Discord. The bot, the command line, the demo and the tests all call this."""

from bot.bank.bank import Bank, Clock
from bot.bank.events import JobScheduled
from bot.engine.shoe import Shuffle, fair_shuffle
from bot.features import (
    Core,
    HostOptions,
    backups,
    challenge,
    community,
    imports,
    privacy,
    records,
    tournaments,
    training,
)
from bot.store.database import Database

# A feature may use the ones before it, and its listeners run after theirs.
FEATURES = (records, privacy, imports, community, challenge, training, tournaments, backups)


def build_core(
    database: Database, clock: Clock, shuffle: Shuffle = fair_shuffle, options: HostOptions | None = None
) -> Core:
    core = Core(Bank(database, clock), shuffle, options or HostOptions())
    core.bank.listeners.after(JobScheduled, lambda _: core.scheduler.wake())
    core.table_admin.subscribe(core.bank.listeners)
    for feature in FEATURES:
        feature.install(core)
    return core
