"""The table as a picture: the dealer at the top, and below either one large hand or rows of seats."""

from __future__ import annotations

from collections.abc import Sequence

from bot.lazy import Image
from bot.ui.pictures.canvas import GOLD, WHITE, WIDTH, cloth, label, plate, rounded, stamp, suit, write
from bot.ui.pictures.pieces import ASPECT, lay_cards, stack_chips
from bot.ui.pictures.scenes import BACK, Felt, SceneHand, SceneSeat, TableScene, Tone

_CENTRE = WIDTH // 2
_HEIGHT = 480  # for up to four hands, so that the buttons below stay put from round to round
_SIDE = 20  # between the picture's edge and the seats
_FIRST_ROW, _ROW_HEIGHT, _BELOW_THE_CARDS = 176, 222, 104
# (hands in a row, rows), from the roomiest. The last holds seven seats of four hands.
_GRIDS = ((4, 1), (4, 2), (5, 2), (5, 3), (8, 4))


def draw_table(scene: TableScene) -> Image.Image:
    if scene.dealer and len(scene.seats) == 1 and len(scene.seats[0].hands) == 1:
        return _one_hand(scene.dealer, scene.seats[0], scene.felt)
    rows = _rows(scene.seats)
    image = cloth(scene.felt, max(_HEIGHT, _FIRST_ROW + len(rows) * _ROW_HEIGHT + 24))
    if scene.dealer:
        _beside_its_total(image, scene.dealer, 88, 96, scene.felt)
    else:
        lay_cards(image, [BACK] * 3, (_CENTRE, 92), 100, 200, scene.felt)
    if not rows:
        _empty_seats(image, scene.felt)
    cell = min((WIDTH - 2 * _SIDE) / max(map(_cells, rows), default=1), 260)
    top, height = (_FIRST_ROW + 4, 250) if len(rows) == 1 else (_FIRST_ROW, _ROW_HEIGHT - 10)
    for number, seats in enumerate(rows):
        left = _CENTRE - _cells(seats) * cell / 2
        for seat in seats:
            width = _cells([seat]) * cell
            _seat(image, seat, left + 4, top + number * _ROW_HEIGHT, width - 8, height, scene.felt)
            left += width
    return image


def _one_hand(dealer: SceneHand, seat: SceneSeat, felt: Felt) -> Image.Image:
    image = cloth(felt, _HEIGHT)
    _beside_its_total(image, dealer, 104, 116, felt)
    width = _beside_its_total(image, seat.hands[0], 366, 116, felt)
    chips_at = min(_CENTRE - width / 2 - 76, 150)
    stack_chips(image, (chips_at, 366), 76, 4, len(seat.bet))
    write(image, seat.bet, (chips_at, 416), 30, room=120)
    for x in (60, WIDTH - 240):
        plate(image, (x, 234, x + 180, 236), felt.trim, 130, radius=1)
    if seat.net:
        label(image, seat.net, (_CENTRE, 235), 54, room=420)
    else:
        _suits(image, 235, felt)
    return image


def _beside_its_total(image: Image.Image, hand: SceneHand, y: int, card_width: int, felt: Felt) -> float:
    width = lay_cards(image, hand.cards, (_CENTRE, y), card_width, 390, felt)
    label(image, hand.total, (_CENTRE + width / 2 + 72, y), 42, room=124)
    return width


def _suits(image: Image.Image, y: int, felt: Felt) -> None:
    for number, letter in enumerate("shcd"):
        stamp(image, suit(letter, 26), (_CENTRE + (number - 1.5) * 46, y), felt.trim)


def _empty_seats(image: Image.Image, felt: Felt) -> None:
    _suits(image, 215, felt)
    for offset in range(-2, 3):
        centre = _CENTRE + offset * 126, 376 - offset**2 * 20
        ring = rounded(96, 96, 48, 170)
        ring.paste(0, (4, 4), rounded(88, 88, 44))
        stamp(image, ring, centre, felt.trim)
    stack_chips(image, (_CENTRE, 386), 70, 4, 1)


def _cells(seats: Sequence[SceneSeat]) -> int:
    return sum(len(seat.hands) or 1 for seat in seats)


def _rows(seats: Sequence[SceneSeat]) -> list[list[SceneSeat]]:
    """The seats in playing order, with each seat's split hands side by side."""
    for most_hands, most_rows in _GRIDS:
        even = -(-_cells(seats) // most_rows)
        for limit in range(min(even, most_hands), most_hands + 1):
            rows: list[list[SceneSeat]] = []
            for seat in seats:
                if not rows or _cells([*rows[-1], seat]) > limit:
                    rows.append([])
                rows[-1].append(seat)
            if len(rows) <= most_rows:
                return rows
    return rows


def _seat(
    image: Image.Image, seat: SceneSeat, left: float, top: float, width: float, height: int, felt: Felt
) -> None:
    its_turn = any(hand.total.tone is Tone.TURN for hand in seat.hands)
    box, centre, bottom = (left, top, left + width, top + height), left + width / 2, top + height
    if its_turn:
        plate(image, (left - 4, top - 4, left + width + 4, bottom + 4), GOLD, 255, radius=24)
        plate(image, box, felt.edge, 255)
    else:
        plate(image, box)
    cards_height = height - _BELOW_THE_CARDS
    for number, hand in enumerate(seat.hands):
        room = width / len(seat.hands)
        x, widest = left + (number + 0.5) * room, int(cards_height / ASPECT) // 4 * 4
        lay_cards(image, hand.cards, (x, top + 10 + cards_height / 2), min(widest, 96), room - 10, felt)
        label(image, hand.total, (x, top + cards_height + 8), 28, room - 4)
    if seat.bet and not seat.hands:
        stack_chips(image, (centre, top + cards_height - 12), 76, 4, len(seat.bet))
    write(image, seat.name, (centre, bottom - 60), 28, GOLD if its_turn else WHITE, width - 10)
    if seat.net:
        label(image, seat.net, (centre, bottom - 22), 28, width - 10)
    else:
        write(image, seat.bet, (centre, bottom - 24), 26, felt.trim, width - 10)
