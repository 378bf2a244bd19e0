"""The daily challenge: five hands a day, the same for everybody in a server, scored by the decisions."""

from functools import partial

from bot.features import Core
from bot.features.challenge import days, results
from bot.features.records.periods import DayOver


def install(core: Core) -> None:
    core.bank.listeners.during(DayOver, results.announce_results)
    core.scheduler.handle(days.ForgetChallenge, partial(days.forget, core.bank))
