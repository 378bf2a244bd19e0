"""History, statistics, grades, badges and leaderboards."""

from bot.bank.events import ChipsMoved, MemberErased, SeasonOver
from bot.dealer.events import RoundSettled
from bot.features import Core
from bot.features.records import boards, periods, rounds
from bot.features.records.grader import Grader
from bot.features.records.milestones import Milestones
from bot.features.records.scoring import Scorer


def install(core: Core) -> None:
    grader = core.add_service(Grader(core.bank, core.workers.slow, core.tasks))
    scorer = core.add_service(Scorer(core))
    for board in boards.BUILT_IN.values():
        core.add_leaderboard(board)
    core.table_admin.before_season_end.append(scorer.catch_up)
    listeners = core.bank.listeners
    listeners.during(RoundSettled, rounds.enter_round)
    listeners.during(SeasonOver, lambda books, _: scorer.update(books))
    listeners.during(SeasonOver, periods.end_with_the_season)
    listeners.after(RoundSettled, grader.count_round)
    listeners.after(ChipsMoved, scorer.count_movement)
    listeners.after(MemberErased, core.add_service(Milestones(core)).forget)
