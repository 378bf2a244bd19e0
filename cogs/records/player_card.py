"""The picture at the top of `/stats`."""

from bot.features.records import boards
from bot.features.records.badges import BadgeProgress
from bot.features.records.stats import Stats
from bot.place import Player
from bot.text.localizer import Localizer
from bot.text.messages import layout, msg_in
from bot.ui.pictures.cloths import CLOTHS
from bot.ui.pictures.scenes import DEFAULT_FELT, Figure, PlayerScene, Statistic, Tone


def player_card(
    player: Player, found: Stats, badges: list[BadgeProgress], localizer: Localizer
) -> PlayerScene:
    totals, words = found.totals, localizer.label
    tone = Tone.WIN if totals.net > 0 else Tone.LOSS if totals.net < 0 else Tone.PLAIN
    accuracy = words(boards.accuracy(totals.accuracy)) if totals.decisions else "–"
    earned = sum(1 for each in badges if each.earned_at)
    return PlayerScene(
        player.name,
        words(boards.CHIPS.shown(found.holding.total)),
        Figure(words(boards.PROFIT.shown(totals.net)), tone),
        tuple(found.results),
        (
            Statistic("✔", accuracy, words(msg_in("card", "Accuracy"))),
            Statistic("♠", words(layout("{count}", count=totals.blackjacks)), words(boards.BLACKJACKS.title)),
            Statistic(
                "▲", words(boards.BIGGEST_WIN.shown(totals.biggest_win)), words(boards.BIGGEST_WIN.title)
            ),
            Statistic("★", f"{earned}/{len(badges)}", words(msg_in("card", "Badges"))),
        ),
        CLOTHS.get(found.felt, DEFAULT_FELT),
    )
