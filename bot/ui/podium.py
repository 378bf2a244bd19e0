"""A podium in words and as a picture, for an announcement and for the hall of fame."""

from collections.abc import Callable

from bot.features.community.podiums import PRIZE, Podium
from bot.features.records.boards import BUILT_IN, CHALLENGE, accuracy
from bot.place import Player
from bot.store.queries.periods import Honour
from bot.text.localizer import Localizer
from bot.text.messages import Message, joined, layout, msg
from bot.ui.layout import Component, Panel, illustrated
from bot.ui.pictures.scenes import Medallist, PodiumScene
from bot.ui.wording import dotted, told_apart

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
        dotted(msg("🧠 Sharpest: **{member}**", member=name), _score(each))
        if each.board == CHALLENGE.key
        else msg(
            "🧠 Most skilful: **{member}** · {accuracy} right", member=name, accuracy=accuracy(each.score)
        )
        for each, name in zip(skilful, names(skilful), strict=True)
    ]


def with_its_picture(podium: Podium, build: Callable[[Component | None], Panel]) -> Panel:
    """`build` lays the post out around the picture, or around None."""
    shown = podium.places[: len(MEDALS)]
    if not shown:
        return build(None)

    def figure(honour: Honour) -> Message | None:
        if honour.board == PRIZE and honour.score:
            return layout("{prize:signed}", prize=honour.score)
        return _score(honour)

    def scene(localizer: Localizer) -> PodiumScene:
        return PodiumScene(
            tuple(Medallist(each.rank, each.name, localizer.label(dotted(figure(each)))) for each in shown)
        )

    places = (
        dotted(layout("{medal:raw} {name:name}", medal=MEDALS[each.rank], name=each.name), figure(each))
        for each in shown
    )
    return illustrated(build, scene, joined(", ", *places))


def names(honours: list[Honour]) -> list[Message]:
    return told_apart([Player(each.user, each.name) for each in honours])


def _score(honour: Honour) -> Message | None:
    if honour.board != PRIZE:
        return BUILT_IN[honour.board].shown(honour.score)
    return msg("wins {prize:amount}", prize=honour.score) if honour.score else None
