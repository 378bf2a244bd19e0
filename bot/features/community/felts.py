"""The shop's felts. One shows on its owner's solo table, outlasts seasons, and changes no odds."""

from typing import NamedTuple

from bot.bank.books import Books
from bot.bank.terms import Economy
from bot.features.community.shop import charge
from bot.place import Player
from bot.store.queries import felts
from bot.text.messages import Message, msg_in
from bot.text.refusal import Refusal


class ShopFelt(NamedTuple):
    key: str  # It is stored, so it never changes.
    number: int  # Likewise: the ledger has it.
    emoji: str
    name: Message
    dailies: int  # its price


# The daily and the challenge together bring about three and a half dailies a day.
FELTS = {
    each.key: each
    for each in (
        ShopFelt("ocean", 1, "🌊", msg_in("a felt", "Ocean felt"), 10),
        ShopFelt("wine", 2, "🍷", msg_in("a felt", "Wine felt"), 20),
        ShopFelt("desert", 3, "🏜️", msg_in("a felt", "Desert felt"), 35),
        ShopFelt("violet", 4, "🔮", msg_in("a felt", "Violet felt"), 60),
        ShopFelt("midnight", 5, "🌙", msg_in("a felt", "Midnight felt"), 100),
        ShopFelt("gold", 6, "👑", msg_in("a felt", "Gold felt"), 180),
    )
}
BY_NUMBER = {each.number: each for each in FELTS.values()}


class FeltsView(NamedTuple):
    """The felts as one member sees them, by key."""

    prices: dict[str, int]
    owned: dict[str, bool]  # whether each is in use
    wallet: int


def view_for(books: Books, user: int) -> FeltsView:
    daily = books.terms.economy.daily or Economy().daily  # They are not free where the daily is off.
    prices = {key: felt.dailies * daily for key, felt in FELTS.items()}
    return FeltsView(prices, felts.owned(books.tx, books.server, user), books.balance(user))


def buy(books: Books, buyer: Player, key: str, seen_price: int, request: int) -> None:
    """Buy a felt and use it. A second tap finds it owned, and pays nothing."""
    books.admit(buyer)
    view = view_for(books, buyer.id)
    if key not in view.owned:
        price = view.prices[key]
        if price != seen_price:
            raise Refusal("The terms have changed, so nothing was bought. `/shop` shows the new ones.")
        charge(books, f"felt:{request}", "felt", buyer.id, price, FELTS[key].number)
        felts.add(books.tx, books.server, buyer.id, key)
    use(books, buyer.id, key)


def use(books: Books, user: int, key: str) -> None:
    """Any key but that of a felt which the member owns gives them the house's own."""
    felts.use(books.tx, books.server, user, key)
