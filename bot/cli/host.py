"""The host's commands: run the bot, try it, check it, and look after its database."""

import asyncio
import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.cli.env_file import load_settings
from bot.store.sqlite import backups
from bot.store.sqlite.backend import Sqlite
from bot.store.sqlite.schema import explained
from bot.text import languages

app = typer.Typer()


@app.command()
def run() -> None:
    """Connect to Discord and deal, until Ctrl-C or SIGTERM."""
    from bot.cli.run import run_bot

    run_bot()


@app.command()
def demo(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="A free one if left out.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    language: Annotated[str, typer.Option(help="Of the server and its members, such as de or pt-BR.")] = "en",
) -> None:
    """Play in a browser against a simulated Discord. Needs no token, and keeps nothing."""
    if not find_spec("simcord"):
        sys.exit(
            "Error: The demo needs the `demo` extra. In a checkout: uv run --extra demo blackjack-dealer demo"
        )
    from bot.cli.demo import run_demo

    code = languages.nearest(language.replace("_", "-"))
    if code == languages.SOURCE and not language.lower().startswith(code):
        raise typer.BadParameter(f"Choose one of {', '.join(languages.codes())}.", param_hint="--language")
    run_demo(port, browser, code)


def _channel_id(given: str) -> int:
    """Parse a channel's id, its mention, or a link to it or to one of its messages."""
    found = re.fullmatch(r"(?:<#|https://\S+?/channels/\d+/)?([1-9]\d{14,18})(?:>|/\d*)?", given.strip())
    if not found:
        raise typer.BadParameter("Give a channel's id, or right-click the channel and choose Copy Link.")
    return int(found[1])


@app.command()
def doctor(
    channel: Annotated[
        int | None,
        typer.Option(
            parser=_channel_id,
            metavar="ID",
            help="Also post a sample table in this channel (an id or a link), edit it and remove it.",
        ),
    ] = None,
) -> None:
    """Check the settings, the database and the application at Discord, and say how to fix each."""
    from bot.cli.doctor import examine

    raise typer.Exit(0 if asyncio.run(examine(channel)) else 1)


@app.command()
def audit() -> None:
    """Recompute every wallet and open stake from the ledger. Safe while the bot runs."""
    from bot.dealer.audit import audit_books

    report = audit_books(load_settings().backend)
    for fault in report.faults:
        typer.echo(fault)
    verdict = f"Differences: {len(report.faults):,}." if report.faults else "The books balance."
    typer.echo(
        f"{verdict} Checked {report.entries:,} ledger entries, {report.wallets:,} wallets "
        f"and {report.stakes:,} open stakes."
    )
    raise typer.Exit(1 if report.faults else 0)


@app.command()
def backup(
    to: Annotated[
        str | None, typer.Argument(help="A new file, or a folder/. Default: the backup folder.")
    ] = None,
) -> None:
    """Copy the database to a SQLite file. Safe while the bot runs."""
    from bot.cli import copying

    settings = load_settings()
    backend, database = settings.backend, settings.backup_plan.database
    backend.require_ours()
    with explained(Path(to or backups.folder(database)), "write the backup to"):
        copy = backups.new_name(database, "manual")
        if to:
            copy = Path(to, copy.name) if to.endswith(("/", os.sep)) or Path(to).is_dir() else Path(to)
        if copy.exists():
            sys.exit(f"Error: {copy} exists already, and was left as it is. Choose another name.")
        copying.back_up(backend, copy)
    typer.echo(f"Saved {copy}")


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="The backup.")]) -> None:
    """Check a backup and put it in the database's place, keeping what it replaces. Stop the bot first."""
    from bot.cli import copying
    from bot.dealer.audit import faults_in
    from bot.store.sqlite.restore import restore as restore_backup

    backend, kept = load_settings().backend, None
    if isinstance(backend, Sqlite):
        with backend.alone():
            kept = restore_backup(file, backend.path, faults_in)
    else:
        copying.restore(file, backend)
    typer.echo(f"Restored {backend} from {file}")
    if kept:
        typer.echo(f"The database that it replaced is kept as {kept}")


@app.command()
def transfer(
    source: Annotated[str, typer.Argument(help="A SQLite file or a PostgreSQL URL. It stays as it is.")],
    target: Annotated[str, typer.Argument(help="Likewise, with no data yet.")],
) -> None:
    """Copy everything between SQLite and PostgreSQL, either way, and audit it. Stop the bot first."""
    from bot.cli import copying

    copying.transfer(source, target)


def _discord_id(meaning: str) -> Any:
    return typer.Option(min=1, max=2**63 - 1, metavar="ID", help=meaning)


@app.command()
def erase(
    server: Annotated[int | None, _discord_id("The server to erase, or to erase the member in.")] = None,
    member: Annotated[
        int | None, _discord_id("The member to erase: in every server, if none is given.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a member's data, or a whole server's. Stop the bot first."""
    from bot.cli import personal

    if not server and not member:
        sys.exit("Error: Say what to erase: --member ID, --server ID, or both.")
    backend = load_settings().backend
    backend.require_ours()
    with backend.alone():
        personal.erase(backend, server, member, ask=not yes)


@app.command()
def download(
    to: Annotated[Path, typer.Argument(help="A new JSON file.")],
    server: Annotated[int, _discord_id("The server.")],
    member: Annotated[int, _discord_id("The member.")],
) -> None:
    """Save a member's data, for one who cannot get it from /privacy. Safe while the bot runs."""
    from bot.cli import personal

    backend = load_settings().backend
    backend.require_ours()
    personal.download(backend, server, member, to)
