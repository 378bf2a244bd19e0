"""A table's shoes: each is committed to, salted and shuffled at its first deal, and later retired.

A table always has the next shoe's secret ready, so a commitment is older than any bet that salts it.
"""

from typing import NamedTuple

from bot.bank.books import DAY_SECONDS, Books
from bot.dealer.step import Step, TableRef
from bot.dealer.table import ShoeTag
from bot.engine.cards import DECK
from bot.engine.shoe import Shoe, commitment
from bot.place import Player
from bot.store.queries import shoes
from bot.store.queries.shoes import SavedShoe
from bot.text.refusal import Refusal

MOST_WRITERS = 100


class CommittedShoe(NamedTuple):
    """An unfinished shoe, without its secret."""

    number: int
    commitment: str
    salt: str
    words: str


def current_tag(books: Books, ref: TableRef) -> ShoeTag:
    """The tag of the table's current shoe before its first deal. Creates this shoe and the next if needed."""
    for _ in range(2 - len(shoes.unfinished(books.tx, ref.id))):
        shoes.add(books.tx, books.server, ref.id, ref.kind.new_shoe_secret(books, ref))
    shoe = shoes.unfinished(books.tx, ref.id)[0]
    return ShoeTag(shoe.id, shoe.number, commitment(shoe.secret), books.now, spoiled=bool(shoe.spoiled))


def retire_if_due(step: Step) -> None:
    """Call only between rounds. A shoe that has not been dealt from keeps its commitment."""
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
            if seat.bet:
                seat.remember_bet()
            step.return_bet(seat)


def retire_if_dealt_from(step: Step) -> None:
    if _this_and_next(step)[0].salt:
        _retire(step)


def in_use(step: Step) -> Shoe:
    if step.shoe is None:
        saved = _this_and_next(step)[0]
        step.shoe = Shoe(saved.cards, saved.secret, saved.salt)
    return step.shoe


def for_deal(step: Step, first_bet_id: int) -> Shoe:
    tag = step.table.shoe
    if not tag.size:
        saved = _this_and_next(step)[0]
        salt = " ".join([str(first_bet_id), *saved.words.values()])
        step.shoe = Shoe.shuffled(saved.secret, salt, step.table.rules.decks, step.shuffle)
        shoes.save_order(step.tx, saved.id, salt, step.shoe.order)
        tag.size, tag.shuffled_at = step.shoe.size, step.books.now
    return in_use(step)


def secret_of(step: Step, shoe_id: int) -> bytes:
    saved = shoes.load(step.tx, step.place.server, shoe_id)
    assert saved is not None
    return saved.secret


def committed_shoes(step: Step) -> list[CommittedShoe]:
    return [
        CommittedShoe(shoe.number, commitment(shoe.secret), shoe.salt, " ".join(shoe.words.values()))
        for shoe in _this_and_next(step)
    ]


def add_words(step: Step, player: Player, text: str) -> int:
    """Set the player's words for the first shoe that has had no bet, and return that shoe's number."""
    step.books.admit(player)
    words = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    if not words:
        raise Refusal("There were no words to add.")
    table = step.table
    if table.has_bets and table.shoe.size:
        raise Refusal("A bet that is waiting may turn out to be the next shoe's first. Try once it is dealt.")
    this, following = _this_and_next(step)
    shoe = following if table.has_bets or table.shoe.size else this
    # One entry for each player, under a key that does not identify them.
    entries = shoe.words | {commitment(shoe.secret + b"%d" % player.id)[:16]: words}
    if len(entries) > MOST_WRITERS:
        raise Refusal(
            "Shoe {number} has words from {most} players, which is all it takes.",
            number=shoe.number,
            most=MOST_WRITERS,
        )
    shoes.save_words(step.tx, shoe.id, entries)
    return shoe.number


def _this_and_next(step: Step) -> list[SavedShoe]:
    return shoes.unfinished(step.tx, step.ref.id)


def _retire(step: Step) -> None:
    shoes.retire(step.tx, step.table.shoe.id, step.books.now)
    step.shoe = None
    step.table.shoe = current_tag(step.books, step.ref)
