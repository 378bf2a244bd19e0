"""`/practice`: a course from the chart to the count, in sets of questions."""

from bot.features import Core
from bot.features.training.index_cache import IndexCache


def install(core: Core) -> None:
    core.add_service(IndexCache(core.workers.slow))
