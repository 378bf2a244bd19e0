"""`python -m bot` runs the bot, and `python -m bot COMMAND` is `blackjack-dealer COMMAND`."""

from bot.cli import main

if __name__ == "__main__":
    main(default_command="run")
