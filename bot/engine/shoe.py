"""The shoe, and the shuffle that anyone can repeat from its secret and salt (docs/fairness.md)."""

import hashlib
import hmac
from collections.abc import Callable, Sequence

from msgspec import Struct

from bot.engine.cards import DECK, Card, parse_cards

SECRET_BYTES = 32

# (secret, salt, decks) -> the cards, top first
Shuffle = Callable[[bytes, str, int], Sequence[Card]]


def commitment(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def fair_shuffle(secret: bytes, salt: str, decks: int) -> list[Card]:
    return _sorted_by_hmac(DECK * decks, secret, salt)


def _sorted_by_hmac(pack: Sequence[Card], secret: bytes, salt: str) -> list[Card]:
    prefix = hmac.new(secret, f"{salt}:".encode(), "sha256")

    def key(number: int) -> bytes:
        mac = prefix.copy()
        mac.update(b"%d" % number)
        return mac.digest()

    return [pack[number] for number in sorted(range(len(pack)), key=key)]


def stacked(cards: str) -> Shuffle:
    """A shuffle for tests that puts `cards` ("As 9d Kh 7c") on top of every shoe, which keeps its size."""
    top = parse_cards(cards)

    def shuffle(secret: bytes, salt: str, decks: int) -> list[Card]:
        rest = fair_shuffle(secret, salt, decks)
        for card in top:
            if card in rest:
                rest.remove(card)
        return [*top, *rest][: len(DECK) * decks]

    return shuffle


class Shoe(Struct, frozen=True):
    """A shuffled shoe. It never changes: a round remembers where in it the next card is."""

    order: str  # two characters a card, which keeps thousands of live shoes small
    secret: bytes
    salt: str

    @classmethod
    def shuffled(cls, secret: bytes, salt: str, decks: int, shuffle: Shuffle = fair_shuffle) -> "Shoe":
        return cls("".join(shuffle(secret, salt, decks)), secret, salt)

    def __repr__(self) -> str:
        return f"<Shoe of {self.size} cards>"  # The order and the secret must not reach a log.

    @property
    def size(self) -> int:
        return len(self.order) // 2

    def cards(self, start: int, stop: int) -> list[Card]:
        return [self.order[2 * index : 2 * index + 2] for index in range(start, min(stop, self.size))]

    def card(self, position: int, round_start: int) -> Card:
        """The card at `position`, for a round whose first card was at `round_start`."""
        if position < self.size:
            return self.order[2 * position : 2 * position + 2]
        refill, pack, index = self._refill(position, round_start)
        return _sorted_by_hmac(pack, self.secret, f"{self.salt}:refill{refill}")[index]

    def undealt(self, position: int, round_start: int) -> list[Card]:
        """The cards that the one at `position` could be, sorted so that they tell nothing of the order."""
        if position < self.size:
            return sorted(self.cards(position, self.size))
        _, pack, index = self._refill(position, round_start)
        return sorted(self.card(position + ahead, round_start) for ahead in range(len(pack) - index))

    def _refill(self, position: int, round_start: int) -> tuple[int, Sequence[Card], int]:
        """Past the end come the discards (refill 0), then fresh decks: (refill, its pack, index in it)."""
        beyond = position - self.size
        if beyond < round_start:
            return 0, self.cards(0, round_start), beyond
        deck, index = divmod(beyond - round_start, len(DECK))
        return deck + 1, DECK, index
