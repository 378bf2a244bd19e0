"""The dealer's draws, shown one at a time. The round has been settled and saved before any of them."""

from msgspec.structs import replace

from bot.dealer.table import MOST_REVEAL_STEPS
from bot.dealer.view import TableView


def frames_before(result: TableView) -> list[TableView]:
    """The views to show before the result: the hole card turned, and then each draw but the last.

    A long hand has some of its draws together. No frame has anything that tells how the round ended.
    """
    if not (result.just_settled and result.reveal_seconds):
        return []
    cards = len(result.dealer)
    shown = [2, *range(max(3, cards - MOST_REVEAL_STEPS + 1), cards)]
    before = tuple(balance - each.net for balance, each in zip(result.balances, result.results, strict=True))
    return [
        replace(
            result,
            dealer=result.dealer[:count],
            cards_left=result.cards_left + (cards - count if result.shoe.size else 0),
            results=(),
            balances=before,
            sittings=(),
            revealing=True,
        )
        for count in shown
    ]
