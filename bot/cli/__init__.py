"""The `blackjack-dealer` command. Each command imports what it needs, so that all of them start quickly."""

import io
import sys
from itertools import pairwise
from typing import Annotated

import typer

from bot import __version__
from bot.cli import coach, host, last_hand, verify
from bot.cli.env_file import has_token
from bot.settings import SettingsError
from bot.store.backend import UnusableDatabase
from bot.store.postgres.address import is_url


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"blackjack-dealer {__version__}")
        raise typer.Exit


def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Declares the options that come before a command."""


def _refuse_urls(arguments: list[str]) -> None:
    """Refuse before parsing, since an error about a path or a stray argument would quote the password."""
    if arguments[:1] == ["verify"]:  # A salt has players' words, which can be anything. It is never printed.
        pairs = pairwise(arguments)
        arguments = [each for before, each in pairs if before != "--salt" and not each.startswith("--salt=")]
    if any(map(has_token, arguments)):
        sys.exit("Error: No command takes a token. Put it in .env, after DISCORD_TOKEN=.")
    match arguments:
        case ["transfer", "--", _, _]:
            return
        case ["transfer", source, target] if not source.startswith("-") and not target.startswith("-"):
            return
        case ["doctor", "--channel", _]:
            return
        case ["doctor", option] if option.startswith("--channel="):
            return
    if any(map(is_url, arguments)):
        sys.exit(
            "Error: Only `transfer SOURCE TARGET` takes a database's URL. Other commands take files, and use "
            "the database in BLACKJACK_DATABASE_URL."
        )


def _app() -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        help="A blackjack dealer for Discord.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,  # Pretty tracebacks can show local variables, such as the token.
    )
    for commands in (host.app, verify.app, coach.app, last_hand.app):
        app.add_typer(commands)
    return app


def main(default_command: str | None = None) -> None:
    arguments = sys.argv[1:] or ([default_command] if default_command else [])
    _refuse_urls(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # When redirected on Windows, stdout has a code page that may lack letters of a path or a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if arguments == ["run"]:  # Typer's parser loads pydantic, which would stay in the bot's memory.
            host.run()
        else:
            _app()(arguments, prog_name="blackjack-dealer")
    except (SettingsError, UnusableDatabase) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
