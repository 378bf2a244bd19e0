"""Shoes that have been retired, whose secrets anybody may now see."""

from typing import NamedTuple

from bot.bank.books import Books
from bot.dealer.step import TableRef
from bot.engine.proof import ProofError, verify_record, write_record
from bot.engine.round import Round
from bot.engine.shoe import Shoe, commitment
from bot.store.queries import history, shoes
from bot.store.queries.shoes import SavedShoe
from bot.text.refusal import Refusal


class Finished(NamedTuple):
    id: int
    number: int
    commitment: str
    retired_at: int


class Revealed(NamedTuple):
    number: int
    shoe: Shoe
    rounds: list[tuple[int, Round]]


def finished(books: Books, table_id: int, offset: int, limit: int) -> list[Finished]:
    return [
        Finished(shoe.id, shoe.number, commitment(shoe.secret), shoe.retired_at)
        for shoe in shoes.finished(books.tx, table_id, offset, limit)
    ]


def table_of(books: Books, shoe_id: int) -> int:
    return _saved(books, shoe_id).table_id


def reveal(books: Books, shoe_id: int, table: TableRef | None) -> Revealed:
    saved = _saved(books, shoe_id)
    if table and not table.kind.reveals_shoes(books, table):
        raise Refusal("This table's shoes cannot be checked yet.")
    if not saved.retired_at:
        raise Refusal(
            "Shoe {number} is still in play, under the commitment `{commitment:raw}`. "
            "Its secret is revealed at the reshuffle, or after a day unused.",
            number=saved.number,
            commitment=commitment(saved.secret),
        )
    shoe = Shoe(saved.cards, saved.secret, saved.salt)
    return Revealed(saved.number, shoe, history.rounds_of_shoe(books.tx, saved.id))


def _saved(books: Books, shoe_id: int) -> SavedShoe:
    saved = shoes.load(books.tx, books.server, shoe_id)
    if saved is None:
        raise Refusal("This server has no such shoe.")
    return saved


def prove(revealed: Revealed) -> tuple[bytes, str | None]:
    """The shoe's record, and what is wrong with it, if anything. For a worker."""
    record = write_record(revealed.shoe, revealed.rounds)
    try:
        verify_record(record)
    except ProofError as fault:
        return record, str(fault)
    return record, None
