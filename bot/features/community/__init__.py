"""Champions, seasons, announcements, the lobby and the shop."""

from functools import partial

from bot.bank import admin
from bot.bank.events import SeasonOver, SettingsChanged
from bot.dealer.events import RoundSettled
from bot.features import Core
from bot.features.community import announcer, big_wins, champions, lobby, seasons, shop
from bot.features.community.grants import SettleRole
from bot.features.community.news import PostNews
from bot.features.community.role_sync import RoleSync
from bot.features.records.periods import FreezePeriods


def install(core: Core) -> None:
    bank, handle = core.bank, core.handle_in_discord
    bank.listeners.during(RoundSettled, big_wins.announce_big_wins)
    bank.listeners.during(SeasonOver, seasons.schedule_the_next)
    bank.listeners.during(SeasonOver, shop.keep_refunds_in_season)
    bank.listeners.during(SettingsChanged, lobby.schedule_redraws)
    handle(FreezePeriods, partial(champions.freeze_periods, core))
    handle(PostNews, partial(announcer.post_news, core))
    handle(SettleRole, core.add_service(RoleSync(core)).settle)
    handle(admin.LiftBan, lambda server, job: bank.write(server, admin.lift_ban_if_over, job.user))
    handle(champions.Prune, partial(champions.prune, bank))
    handle(lobby.RedrawLobby, partial(lobby.redraw, core))
    handle(seasons.EndSeason, partial(seasons.end_season, core))
    handle(seasons.GiveNotice, lambda server, _: bank.write(server, seasons.give_notice))
