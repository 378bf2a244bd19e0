"""The one exception that a player may be shown."""

from typing import LiteralString

from bot.text.localizer import Localizer
from bot.text.messages import Message, Value


class Refusal(Exception):
    """A request that is declined. The message says why and what to do next, and nothing has changed."""

    def __init__(self, message: Message | LiteralString, /, **values: Value) -> None:
        """Give it a message, or what `msg` takes: `Refusal("You have {balance:chips}.", balance=50)`."""
        self.message = Message(message, values) if isinstance(message, str) else message
        super().__init__(self.message)

    def __str__(self) -> str:
        return Localizer().say(self.message)
