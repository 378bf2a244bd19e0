"""The one exception that a player may be shown."""

from bot.text.localizer import Localizer
from bot.text.messages import Message


class Refusal(Exception):
    """A request that is declined. The message says why and what to do next, and nothing has changed."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message

    def __str__(self) -> str:
        return Localizer().say(self.message)
