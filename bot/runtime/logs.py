"""Logging. Each line names its server, channel and round, and never shows a token."""

import logging
import re
from contextvars import ContextVar

_about: ContextVar[tuple[int | None, int | None, int | None]] = ContextVar("about", default=(None,) * 3)

# An interaction's token is part of its URLs, which network errors quote.
_URL_TOKEN = re.compile(r"(/(?:interactions|webhooks)/\d+/)[\w.-]+")


def log_about(server: int | None, channel: int | None, round_number: int | None = None) -> None:
    """Label all later log lines of this task, and of any task that it starts."""
    _about.set((server, channel, round_number))


def about() -> str:
    labels = zip(("server", "channel", "round"), _about.get(), strict=True)
    return "".join(f" {name}={value}" for name, value in labels if value is not None)


class _Formatter(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s%(about)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        record.about = about()
        return _URL_TOKEN.sub(r"\1[token]", super().format(record).replace(self._token, "[token]"))


def start_logging(level: str, token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(token))
    # The libraries' debug lines quote whole payloads and queries, so `level` applies only to the bot.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in ("bot", "cogs"):
        logging.getLogger(name).setLevel(level)
    logging.getLogger("discord.client").addFilter(lambda record: "voice" not in record.getMessage())
