"""`python main.py` runs the bot. `python main.py --help` lists the other commands."""

import sys


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (A panel may start this with any Python.)
        sys.exit("Error: The bot needs Python 3.11 or later. On a panel, choose it under Startup.")
    try:
        from bot import cli

        cli.main(default_command="run")
    except ModuleNotFoundError as error:
        sys.exit(f"Error: {error}. Unpack the whole download, and run: pip install -r requirements.txt")


if __name__ == "__main__":
    main()
