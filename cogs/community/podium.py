"""A podium in words, for an announcement and for the hall of fame."""

from bot.features.community.podiums import PRIZE, Podium
from bot.features.records.standings import Board
from bot.place import Player
from bot.store.queries.periods import Honour
from bot.text.messages import Message, layout, msg
from bot.ui.wording import accuracy, dotted, told_apart
from cogs.records.leaderboard import score_on

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def podium_lines(podium: Podium, *, with_ties: bool = True) -> list[Message]:
    places, skilful = podium.places, podium.most_skilful
    if not with_ties:
        places, skilful = places[: len(MEDALS)], skilful[:1]
    lines = [
        dotted(layout("{medal:raw} **{member}**", medal=MEDALS[each.rank], member=name), _score(each))
        for each, name in zip(places, names(places), strict=True)
    ]
    return lines + [
        msg("🧠 Most skilful: **{member}** · {accuracy} right", member=name, accuracy=accuracy(each.score))
        for each, name in zip(skilful, names(skilful), strict=True)
    ]


def names(honours: list[Honour]) -> list[Message]:
    return told_apart([Player(each.user, each.name) for each in honours])


def _score(honour: Honour) -> Message | None:
    if honour.board != PRIZE:
        return score_on(Board(honour.board), honour.score)
    return msg("wins {prize:amount}", prize=honour.score) if honour.score else None
