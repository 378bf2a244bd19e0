"""The host's commands for requests about data: erase a member or a server, or hand a member their data."""

import asyncio
import sys
import time
from functools import partial
from pathlib import Path

import typer

from bot.core import build_core
from bot.dealer import leaving
from bot.dealer.kinds import ref_of
from bot.features import Core
from bot.features.privacy import member_data, removed_servers
from bot.features.privacy.download import document
from bot.store.backend import Backend
from bot.store.database import Database
from bot.store.queries import ledger, personal, removals, roles, tables
from bot.store.sqlite.schema import explained
from bot.text.refusal import Refusal


def erase(backend: Backend, server: int | None, member: int | None, *, ask: bool) -> None:
    """The caller ensures that no bot is running, since its tables in memory would bring the data back."""
    servers = _servers_to_erase_in(backend, server, member)
    whom = f"member {member} in" if member else "everything about"
    where = f"server{'s' if len(servers) > 1 else ''} {', '.join(map(str, servers))}"
    if ask:
        typer.confirm(f"Erase {whom} {where}, for good?", abort=True)
    try:
        asyncio.run(_erase(backend, servers, member))
    except Refusal as refusal:
        sys.exit(f"Error: The erasure did not finish, and can be run again. {refusal}")
    typer.echo(f"Erased {whom} {where}. Backups still hold the data, until they are removed.")


def download(backend: Backend, server: int, member: int, to: Path) -> None:
    with backend.as_if_migrated() as tx:
        if not personal.knows_member(tx, server, member):
            sys.exit(f"Error: Nothing is kept about member {member} in server {server}.")
        with explained(to, "write the new file"), to.open("xb") as file:
            file.writelines(document(tx, server, member))
    typer.echo(f"Saved {to}")


def _servers_to_erase_in(backend: Backend, server: int | None, member: int | None) -> list[int]:
    with backend.as_if_migrated() as tx:
        servers = sorted(known for known in personal.every_server(tx) if server in (None, known))
        if server and not servers:
            sys.exit(f"Error: Nothing is kept about server {server}.")
        if member is None:
            return servers
        servers = [known for known in servers if personal.knows_member(tx, known, member)]
        if not servers:
            sys.exit(
                f"Error: Nothing is kept about member {member}{f' in server {server}' if server else ''}."
            )
        for known in servers:
            if ledger.has_stakes(tx, known, member):
                sys.exit(
                    f"Error: Member {member} has chips on a table in server {known}, so nothing was erased. "
                    "Run the bot for a few minutes, so that the round ends, and try again."
                )
            if roles.has_open_order(tx, known, member):
                sys.exit(
                    f"Error: Member {member} has paid for a role in server {known} and not got it yet, so "
                    "nothing was erased. Run the bot for a few minutes, and try again."
                )
    return servers


async def _erase(backend: Backend, servers: list[int], member: int | None) -> None:
    now = 0
    core = build_core(Database(backend, shards=None), lambda: now)
    bank = core.bank
    await bank.database.open()
    try:
        for server in servers:
            # Without Discord to say the time, the machine's clock could write a date that is weeks out.
            now = await bank.read(server, lambda books: removals.last_used_at(books.tx, books.server))
            if member:
                await _erase_member(core, server, member)
            else:
                await bank.write(server, removed_servers.begin_erasing)
                while await bank.write(server, removed_servers.erase_some):
                    pass
    finally:
        await core.close()


async def _erase_member(core: Core, server: int, member: int) -> None:
    """A running bot does the last two steps in the background."""
    await member_data.erase_member(core, server, member, time.time_ns())
    for saved in await core.bank.database.read(tables.unfinished):
        if saved.server == server:
            await core.dealer.update(ref_of(saved, core.dealer.kinds), partial(leaving.forget, user=member))
    while await core.bank.write(server, member_data.erase_some, member):
        pass
