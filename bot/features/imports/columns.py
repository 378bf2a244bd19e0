"""Working out what a table's columns hold, from their names and the first rows."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple, Protocol

from bot.features.imports.export_code import CODE_COLUMN, is_code
from bot.features.imports.ids import is_long_id, unmarked
from bot.features.imports.numbers import find_convention, is_amount, is_blank, read_amount
from bot.features.imports.problems import Unreadable, quoted, refusal
from bot.text.messages import Message, msg

SAMPLE_ROWS = 200
LONGEST_HEADING = 60  # The rest of a column's name is not read.
MOST_PARTS = 5  # columns that one balance may be the sum of
_ID_COLUMNS_SEARCHED = 3  # columns searched to the end of the file for the importing server's id

# A row's cells by column. A JSON entry has only some of the columns, and the rest read as empty.
Cells = list[str] | defaultdict[int, str]

# Column names without case, spaces or punctuation. Each list is best first.
_SURE_IDS = ("userid", "discordid", "discorduserid", "memberid", "playerid")
_PEOPLE = ("user", "member", "player")
IDS = (*_SURE_IDS, "uid", "id", *_PEOPLE)
NAMES = (
    *("name", "displayname", "username", "nickname", "nick", "membername", "playername", "userusername"),
    *("tag", *_PEOPLE),
)
SERVERS = (
    *("guildid", "serverid", "discordguildid", "discordserverid", "idguild", "idserver", "guildsnowflake"),
    *("gid", "guild", "server", "discordguild", "discordserver", "guildname", "servername"),
)
_DISCORD_IDS = re.compile("(discord|snowflake)(user|member|account)?$")


class AmountKind(Enum):
    """What a column of amounts is, by its name."""

    TOTAL = auto()
    BALANCE = auto()  # Everything in some bots, and only the wallet in others.
    POCKET = auto()
    CURRENCY = auto()  # Such as `coins`, of which a bot may have several.
    BANK = auto()


def _any_of(*words: str) -> str:
    return f"({'|'.join(words)})"


OWNERS = ("user", "member", "player", "economy", "eco", "account", "profile", "data", "current")
_OWNER = f"{_any_of(*OWNERS)}?"
# The second line of each has the words of home-made bots in other languages.
_MONEY = _any_of(
    "balances?|bal|chips?|cash|money|coins?|amount|credits?|points|funds|gold|currency",
    "saldo|dinheiro|dinero|moedas|monedas|argent|solde|geld|münzen|bakiye|баланс|деньги|монеты",
)
_POCKET = _any_of(
    "cash|wallet|purse|pocket|hand",
    "carteira|cartera|billetera|efectivo|portefeuille|bargeld|cüzdan|кошел[её]к|наличные|財布|所持金",
)
_BANK = _any_of(
    "bank|banked|savings|vault|safe|stash|deposit|deposited",
    "banco|banque|banca|banka|cofre|ahorros|poupan[çc]a|[ée]pargne|tresor|банк|銀行|預金",
)
_HOLDS = {
    AmountKind.BALANCE: re.compile(f"{_OWNER}balance"),
    AmountKind.TOTAL: re.compile(f"{_OWNER}{_MONEY}?(total|networth){_MONEY}?(balance)?"),
    AmountKind.POCKET: re.compile(f"{_OWNER}{_MONEY}?(in|on)?{_POCKET}{_MONEY}?"),
    AmountKind.BANK: re.compile(f"{_OWNER}{_MONEY}?(in)?{_BANK}{_MONEY}?"),
    AmountKind.CURRENCY: re.compile(f"{_OWNER}{_MONEY}(amount|balance)?"),
}
_NOT_MONEY = re.compile(
    "xp|level|lvl|rank|position|daily|weekly|last|time|date|cooldown|streak|(?<!ac)count|messages|wins|won"
    "|loss|lost|games|played|earned|spent|wagered|limit|max|space|capacity|discriminator|version|^rep"
    "|^id$|^v$"
)
_EARLIEST_TIME = 1_400_000_000  # A larger number is more likely a Unix time than a bank.


class Columns(NamedTuple):
    header: list[str]  # blanks, if the file has none
    user: int
    name: int | None
    server: int | None
    numeric: list[int]  # the columns that an admin may choose as the balance
    balance: tuple[int, ...]  # the columns that add up to the balance; empty if the admin must choose
    parts: tuple[int, ...] = ()  # if the balance is a total, the columns that it should be the sum of

    staked: int | None = None  # in an export: what was on tables, beside `balance`
    code: int | None = None  # in an export
    is_export: bool = False  # of any release, and even if columns have been deleted

    def label(self, column: int) -> Message:
        if self.header[column].strip():
            return quoted(self.header[column])
        return msg("column {number}", number=column + 1)


class FileTable(Protocol):
    """A CSV or JSON file, as rows and columns."""

    columns: Columns
    sample: Sequence[Cells]
    delimiter: str
    is_sparse: bool  # Its columns come from separate lists, so a row need not have a balance.
    notes: list[Message]  # for the preview, about what was skipped
    warnings: list[Message]  # for the preview, about what the file lacks
    footnote: Message | None  # for a refusal that names rows

    def rows(self) -> Iterator[tuple[int, Cells]]:
        """Each row with its number."""

    def check(self, row: int, cells: Cells, amounts: Sequence[int]) -> None:
        """Raise `Unreadable` if the row's cells may have slipped out of their columns."""

    def is_text(self, cell: str) -> bool:
        """Whether the file's format says that the cell is text, not a number."""


def column_key(name: str) -> str:
    """Normalise a column's name, so that `User ID`, `user_id` and `UserId (text)` are equal."""
    return _key(name[:LONGEST_HEADING])


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    return re.sub(r"\([^()]*\)|[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


@lru_cache(maxsize=4096)
def holds(key: str) -> AmountKind | None:
    return next((kind for kind, pattern in _HOLDS.items() if pattern.fullmatch(key)), None)


def may_be_money(key: str) -> bool:
    """Whether an unknown name could be a bot's own word for its currency or its bank."""
    return bool(key) and not holds(key) and not _NOT_MONEY.search(key)


def is_header(cells: list[str]) -> bool:
    """Whether the row names both an id and a balance, or a key and a value."""
    keys = [column_key(cell) for cell in cells]
    return (any(key in IDS for key in keys) and any(map(holds, keys))) or bool(key_and_value(cells))


def key_and_value(header: list[str]) -> tuple[int, int] | None:
    """The key's column and the value's, if this is the header of a key-value store."""
    named = {column_key(name): at for at, name in enumerate(header) if name.strip()}
    keys = [named[name] for name in ("id", "key") if name in named]
    values = [named[name] for name in ("json", "value", "data") if name in named]
    is_ordinary = any(holds(name) or name in SERVERS or name in _SURE_IDS for name in named)
    return (keys[0], values[0]) if keys and values and not is_ordinary else None


def find_columns(header: list[str], sample: Sequence[Cells], here: int, header_row: int) -> Columns:
    """`here` is the id of the server that is importing."""
    keys = [column_key(name) for name in header]
    filled = [[cells[at] for cells in sample if not is_blank(cells[at])] for at in range(len(header))]
    server = _server_column(keys, filled, here)
    user = _user_column(keys, sample, server)
    if user is None:
        user, server = _unnamed_ids(filled, server)
    elif keys.count(keys[user]) > 1:
        twice = quoted(header[user])
        raise refusal(msg("Row {row}: two columns are named {name}. Rename one.", row=header_row, name=twice))

    code = _code_column(keys, filled)
    others = [at for at in range(len(header)) if at not in (user, server, code)]
    name = next((at for key in NAMES for at in others if keys[at] == key), None)
    numeric = [at for at in others if at != name and _has_amounts(filled[at], named=bool(holds(keys[at])))]
    if any(header):
        balance, parts = _named_balance({at: holds(keys[at]) for at in others}, numeric, sample)
    else:
        words = [at for at in others if filled[at] and at not in numeric]
        balance, parts = _unnamed_balance(user, numeric, words, filled), ()
        words = [at for at in words if at not in balance and not is_long_id(filled[at][0])]
        # With several text columns, a name cannot be told from a date or a note.
        name = words[0] if len(words) == 1 and _mostly_words(filled[words[0]]) else None

    staked = None
    has_marked_ids = {"userid", "name"} <= set(keys) and all(cell.startswith("'") for cell in filled[user])
    if code is not None or "staked" in keys:
        # Columns that an admin has added to an export are not part of the balance.
        if keys.count("balance") == 1:
            balance, parts = (keys.index("balance"),), ()
            staked = next((at for at in numeric if keys[at] == "staked"), None)
    elif len(balance) == 1 and not parts and _may_have_a_bank(keys, balance[0], numeric, sample):
        balance = ()
    is_export = "balance" in keys and (code is not None or "staked" in keys or has_marked_ids)
    offered = sorted({*numeric, *balance})
    return Columns(header, user, name, server, offered, balance, parts, staked, code, is_export)


def _code_column(keys: list[str], filled: list[list[str]]) -> int | None:
    with_codes = (at for at, cells in enumerate(filled) if any(map(is_code, cells)))
    named = (at for at, key in enumerate(keys) if key == column_key(CODE_COLUMN))
    return next(with_codes, next(named, None))


def _may_have_a_bank(keys: list[str], balance: int, numeric: list[int], sample: Sequence[Cells]) -> bool:
    """Whether a column with an unknown name holds more than somebody's balance, as a bank would."""
    if holds(keys[balance]) in (None, AmountKind.TOTAL):
        return False
    unknown = [at for at in numeric if may_be_money(keys[at])]
    return any(
        _size(cells[balance]) < _size(cells[at]) < _EARLIEST_TIME for cells in sample for at in unknown
    )


def _size(cell: str) -> float:
    """The cell's rough value, since the file's decimal mark is not known yet."""
    return float(re.sub(r"[.,]\d\d?$|\D", "", cell) or 0)


def _server_column(keys: list[str], filled: list[list[str]], here: int) -> int | None:
    with_this_id = (at for at, cells in enumerate(filled) if any(_is_id(cell, here) for cell in cells))
    named = (keys.index(key) for key in SERVERS if key in keys)
    return next(named, next(with_this_id, None))


def late_server_column(table: FileTable, rows: Iterator[tuple[int, Cells]], here: int) -> int | None:
    """Find a column of ids, under any name, that has this server's id only below the sample rows."""
    others = (at for at in range(len(table.columns.header)) if at != table.columns.user)
    of_ids = [at for at in others if _mostly_ids([cells[at] for cells in table.sample])]
    if not of_ids:
        return None
    return next(
        (at for _, cells in rows for at in of_ids[:_ID_COLUMNS_SEARCHED] if _is_id(cells[at], here)), None
    )


def _is_id(cell: str, wanted: int) -> bool:
    return is_long_id(cell) and unmarked(cell)[0] == str(wanted)


def _user_column(keys: list[str], sample: Sequence[Cells], server: int | None) -> int | None:
    ids = [keys.index(key) for key in IDS if key in keys and keys.index(key) != server]
    if not ids or not sample:
        return ids[0] if ids else None
    # A database's own `id` may only count rows, with Discord's ids beside it under `user` or `discord`.
    first = sample[0]
    likely = [at for at in ids if keys[at] in _SURE_IDS or is_long_id(first[at])]
    if not likely and first[ids[0]].strip().isdecimal():
        likely = [at for at, key in enumerate(keys) if _DISCORD_IDS.match(key) and is_long_id(first[at])]
    return (likely or ids)[0]


def _unnamed_ids(filled: list[list[str]], server: int | None) -> tuple[int, int | None]:
    """Guess the columns of member ids and server ids, when no header names the members'."""
    present = [at for at, cells in enumerate(filled) if cells and at != server]
    with_an_id = [at for at in present if any(map(is_long_id, filled[at]))]
    ids = [at for at in with_an_id if _mostly_ids(filled[at])] or with_an_id[:1] or present[:1]
    if len(ids) == 2 and server is None:
        # A server's id comes up again and again, and a member's hardly ever.
        fewer, more = sorted(ids, key=lambda at: len(set(filled[at])))
        if len(present) > 2 and len(set(filled[fewer])) * 2 <= len(set(filled[more])):
            return more, fewer
    if len(ids) == 1 or len(present) == 2:
        return ids[0], server
    raise refusal(
        msg(
            "Nothing says which column holds the members' ids. "
            "Add a header row that names it `user_id`, and any column of servers `guild_id`."
        )
    )


def _mostly_ids(cells: list[str]) -> bool:
    return sum(map(is_long_id, cells)) * 2 > len(cells)


def _has_amounts(cells: list[str], *, named: bool) -> bool:
    if named:
        # A bank of `9k` counts as an amount, so that it is refused and not skipped.
        return not cells or any(is_amount(cell) or cell.strip()[:1].isdecimal() for cell in cells)
    return bool(cells) and not _mostly_ids(cells) and sum(map(is_amount, cells)) * 2 >= len(cells)


def _mostly_words(cells: list[str]) -> bool:
    return not all(re.match(r"\s*\d+[-/.:]\d", cell) for cell in cells)


def _unnamed_balance(
    user: int, numeric: list[int], words: list[int], filled: list[list[str]]
) -> tuple[int, ...]:
    amounts = [at for at in numeric if not (at < user and _counts_rows(filled[at]))]
    # With no column of numbers, reading the next one gives a refusal that names the cells at fault.
    amounts = amounts or [at for at in words if at > user][-1:] or [min(user + 1, len(filled) - 1)]
    return (amounts[0],) if len(amounts) == 1 and amounts[0] != user else ()


def _counts_rows(cells: list[str]) -> bool:
    numbers = [cell.strip() for cell in cells]
    return any(numbers == [str(first + step) for step in range(len(cells))] for first in (0, 1))


def _named_balance(
    kinds: dict[int, AmountKind | None], numeric: list[int], sample: Sequence[Cells]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The columns to add up and, if that is one total, the parts that it stands for."""
    named = [at for at, kind in kinds.items() if kind]
    # Beside a column of numbers, `currency` or `bank` may hold the name of one.
    named = [at for at in named if at in numeric or kinds[at] is AmountKind.BALANCE] or named[:1]
    totals, balances, pockets, currencies, banks = (
        [at for at in named if kinds[at] is kind] for kind in AmountKind
    )
    in_hand = balances or pockets or currencies

    if totals and currencies and not (balances or pockets or banks):
        return (), ()  # Beside `coins` alone, `total_coins` may be all that a member ever earned.
    if totals and (banks or not balances):
        parts = (*(pockets or in_hand), *banks) if len(pockets or in_hand) == 1 and banks else ()
        return (tuple(totals), parts[:MOST_PARTS]) if len(totals) == 1 else ((), ())
    if len(in_hand) > 1 or len(banks) >= MOST_PARTS:
        return (), ()
    if balances and banks:
        for pocket in pockets + currencies:
            if _add_up((pocket, *banks), balances[0], sample):
                return tuple(balances), (pocket, *banks)
        if pockets:
            return (), ()
    return (*in_hand, *banks), ()


def _add_up(parts: tuple[int, ...], total: int, sample: Sequence[Cells]) -> bool:
    convention = find_convention(((0, cells[at]) for cells in sample for at in (*parts, total)), ",")
    try:
        return all(
            sum(read_amount(cells[at], 0, convention) for at in parts if not is_blank(cells[at]))
            == read_amount(cells[total], 0, convention)
            for cells in sample
        )
    except (Unreadable, ArithmeticError):
        return False
