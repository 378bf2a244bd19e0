"""Amounts as people type them: `250`, `1,000`, `2.5k`, `half`, `25%`.

A refusal never quotes what was typed, so nothing typed can come back as markdown or a mention.
"""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Literal

from bot.chips import CEILING, CHIP, chips
from bot.text.localizer import Localizer
from bot.text.markup import custom_emoji_name
from bot.text.messages import Message, joined, msg
from bot.text.refusal import Refusal

_SCALES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
_WORDS = ("min", "half", "all", "max")
_USUAL_BETS = (10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000)
_LONGEST = 100  # Discord's limit on an autocomplete choice, and far more than any amount needs.

_PUNCTUATION = {"٫": ".", "٬": ",", "٪": "%", "−": "-", "–": "-", "’": "'", "。": ".", "、": ","}
_NUMBER = re.compile(
    r"""(?P<whole>
            [0-9]*
          | [1-9][0-9]{0,2} (?P<mark>[,'\ ]) [0-9]{3} (?: (?P=mark) [0-9]{3} )*
          | [1-9][0-9]? (?: ,[0-9]{2} )+ ,[0-9]{3}  # lakhs and crores
        )
        (?: \. (?P<decimals>[0-9]+) )?""",
    re.VERBOSE,
)
_UNIT = re.compile(r"(?P<number>[0-9.,' ]*[0-9][0-9.,' ]*?) ?(?P<unit>[kmb%]?)")
# Discord sends a choice's label instead of its value when the command is edited or pasted.
_LABEL = re.compile(r"([0-9,.]+) \((?:min|half|all|max|[0-9.]+%)\)")


Noun = Literal["bet", "side bet", "gift"]


class TooFewChips(Refusal):
    """The amount would be allowed, but the balance does not cover it."""


def parse_amount(text: str, *, balance: int, lowest: int, highest: int, noun: Noun = "bet") -> int:
    """Read a bet or a gift of whole chips. Raises `TooFewChips`, or `Refusal` for any other cause."""
    limits = _limits(noun, lowest, highest)
    typed = _tidy(text)

    if typed == "min":
        amount = lowest
    elif typed in ("all", "max", "half") or typed.endswith("%"):
        share = _share(typed, limits)
        if balance < lowest:
            raise TooFewChips(joined(" ", _below_the_smallest(noun, balance), limits))
        amount = min(balance, highest) if share is None else int(balance * share)
        amount -= amount % CHIP
        if not lowest <= amount <= highest:
            cause = msg(
                "That comes to {amount:chips} of your {balance:chips}.", amount=amount, balance=balance
            )
            raise _refusal(cause, limits)
    else:
        number = _number(typed, limits, examples=msg("Try 250, 2.5k, half, 25% or all."))
        if number.denominator != 1 and noun != "gift":
            raise _refusal(msg("A bet is a whole number of {currency}."), limits)
        if number.denominator != 1:
            raise _refusal(msg("A gift is a whole number of {currency}."), limits)
        amount = int(number) * CHIP
    return check_amount(amount, balance=balance, lowest=lowest, highest=highest, noun=noun)


def means_all(text: str) -> bool:
    return _tidy(text) in ("all", "max")


def is_nothing(text: str) -> bool:
    return _tidy(text) in ("", "0")


def check_amount(amount: int, *, balance: int, lowest: int, highest: int, noun: Noun = "bet") -> int:
    """Return the amount, or refuse it as `parse_amount` does."""
    if amount < lowest:
        raise _refusal(msg("That is too little."), _limits(noun, lowest, highest))
    if amount > highest:
        raise _refusal(msg("That is too much."), _limits(noun, lowest, highest))
    if amount > balance:
        raise TooFewChips(_not_covered(noun, balance, amount))
    return amount


def parse_exact(text: str) -> int:
    """Read an admin's amount, from 0 to the ceiling and to the hundredth of a chip."""
    limits = msg("Amounts run from 0 to {highest:chips}.", highest=CEILING)
    amount = _number(_tidy(text), limits, examples=msg("Try 250, 1,007.5 or 2.5k.")) * CHIP
    if amount.denominator != 1:
        raise _refusal(msg("An amount has at most two decimals."), limits)
    if amount > CEILING:
        raise _refusal(msg("That is too much."), limits)
    return int(amount)


def suggest(
    text: str,
    *,
    balance: int,
    lowest: int,
    highest: int,
    localizer: Localizer | None = None,
    word_for: Callable[[str], str] = str,
) -> list[tuple[str, str]]:
    """Autocomplete's (label, value) pairs: what the text means, or some affordable bets if it is empty.

    A value is bare digits, which read the same in every language.
    """
    localizer = localizer or Localizer()
    figure = localizer.language.chips

    def choice(typed: str) -> tuple[int, str]:
        amount = parse_amount(typed, balance=balance, lowest=lowest, highest=highest)
        is_explained = typed in _WORDS or typed.endswith("%")
        return amount, f"{figure(amount)} ({word_for(typed.replace(' ', ''))})" if is_explained else figure(
            amount
        )

    typed = _tidy(text)
    candidates = [word for word in _WORDS if word.startswith(typed)] or [typed]
    if not typed:
        candidates.remove("all" if balance > highest else "max")
        usual = [bet * CHIP for bet in _USUAL_BETS] + [lowest * times for times in (2, 5, 10)]
        candidates += map(chips, usual)

    labels: dict[int, str] = {}
    for candidate in candidates:
        with suppress(Refusal):
            labels.setdefault(*choice(candidate))
    if not labels:
        try:
            choice(candidates[0])
        except Refusal as refusal:
            return [refused_choice(refusal, candidates[0], localizer)]
    return [
        (label if len(label) <= _LONGEST else figure(amount), str(amount // CHIP))
        for amount, label in sorted(labels.items())
    ]


def refused_choice(refusal: Refusal, typed: str, localizer: Localizer) -> tuple[str, str]:
    """Enter picks the first choice, so it must lead to this refusal and never to another bet."""
    reason = localizer.label(refusal.message)
    label = reason if len(reason) <= _LONGEST else reason[: _LONGEST - 1] + "…"
    return label, typed if len(typed) <= _LONGEST else "?"


def without_currency(text: str, currency: str) -> str:
    """Turn `100 coins` into `100` if the currency is coins, unless its name could be part of an amount."""
    if emoji := custom_emoji_name(currency):
        # Discord sends an emoji that was picked in full, and one that was typed into a form as `:name:`.
        return re.sub(rf"(?i)(?<=[\dkmb]) ?(?:{re.escape(currency)}|:{emoji}:)\s*$", "", text)
    name = currency.strip().lower()
    if not name or re.search(r"^[kmb]$|[\d.,%]", name):
        return text
    return re.sub(rf"(?i)(?<=[\dkmb]) ?{re.escape(name)}\s*$", "", text)


def plain_figures(text: str) -> str:
    """Put any script's digits, separators and spaces into ASCII, and drop a currency sign at either end."""
    plain = " ".join((text if text.isascii() else "".join(map(_plain_character, text))).split())
    if "$" in plain:
        plain = re.sub(r"^[A-Za-z]{1,2}(?=\$ ?\d)", "", plain)  # R$, US$
    if plain and unicodedata.category(plain[0]) == "Sc":
        return plain[1:].lstrip()
    if plain and unicodedata.category(plain[-1]) == "Sc":
        return plain[:-1].rstrip()
    return plain


def _refusal(cause: Message, limits: Message) -> Refusal:
    return Refusal(joined(" ", cause, limits))


def _limits(noun: Noun, lowest: int, highest: int) -> Message:
    if noun == "bet":
        return msg("Bets run from {lowest:chips} to {highest:chips}.", lowest=lowest, highest=highest)
    if noun == "side bet":
        return msg(
            "A side bet runs from {lowest:chips} to your bet of {highest:chips}.",
            lowest=lowest,
            highest=highest,
        )
    return msg("Gifts run from {lowest:chips} to {highest:chips}.", lowest=lowest, highest=highest)


def _below_the_smallest(noun: Noun, balance: int) -> Message:
    if noun == "bet":
        return msg("Your balance is {balance:chips}, less than the smallest bet.", balance=balance)
    return msg("Your balance is {balance:chips}, less than the smallest gift.", balance=balance)


def _not_covered(noun: Noun, balance: int, amount: int) -> Message:
    values = {"balance": balance, "amount": amount}
    if noun == "bet":
        return msg("Your balance is {balance:chips}, too little for a bet of {amount:chips}.", **values)
    return msg("Your balance is {balance:chips}, too little for a gift of {amount:chips}.", **values)


def _plain_character(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    if unicodedata.category(character) == "Cf":  # Invisible marks that come along with pasted text.
        return ""
    # Only full-width forms are folded: folding everything would read 10² as 102.
    if unicodedata.east_asian_width(character) == "F":
        return unicodedata.normalize("NFKC", character)
    return _PUNCTUATION.get(character, character)


def _tidy(text: str) -> str:
    typed = plain_figures(text).lower()
    if label := _LABEL.fullmatch(typed):
        return label[1]
    if typed in ("all in", "all-in", "allin"):
        return "all"
    return re.sub(r"(?<=[0-9kmb]) ?chips?$", "", typed)


def _share(typed: str, limits: Message) -> Fraction | None:
    """The part of the balance that is meant, or None for as much as is allowed."""
    if typed in ("all", "max"):
        return None
    if typed == "half":
        return Fraction(1, 2)
    percent = _number(typed, limits, examples=msg("Try 25%."), units="%")
    if not 0 < percent <= 100:
        raise _refusal(msg("A percentage is above 0 and at most 100."), limits)
    return percent / 100


def _number(typed: str, limits: Message, *, examples: Message, units: str = "kmb") -> Fraction:
    if re.match(r"-.?[0-9]", typed):
        raise _refusal(msg("An amount cannot be negative."), limits)
    if len(typed) > _LONGEST:
        raise _refusal(msg("That is too long to be an amount."), limits)
    parts = _UNIT.fullmatch(typed)
    if not parts or parts["unit"] not in units:
        cause = msg("That is not an amount.") if typed else msg("The amount is missing.")
        raise _refusal(joined(" ", cause, examples), limits)

    number = _NUMBER.fullmatch(parts["number"])
    # Much of the world writes a thousand as 1.000.
    if not number or re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", typed):
        raise _refusal(msg("That number is ambiguous. Write it like 1500, 1,500 or 1.5k."), limits)
    whole = re.sub(r"\D", "", number["whole"])
    return Fraction(f"{whole or 0}.{number['decimals'] or 0}") * _SCALES.get(parts["unit"], 1)
