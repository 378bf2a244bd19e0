"""The headline, the stripe's colour, and the quiet lines under the cards once a round is over."""

from bot.dealer.view import TableView
from bot.engine.cards import is_natural, total
from bot.engine.payouts import Outcome, Result
from bot.place import is_computer
from bot.text.messages import Message, joined, layout, msg
from bot.ui.layout import BLUE, GOLD, GREEN, GREY, RED
from bot.ui.wording import dotted, small
from cogs.table.names import Names

SHORTEST_STREAK = 2
BLANK_LINE = small(layout("\N{ZERO WIDTH SPACE}"))  # It keeps a line's room, so that no button moves.


def is_blackjack(result: Result) -> bool:
    return result.net > 0 and Outcome.BLACKJACK in result.outcomes


def stripe(view: TableView) -> int:
    """The result's colour. At a shared table, that is of the players' results together."""
    if not view.results:
        return BLUE if view.seats or view.revealing else GREY
    results = [view.results[box] for box in _peoples_boxes(view)]
    if all(map(is_blackjack, results)):
        return GOLD
    net = sum(result.net for result in results)
    return GREEN if net > 0 else RED if net < 0 else GREY


def verdict(view: TableView) -> Message:
    """What the dealer has so far, or how the round ended. A lone player also gets the amount."""
    dealer = total(view.dealer).points
    if view.revealing:
        return msg("Dealer has {points}…", points=dealer)
    box, *others = _peoples_boxes(view)
    if others:
        return _dealer_ends(view) or msg("Dealer has {points}.", points=dealer)
    net = view.results[box].net
    return joined(" ", what_happened(view, box), layout("{net:signed}", net=net) if net else None)


def what_happened(view: TableView, box: int = 0) -> Message:
    outcomes, dealer = view.results[box].outcomes, total(view.dealer).points
    if len(outcomes) > 1:
        won = sum(net > 0 for net in view.results[box].nets)
        return msg("Won {won} of {hands}.", won=won, hands=len(outcomes))
    points = total(view.boxes[box].hands[0].cards).points
    match outcomes[0]:
        case Outcome.BLACKJACK:
            return msg("Blackjack!")
        case Outcome.CHARLIE:
            return msg("Charlie!")
        case Outcome.SURRENDER:
            return msg("Surrendered.")
        case Outcome.BUST:
            return msg("Bust with {points}.", points=points)
        case Outcome.PUSH:
            return msg("Push at {points}.", points=points)
    return _dealer_ends(view) or msg("{high} beats {low}.", high=max(points, dealer), low=min(points, dealer))


def quiet_lines(view: TableView, names: Names) -> list[Message]:
    """The balances, and then any news. A reveal has as many lines, and gives nothing away in them."""
    news = view.news or {}
    if len(view.boxes) == 1:
        if view.revealing:
            return [BLANK_LINE, BLANK_LINE]
        return [small(_sitting(view)), small(dotted(*news[0])) if news else BLANK_LINE]
    balances = [
        layout("{name}\N{NO-BREAK SPACE}{balance:chips}", name=names.plain(player), balance=balance)
        for player, balance in zip(view.players, view.balances, strict=False)
    ]
    reached = [
        layout("{name}: {news}", name=names.plain(view.players[box]), news=each)
        for box in news
        for each in news[box]
    ]
    return [
        small(msg("Balances: {balances}", balances=dotted(*balances))),
        small(dotted(*reached)) if news else BLANK_LINE,
    ]


def _peoples_boxes(view: TableView) -> list[int]:
    return [box for box, player in enumerate(view.players) if not is_computer(player.id)]


def _dealer_ends(view: TableView) -> Message | None:
    if is_natural(view.dealer):
        return msg("Dealer blackjack.")
    return msg("Dealer busts.") if total(view.dealer).points > 21 else None


def _sitting(view: TableView) -> Message:
    facts = [layout("{balance:amount}", balance=balance) for balance in view.balances]
    for sitting in view.sittings:
        facts.append(msg("{net:signed} so far", net=sitting.net))
        if sitting.wins_in_a_row >= SHORTEST_STREAK:
            facts.append(
                layout("🔥\N{NO-BREAK SPACE}{run}", run=msg("{wins} in a row", wins=sitting.wins_in_a_row))
            )
    return dotted(*facts)
