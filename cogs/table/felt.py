"""The table as a picture: its scene, its alt text, and the lines that carry its state in the message."""

from bot.dealer.view import TableView
from bot.engine.cards import Card, is_natural, total
from bot.place import Player, is_computer
from bot.text.localizer import Localizer
from bot.text.messages import Message, joined, layout, msg, msg_in
from bot.ui.cards import as_text, count
from bot.ui.pictures.cloths import CLOTHS
from bot.ui.pictures.scenes import (
    BACK,
    DEFAULT_FELT,
    Felt,
    Figure,
    SceneHand,
    SceneSeat,
    TableScene,
    Tone,
    can_draw,
)
from bot.ui.wording import dotted, small
from cogs.table import side_bets
from cogs.table.hands import Hands, is_crowded, is_its_turn
from cogs.table.names import Names
from cogs.table.payoff import is_blackjack

LONGEST_NAME_ON_THE_FELT = 12


def felt_of(view: TableView) -> Felt:
    """The cloth of this table's pictures, and of a result that is shared from it."""
    return CLOTHS.get(view.felt, DEFAULT_FELT)


class FeltNames(Names):
    """A player whose name the font cannot draw is a number in the picture, and has it before their name."""

    def __init__(self, view: TableView) -> None:
        super().__init__(view, LONGEST_NAME_ON_THE_FELT)
        seated = view.players if view.phase else [seat.player for seat in view.seats]
        self._numbers = {
            player.id: number
            for number, player in enumerate(seated, 1)
            if len(seated) > 1 and not can_draw(player.name)
        }

    def plain(self, player: Player) -> Message:
        if player.id in self._numbers:
            return joined("\N{NO-BREAK SPACE}", self.drawn(player), super().plain(player))
        return super().plain(player)

    def drawn(self, player: Player) -> Message:
        if is_computer(player.id):  # The font has no robot.
            return layout("⚙ {name:name}", name=player.name)
        if player.id in self._numbers:
            return layout("#{number}", number=self._numbers[player.id])
        return super().plain(player)


def scene(view: TableView, names: FeltNames, localizer: Localizer) -> TableScene:
    is_alone = view.ref.kind.private and len(view.players or view.seats) <= 1

    def name(player: Player) -> str:
        return "" if is_alone else localizer.label(names.drawn(player))

    def figure(amount: int) -> str:
        return localizer.label(layout("{amount:chips}", amount=amount))

    if not view.phase:
        # A tournament's bets are sealed.
        shown = [(seat.player, 0 if view.ref.kind.keeps_seats else seat.staked) for seat in view.seats]
        waiting = tuple(SceneSeat(name(player), bet=figure(bet) if bet else "") for player, bet in shown)
        return TableScene(None, () if is_alone else waiting, felt_of(view))
    seats = []
    for index, (player, box) in enumerate(zip(view.players, view.boxes, strict=True)):
        hands = tuple(
            _hand(
                hand.cards,
                its_turn=is_its_turn(view, index, number),
                split=len(box.hands) > 1,
                done=hand.done,
            )
            for number, hand in enumerate(box.hands)
        )
        net = None
        if view.results:
            result = view.results[index]
            tone = Tone.WIN if result.net > 0 else Tone.LOSS if result.net < 0 else Tone.PLAIN
            signed = localizer.label(layout("{net:signed}", net=result.net)) if result.net else "±0"
            net = Figure(signed, Tone.BLACKJACK if is_blackjack(result) else tone)
        seats.append(SceneSeat(name(player), hands, figure(sum(hand.bet for hand in box.hands)), net))
    dealer = _hand(view.dealer)
    return TableScene(
        dealer._replace(cards=(*view.dealer, BACK)) if view.playing else dealer, tuple(seats), felt_of(view)
    )


def alt_text(view: TableView, names: Names) -> Message:
    if not view.phase:
        return msg("A blackjack table, before the deal.")
    dealer = layout("{who}: {hand}", who=msg_in("alt text", "Dealer"), hand=_spelt_out(view.dealer))
    return joined(
        ". ",
        dealer,
        *(_seat_in_words(view, names, index, with_cards=True) for index in range(len(view.boxes))),
    )


def state_lines(view: TableView, names: Names, owner: Message | None = None) -> list[Message]:
    """The hands in small type, for while the picture loads. A crowd has only its totals."""
    hands = Hands(view, as_text, names, owner)
    if not is_crowded(view):
        return [small(line) for line in hands.a_line_each()]
    seats = [_seat_in_words(view, names, index, with_cards=False) for index in range(len(view.boxes))]
    return [small(hands.dealer_in_brief()), small(dotted(*seats))]


def _hand(
    cards: tuple[Card, ...], *, its_turn: bool = False, split: bool = False, done: bool = True
) -> SceneHand:
    points, soft = total(cards)
    tone = Tone.TURN if its_turn else Tone.LOSS if points > 21 else Tone.PLAIN
    if is_natural(cards) and not (split or its_turn):
        tone = Tone.BLACKJACK
    return SceneHand(cards, Figure(f"{points - 10}/{points}" if soft and not done else str(points), tone))


def _spelt_out(cards: tuple[Card, ...], *, split: bool = False) -> Message:
    return layout("{cards:raw} ({points})", cards=as_text(cards).strip("`"), points=count(cards, split=split))


def _seat_in_words(view: TableView, names: Names, index: int, *, with_cards: bool) -> Message:
    box, in_words = view.boxes[index], _spelt_out if with_cards else count
    hands = joined(" / ", *(in_words(hand.cards, split=len(box.hands) > 1) for hand in box.hands))
    if view.results:
        net = view.results[index].net
        chips = layout("{net:signed}", net=net) if net else layout("±0")
    else:
        chips = layout("({bet:chips})", bet=sum(hand.bet for hand in box.hands))
    side_wins = side_bets.results([each for each in box.side_bets if each.line and not with_cards])
    return joined(
        " ", layout("{name}: {hands}", name=names.plain(view.players[index]), hands=hands), chips, *side_wins
    )
