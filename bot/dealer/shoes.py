"""A shoe's life: committed to, salted and shuffled at its first deal, retired, revealed.

A channel always has the next shoe's secret ready, so a commitment is older than any bet that salts it.
"""

import secrets
from typing import NamedTuple

from msgspec.structs import replace

from bot.bank.books import DAY_SECONDS, Books
from bot.dealer.step import Step
from bot.dealer.table import ShoeTag
from bot.engine.cards import DECK
from bot.engine.round import Round
from bot.engine.shoe import SECRET_BYTES, Shoe, commitment
from bot.place import Place, Player
from bot.refusal import Refusal
from bot.store import history, shoes, tables
from bot.store.connection import Tx
from bot.store.ledger import Account
from bot.store.shoes import SavedShoe

MOST_WRITERS = 100


class Promise(NamedTuple):
    """An unfinished shoe, without its secret."""

    number: int
    commitment: str
    salt: str
    words: str


class Finished(NamedTuple):
    id: int
    number: int
    commitment: str
    retired_at: int


class Revealed(NamedTuple):
    number: int
    shoe: Shoe
    rounds: list[tuple[int, Round]]


def current_tag(tx: Tx, place: Place, now: float) -> ShoeTag:
    """The tag of the channel's current shoe as it is before its first deal."""
    unfinished = shoes.unfinished(tx, place.channel)
    for _ in range(2 - len(unfinished)):
        shoes.add(tx, place.server, place.channel, secrets.token_bytes(SECRET_BYTES))
    shoe = shoes.unfinished(tx, place.channel)[0]
    return ShoeTag(shoe.id, shoe.number, commitment(shoe.secret), int(now), spoiled=bool(shoe.spoiled))


def _retire(step: Step) -> None:
    shoes.retire(step.tx, step.table.shoe.id, step.books.now)
    step.shoe = None
    step.change(shoe=current_tag(step.tx, step.place, step.now))


def retire_if_due(step: Step) -> None:
    """Only between rounds. A shoe that has not been dealt from keeps its commitment."""
    tag, rules = step.table.shoe, step.table.rules
    if tag.size and (
        tag.dealt * 100 >= tag.size * rules.penetration
        or tag.size != rules.decks * len(DECK)
        or step.now - tag.used_at >= DAY_SECONDS
    ):
        _retire(step)
    if tag.spoiled:
        while step.table.shoe.spoiled:
            _retire(step)
        for seat in step.table.seats:  # These bets are older than the new secret, so none may salt it.
            step.pay("refund", seat.user, Account.STAKE, seat.bet)
            step.change_seat(seat, bet=0, last_bet=seat.bet or seat.last_bet)


def retire_if_dealt_from(step: Step) -> None:
    if shoes.unfinished(step.tx, step.place.channel)[0].salt:
        _retire(step)


def in_use(step: Step) -> Shoe:
    if step.shoe is None:
        saved = shoes.unfinished(step.tx, step.place.channel)[0]
        step.shoe = _shoe(saved)
    return step.shoe


def for_deal(step: Step, first_bet_id: int) -> Shoe:
    if not step.table.shoe.size:
        saved = shoes.unfinished(step.tx, step.place.channel)[0]
        salt = " ".join([str(first_bet_id), *saved.words.values()])
        step.shoe = Shoe.shuffled(saved.secret, salt, step.table.rules.decks, step.shuffle)
        shoes.save_order(step.tx, saved.id, salt, step.shoe.order)
        step.change(shoe=replace(step.table.shoe, size=step.shoe.size, shuffled_at=step.books.now))
    return in_use(step)


def promises(step: Step) -> list[Promise]:
    return [
        Promise(shoe.number, commitment(shoe.secret), shoe.salt, " ".join(shoe.words.values()))
        for shoe in shoes.unfinished(step.tx, step.place.channel)
    ]


def add_words(step: Step, player: Player, text: str) -> int:
    """Set the player's words for the first shoe that has had no bet, and return that shoe's number."""
    step.books.admit(player)
    words = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    if not words:
        raise Refusal("There were no words to add.")
    bets = any(seat.bet for seat in step.table.seats)
    if bets and step.table.shoe.size:
        raise Refusal("A bet that is waiting may turn out to be the next shoe's first. Try once it is dealt.")
    shoe = shoes.unfinished(step.tx, step.place.channel)[1 if bets or step.table.shoe.size else 0]
    # One entry each, under a tag that does not name the player.
    entries = shoe.words | {commitment(shoe.secret + b"%d" % player.id)[:16]: words}
    if len(entries) > MOST_WRITERS:
        raise Refusal(f"Shoe {shoe.number} has words from {MOST_WRITERS} players, which is all it takes.")
    shoes.save_words(step.tx, shoe.id, entries)
    return shoe.number


def finished(books: Books, channel: int, offset: int, limit: int) -> list[Finished]:
    return [
        Finished(shoe.id, shoe.number, commitment(shoe.secret), shoe.retired_at)
        for shoe in shoes.finished(books.tx, channel, offset, limit)
    ]


def place_of(books: Books, shoe_id: int) -> Place:
    channel = _saved(books, shoe_id).channel
    table = tables.load(books.tx, channel)
    return Place(books.server, channel, table.parent if table else 0)


def reveal(books: Books, shoe_id: int) -> Revealed:
    saved = _saved(books, shoe_id)
    if not saved.retired_at:
        raise Refusal(
            f"Shoe {saved.number} is still in play, under the commitment `{commitment(saved.secret)}`. "
            "Its secret is revealed at the reshuffle, or after a day unused."
        )
    return Revealed(saved.number, _shoe(saved), history.rounds_of_shoe(books.tx, saved.id))


def _saved(books: Books, shoe_id: int) -> SavedShoe:
    saved = shoes.load(books.tx, books.server, shoe_id)
    if saved is None:
        raise Refusal("This server has no such shoe.")
    return saved


def _shoe(saved: SavedShoe) -> Shoe:
    return Shoe(saved.cards, saved.secret, saved.salt)
