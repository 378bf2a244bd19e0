"""Community life, wired to the events and the owed work that drive it."""

from collections.abc import Callable, Collection
from functools import partial

from bot.bank import admin
from bot.bank.admin import LiftBan
from bot.bank.bank import Bank
from bot.bank.events import SeasonOver, SettingsChanged
from bot.bank.scheduler import Handler, J, Scheduler
from bot.dealer.table_admin import TableAdmin
from bot.features.community import announcer, big_wins, champions, lobby, seasons, settings
from bot.features.community.grants import SettleRole
from bot.features.community.news import PostNews
from bot.features.community.role_sync import RoleSync
from bot.features.discord_port import ADMIN_RETRY_SECONDS, NO_ANSWER_RETRY_SECONDS, DiscordPort
from bot.features.records.grader import Grader
from bot.features.records.periods import FreezePeriods
from bot.features.records.rounds import RoundSettled
from bot.store.queries import removals


class CommunityService:
    def __init__(
        self,
        bank: Bank,
        scheduler: Scheduler,
        table_admin: TableAdmin,
        grader: Grader,
        port: DiscordPort,
        is_reachable: Callable[[int], bool],
    ) -> None:
        self._bank = bank
        self._scheduler = scheduler
        self._is_reachable = is_reachable
        self.role_sync = RoleSync(bank, port)
        bank.listeners.during(RoundSettled, big_wins.note_round)
        bank.listeners.during(SeasonOver, seasons.schedule_the_next)
        bank.listeners.during(SettingsChanged, lobby.schedule_redraws)
        self.handle(lobby.RedrawLobby, partial(lobby.redraw, bank, port))
        self.handle(FreezePeriods, partial(champions.freeze_periods, bank, grader, port))
        self.handle(champions.Prune, partial(champions.prune, bank))
        self.handle(seasons.GiveNotice, lambda server, _: bank.write(server, seasons.give_notice))
        self.handle(seasons.EndSeason, partial(seasons.end_season, bank, table_admin, port))
        self.handle(PostNews, partial(announcer.post_news, bank, port))
        self.handle(SettleRole, self.role_sync.settle)
        self.handle(LiftBan, lambda server, job: bank.write(server, admin.lift_ban_if_over, job.user))

    async def keep_only(self, server: int, channels: Collection[int], roles: Collection[int]) -> None:
        """Let go of any channel or role that has been deleted, given all those that the server has."""
        channel, lost_roles = await self._bank.read(server, settings.deleted, channels, roles)
        if channel:
            await self._bank.write(server, settings.lose_channel, channel)
        for role in lost_roles:
            await self._bank.write(server, settings.lose_role, role)

    def handle(self, kind: type[J], handler: Handler[J]) -> None:
        """For work that needs the Discord server."""

        async def when_the_server_is_there(server: int, job: J) -> int | None:
            if not self._is_reachable(server):
                return int(self._bank.clock()) + NO_ANSWER_RETRY_SECONDS
            # Life stops in a server that has removed the bot, or it would look used and never be erased.
            if await self._bank.read(server, lambda books: removals.load(books.tx, server)):
                return int(self._bank.clock()) + ADMIN_RETRY_SECONDS
            return await handler(server, job)

        self._scheduler.handle_once_connected(kind, when_the_server_is_there)
