"""Members' own languages. SimCord gives every interaction the locale en-US."""

from collections.abc import Callable
from typing import Any

import simcord


def give_locales(env: simcord.Env, locale_of: Callable[[int], str]) -> None:
    """`locale_of` is given a member's id."""

    def amend(event: str, payload: Any) -> None:
        if event == "INTERACTION_CREATE" and "member" in payload:
            payload["locale"] = locale_of(int(payload["member"]["user"]["id"]))

    env.backend.subscribers.insert(0, amend)
