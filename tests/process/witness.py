"""What players were shown, read from the messages' text, and checked against the database file."""

import re
from collections import Counter, defaultdict
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from bot.dealer.lifecycle import decode
from tests.databases import query
from tests.loopback.limits import flatten
from tests.loopback.wire import BUTTON

_SUITS = dict(zip("♠♥♦♣", "shdc", strict=True))
_CARD = re.compile(r"<:card_(\w\w):|(10|[2-9JQKA])([♠♥♦♣])")
_HAND = re.compile(r"(?:-# )?(👉 )?\*\*(?!New)(\w+)\*\*")
_NET = re.compile(r"\s([-+][\d,.]+)")  # at a crowded table: each hand's, and the insurance's
_BALANCE = re.compile(r"(\w+)\xa0([\d,.]+)")
_SITTING = re.compile(r"-# ([\d,.]+) chips?( · |$)")  # under a lone player's cards
_STATED_NET = re.compile(r"Net \*\*(\S+)\*\*")
_LOSS = re.compile(r"Loses ([\d,.]+)")
_OWN = ("wallet", "stake")  # A balance counts the chips on a waiting bet.


class Picture(NamedTuple):
    """One version of a table's message."""

    table: int
    revision: float
    round: int
    turn: str
    cards: dict  # by name, the dealer's too, over all of a player's hands
    results: dict  # by name: (net, balance), in hundredths
    waiting_for: list
    deadline: int


def picture(message, you="You"):
    """None for a message that is not a table with buttons. `you` is the name of a solo table's player."""
    ids = [part["custom_id"].split(":") for part in flatten(message.components) if part["type"] == BUTTON]
    if not (ids := [parts for parts in ids if parts[0] == "table"]):
        return None
    _, table, *_, number, turn = max(ids, key=len)
    cards, results, name = {}, {}, None
    waiting_for, nets = [], Counter()
    deadline = max(map(int, re.findall(r"<t:(\d+)", message.text)), default=0)
    headline, *lines = message.text.splitlines()
    is_revealing = headline.endswith("…")
    for line in lines:
        if hand := _HAND.match(line):
            name = you if hand[2] == "You" else hand[2]
            nets[name] += sum(map(_hundredths, _NET.findall(line))) - sum(
                map(_hundredths, _LOSS.findall(line))
            )
        if "👉" in line and name not in waiting_for:
            waiting_for.append(name)
        if stated := _STATED_NET.search(line):
            nets[name] = _hundredths(stated[1])
        elif sitting := _SITTING.match(line):
            results[name] = sum(map(_hundredths, _NET.findall(headline))), _hundredths(sitting[1])
        elif line.startswith("-# Balances") and not is_revealing:
            results = {name: (nets[name], _hundredths(balance)) for name, balance in _BALANCE.findall(line)}
        elif "Waiting for" in line:
            waiting_for = re.findall(r"\*\*([a-z]\w*)\*\*", line)
        for emoji, rank, suit in _CARD.findall(line):
            cards.setdefault(name, []).append(emoji or rank.replace("10", "T") + _SUITS[suit])
    revision = message.components[0]["id"] - 100
    if is_revealing:  # It comes just before the result, which has the same revision.
        revision -= 1 / len(cards["Dealer"])
    return Picture(int(table), revision, int(number), turn, cards, results, waiting_for, deadline)


def _hundredths(figure):
    return int(Decimal(figure.replace(",", "")) * 100)


def saved_tables(database):
    rows = query(database, "SELECT id, revision, state FROM tables")
    return {table: replace(decode(state), revision=revision) for table, revision, state in rows}


def cards_on_show(table):
    """The cards that a saved table's picture should have."""
    if table.round is None:
        return {}
    boxes = zip([player.name for player in table.players], table.round.boxes, strict=True)
    cards = {name: [card for hand in box.hands for card in hand.cards] for name, box in boxes}
    return cards | {"Dealer": list(table.round.dealer[: 1 if table.playing else None])}


def tables_in(channel):
    return [message for message in channel.messages.values() if picture(message)]


class Ledger:
    """Each settlement's net result and the balance after it, added up from the ledger's rows alone."""

    def __init__(self, database):
        self._database = database
        self._read_to = 0
        self._balances = Counter()
        self._settlements = defaultdict(list)  # by user
        self._matched = Counter()
        self.results = {}  # by (table, round, name)

    def catch_up(self):
        columns = "id, user, kind, source, target, amount"
        # A tournament's own chips are in a bankroll below zero, and are no part of a balance.
        sql = f"SELECT {columns} FROM ledger WHERE id > ? AND bankroll >= 0 ORDER BY id"
        rows = query(self._database, sql, self._read_to)
        for self._read_to, user, kind, source, target, amount in rows:
            self._balances[user] += amount * ((target in _OWN) - (source in _OWN))
            if kind == "settle":
                self._settlements[user].append((-amount, self._balances[user]))
            elif kind == "payout":
                self._settlements[user][-1] = (self._settlements[user][-1][0] + amount, self._balances[user])
        for user in {row[1] for row in rows}:
            self._match(user)
        return self

    def _match(self, user):
        """The ledger does not name rounds, but a player's nth settlement is their nth recorded round."""
        rounds = query(
            self._database,
            """SELECT shoes.table_id, rounds.number, name FROM members JOIN plays USING (server, user)
               JOIN rounds ON rounds.id = round JOIN shoes ON shoes.id = shoe
               WHERE user = ? AND plays.number > ? ORDER BY plays.number""",
            user,
            self._matched[user],
        )
        settlements = self._settlements.pop(user, [])
        assert len(rounds) == len(settlements), f"{user} played {rounds} and was settled {settlements}"
        self._matched[user] += len(rounds)
        for key, settlement in zip(rounds, settlements, strict=True):
            assert key not in self.results, f"{key} was settled twice"
            self.results[key] = settlement

    def confirm(self, results):
        for key, shown in results.items():
            assert self.results.get(key) == shown, (
                f"{key} showed {shown}; the ledger has {self.results.get(key)}"
            )


class Witness:
    """Remembers what every channel showed, and objects when a later picture takes any of it back."""

    def __init__(self):
        self.results = {}  # by (table, round, name)
        self.newest = Counter()  # revision, by table
        self._rounds = {}  # by (table, round): its newest picture with cards

    def read(self, channel):
        """Take the versions that have appeared since the last time, and return their results."""
        versions, channel.history = channel.history, []
        return self.take(filter(None, map(picture, versions)))

    def take(self, pictures):
        results = {}
        for shown in pictures:
            self.newest[shown.table] = max(self.newest[shown.table], shown.revision)
            if shown.cards:
                self._compare((shown.table, shown.round), shown)
            for name, result in shown.results.items():
                key = (shown.table, shown.round, name)
                results[key] = result
                assert self.results.setdefault(key, result) == result, f"{key} showed two results"
        return results

    def _compare(self, key, shown):
        earlier, later = sorted((self._rounds.get(key, shown), shown), key=lambda each: each.revision)
        self._rounds[key] = later
        for name, cards in earlier.cards.items():
            taken_back = Counter(cards) - Counter(later.cards.get(name, ()))
            assert not taken_back, f"{key}: {name} was shown {cards}, and then {later.cards.get(name)}"
