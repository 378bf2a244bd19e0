"""The one exception whose text a player may see."""


class Refusal(Exception):
    """A request that is declined. The text says why and what to do next, and nothing has changed."""
