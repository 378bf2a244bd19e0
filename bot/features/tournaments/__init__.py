"""Tournaments, from sign-up to podium."""

from bot.bank.events import (
    ChannelDeleted,
    MemberBarred,
    MemberErased,
    SeasonClosing,
    SeasonOver,
    SettingsChanged,
)
from bot.features import Core
from bot.features.tournaments import entering, heats, organising, practice, races, season_end
from bot.features.tournaments.jobs import RunTournament, ShowTournament
from bot.features.tournaments.runner import TournamentRunner, redraw_all


def install(core: Core) -> None:
    core.dealer.add_kind(heats.HEAT)
    core.dealer.add_kind(races.RACE)
    core.dealer.add_kind(practice.PRACTICE)
    runner = TournamentRunner(core)
    core.handle_in_discord(RunTournament, runner.run)
    core.handle_in_discord(ShowTournament, runner.show)
    core.table_admin.before_season_end.append(runner.run_all)
    during = core.bank.listeners.during
    during(ChannelDeleted, lambda books, deleted: organising.lose_channel(books, deleted.channel))
    during(MemberBarred, entering.bar)
    during(MemberErased, entering.forget)
    during(SeasonClosing, season_end.return_buy_ins)
    during(SeasonOver, season_end.carry_pools)
    during(SettingsChanged, redraw_all)
