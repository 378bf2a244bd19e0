"""Balance files: reading what people and other bots save, importing it, and writing the export."""

from bot.bank.events import SeasonOver
from bot.features import Core
from bot.features.imports.importer import Importer, TidyImport, carry_wallets
from bot.features.records.scoring import Scorer


def install(core: Core) -> None:
    importer = core.add_service(Importer(core.bank, core.workers.isolated, core.service(Scorer)))
    core.scheduler.handle(TidyImport, importer.tidy)
    core.bank.listeners.during(SeasonOver, carry_wallets)
