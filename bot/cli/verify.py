"""Checking a shoe, with no token and no database."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.engine.proof import ProofError, parse_secret, verify_record
from bot.engine.shoe import commitment, fair_shuffle

app = typer.Typer()


@app.command()
def verify(
    record: Annotated[Path | None, typer.Argument(help="A shoe's JSON record, from /fair.")] = None,
    secret: Annotated[str | None, typer.Option(metavar="HEX", help="The revealed secret.")] = None,
    salt: Annotated[str | None, typer.Option(help="The shoe's salt.")] = None,
    decks: Annotated[int | None, typer.Option(min=1, max=8, help="Decks in the shoe.")] = None,
) -> None:
    """Replay a finished shoe's record, or print the commitment and cards for a secret and salt."""
    try:
        if record and (secret, salt, decks) == (None, None, None):
            checked = verify_record(record.read_bytes())
            typer.echo(
                f"Verified: the cards and payouts of {len(checked.rounds)} rounds follow from the secret."
            )
            typer.echo(f"Compare the commitment with the one you were shown: {checked.commitment}")
        elif secret is not None and salt is not None and decks and not record:
            key = parse_secret(secret)
            typer.echo(f"{commitment(key)}\n{' '.join(fair_shuffle(key, salt, decks))}")
        else:
            sys.exit("Error: Give either a record's file, or all of --secret, --salt and --decks.")
    except ProofError as error:
        sys.exit(f"Failed: {error}")
    except UnicodeError:
        sys.exit("Error: The salt is not valid text.")
    except OSError as error:
        sys.exit(f"Error: Cannot read {record}: {error.strerror}.")
