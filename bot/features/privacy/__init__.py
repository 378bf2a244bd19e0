"""Downloading and erasing data, and taking a break."""

from functools import partial

from bot.features import Core
from bot.features.privacy import member_data
from bot.features.privacy.removed_servers import EraseServer, RemovedServers


def install(core: Core) -> None:
    removed = core.add_service(RemovedServers(core))
    core.scheduler.handle(EraseServer, removed.erase_when_sure)
    core.scheduler.handle(member_data.EraseHistory, partial(member_data.erase_history, core.bank))
