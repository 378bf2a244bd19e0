"""The features, and the `Core` that they attach to.

A feature is a package with one `install(core)`, which adds its listeners, jobs, kinds of table and
leaderboards. `bot/core.py` lists them. A feature's commands and buttons are in the cog of the same name.
"""

from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple, TypeVar

from bot.bank.bank import Bank
from bot.bank.scheduler import Handler, J, Scheduler
from bot.dealer.dealer import Dealer
from bot.dealer.table_admin import TableAdmin
from bot.engine.shoe import Shuffle
from bot.features.discord_port import ADMIN_RETRY_SECONDS, NO_ANSWER_RETRY_SECONDS, DiscordPort
from bot.features.leaderboard import Leaderboard
from bot.runtime.workers import Tasks, Workers
from bot.store.queries import removals
from bot.store.sqlite.backups import BackupPlan

S = TypeVar("S")


class HostOptions(NamedTuple):
    backups: BackupPlan | None = None
    erase_removed_servers: bool = True
    worker_processes: bool = False  # False uses threads.


class Core:
    """Everything but Discord: the bank, the dealer, the scheduler and what features have added."""

    def __init__(self, bank: Bank, shuffle: Shuffle, options: HostOptions) -> None:
        self.bank = bank
        self.options = options
        self.discord = DiscordPort()  # The bot replaces this with the real one.
        self.dealer = Dealer(bank, shuffle, lambda server: self.discord.is_reachable(server))
        self.table_admin = TableAdmin(bank, self.dealer)
        self.scheduler = Scheduler(bank)
        self.tasks = Tasks()
        self.workers = Workers(own_processes=options.worker_processes)
        self.leaderboards: dict[str, Leaderboard] = {}  # by key, in the order of the menu
        self.at_start: list[Callable[[], Coroutine[Any, Any, None]]] = []
        self._services: dict[type, Any] = {}

    def add_leaderboard(self, board: Leaderboard) -> None:
        self.leaderboards[board.key] = board

    def add_service(self, service: S) -> S:
        """Register a feature's object, so that cogs and later features can get it with `service`."""
        self._services[type(service)] = service
        return service

    def service(self, kind: type[S]) -> S:
        found: S = self._services[kind]
        return found

    def handle_in_discord(self, kind: type[J], handler: Handler[J]) -> None:
        """`scheduler.handle`, for a job that waits until its server can be reached."""

        async def when_reachable(server: int, job: J) -> int | None:
            if not self.discord.is_reachable(server):
                return int(self.bank.clock()) + NO_ANSWER_RETRY_SECONDS
            # Skip servers that removed the bot. Writes would count as activity and cancel the erasure.
            if await self.bank.read(server, lambda books: removals.load(books.tx, server)):
                return int(self.bank.clock()) + ADMIN_RETRY_SECONDS
            return await handler(server, job)

        self.scheduler.handle_once_connected(kind, when_reachable)

    def start(self) -> None:
        """Start the background jobs. The database must be open."""
        for task in self.at_start:
            self.tasks.start(task())
        self.scheduler.start()

    async def resume(self) -> None:
        """Once Discord is connected: reopen the saved tables, and run the jobs that needed it."""
        await self.dealer.resume()
        self.scheduler.on_connected()

    async def close(self) -> None:
        await self.dealer.stop()
        await self.scheduler.stop()
        await self.tasks.stop()
        await self.bank.database.close()
        self.workers.close()
