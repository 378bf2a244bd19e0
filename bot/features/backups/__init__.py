"""Daily backups."""

from bot.features import Core
from bot.features.backups.daily import DailyBackup, TakeBackup


def install(core: Core) -> None:
    if plan := core.options.backups:
        backup = DailyBackup(core.bank, plan, own_process=core.options.worker_processes)
        core.scheduler.handle(TakeBackup, backup.take)
        core.at_start.append(backup.schedule)
