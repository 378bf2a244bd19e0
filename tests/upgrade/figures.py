"""Whether today's answer has the figures of the first release's, however it is worded or laid out.

The patterns here pick figures out of the first release's sentences, which will never change. Today's text
is only cut into words and numbers, and is free to say more.
"""

import csv
import json
import re
from collections import Counter
from decimal import Decimal
from itertools import combinations

from bot.bank.terms import SECTIONS
from bot.text.descriptions import described
from bot.text.localizer import english

NUMBER = r"[-+]?\d[\d,]*(?:\.\d+)?"
CARDS = r"(?:\[[2-9TJQKA][cdhs]\] ?)+"
MOVE = r"Hit|Stand|Double|Split|Surrender"
TYPED = r"Won the quiz|twice|Spam|Alt account|Asked for it|Wrong member|for the next one|after the upgrade"

# For each kind of page, the figures that must be somewhere on it.
ANYWHERE = {
    "table": (
        rf"bets? ({NUMBER})",
        rf"(?:Wins|Loses|Bust|Surrendered|Insurance of) [-+]?({NUMBER})",
    ),
    "history": (rf"bet ({NUMBER})",),
    "round": (rf"Round (\d+): ({NUMBER})", rf"(?:bet|better, by|afterwards:) ({NUMBER})"),
    "stats": (
        rf"(\d+) rounds? · net ({NUMBER})",
        rf"(?:Wagered|Wins|pushes|losses|Blackjacks|biggest win|best|worst|was worth|Luck) ({NUMBER})",
        r"\((\d+) of (\d+)\)",
    ),
    # The first release gave a hint's values for a full shoe, and today's are for the cards not yet seen.
    "hint": (rf"- ({MOVE}): ", rf"bet of ({NUMBER})"),
    "practice": (rf"({MOVE}): ({NUMBER})",),
    "fair": (r"`(\w{64})`", r"Shoe (\d+)", TYPED),
    "shoe": (r"`(\w{64})`", r"Salt: (\d+)", "✅"),
    "house": (rf"(?:placed|wagered|result:|imports\):) ({NUMBER})",),
    "ledger": (TYPED,),
    "log": (NUMBER, TYPED),
    "receipt": (rf"(?:daily is|hands you|you have|That is) ({NUMBER})",),
    "banned": ("banned",),
}
# And those that must share a line, as a rank does with its name and score.
ROWS = {
    "board": rf"^(\d+)\. (\w+) · ({NUMBER})",
    "history": rf"^Round (\d+).* · ({NUMBER})$",
    "ledger": rf"^({NUMBER}) · ",
}
WITH_CARDS = ("table", "round", "hint", "practice")
WITH_TIMES = ("history", "round", "ledger", "resting", "claimed")
BANNED = "Lou"


def words(text):
    """Numbers lose their commas and plus signs."""
    text = text.lower().replace("−", "-")
    found = re.findall(rf"(?<!\w){NUMBER}(?!\w)|\w+|✅", text)
    return [word.replace(",", "").removeprefix("+") for word in found]


def matches(pattern, text):
    """The words of each match's groups. A zero is left out, since a page may say "push" or nothing."""
    for match in re.finditer(pattern, text, re.MULTILINE):
        yield [word for word in words(" ".join(match.groups() or [match[0]])) if word != "0"]


def differences(page, old, new):
    """What is missing from the new answer, as a list of phrases."""
    if old.get("form") != new.get("form"):
        return ["a form" if old.get("form") else "a message"]
    missing = ["a private answer"] if old.get("private") and not new.get("private") else []
    if page == "balance":
        missing += _balance(old["text"], new["text"])
    if page == "settings":
        missing += _settings(old["text"], new["text"])
    if page in WITH_CARDS:
        missing += _cards(old["text"], new["text"])
    if page in WITH_TIMES:
        missing += _times(old["text"], new["text"])
    if page in ROWS:
        missing += _rows(matches(ROWS[page], _above_the_banned(old["text"])), new["text"].splitlines())
    if "file" in old:
        missing += _FILES[page](old["file"], new["file"]) if "file" in new else ["a file"]
    shown = set(words(new["text"]))
    if page == "table":
        shown |= {word.removeprefix("-") for word in shown}
    for pattern in ANYWHERE.get(page, ()):
        missing += [word for match in matches(pattern, old["text"]) for word in match if word not in shown]
    return missing


def _above_the_banned(text):
    """The first release ranked a banned member, so the ranks from there down may differ."""
    return text.partition(f" {BANNED} · ")[0]


def _balance(old, new):
    """Chips on a table may be counted in or named apart, so some of the amounts must add up to the whole."""
    whole, shown = sum(_amounts(old)), _amounts(new)
    sums = {sum(some) for count in (1, 2, 3) for some in combinations(shown, count)}
    return [] if whole in sums else [f"{whole} in all"]


def _settings(old, new):
    """The first release listed every value. Today's page names only those that were changed or pinned."""
    now = {
        name: english(description.shown(getattr(section.kind(), name)))
        for section in SECTIONS.values()
        for name, description in described(section.kind).items()
    } | dict(re.findall(r"`(\w+)` (.+) · default", new))
    then = re.findall(r"^`(\w+)` (.+?)(?: 📌)?$", old, re.MULTILINE)
    return [f"{name} {value}" for name, value in then if not set(words(value)) <= set(words(now[name]))]


def _amounts(text):
    return [Decimal(word) for word in words(text) if re.fullmatch(NUMBER, word)]


def _cards(old, new):
    """Every hand is whole, and no other card shows."""
    old_hands, new_hands = (
        [hand.replace(" ", "") for hand in re.findall(CARDS, text)] for text in (old, new)
    )
    missing = [hand for hand in old_hands if hand not in new_hands]
    return missing + [f"the absence of {hand}" for hand in new_hands if hand not in old_hands]


def _times(old, new):
    """To the minute, since SimCord's clock also moves whenever the bot sleeps."""
    old_times, new_times = ([int(time) for time in re.findall(r"<t:(\d+)", text)] for text in (old, new))
    return [f"<t:{time}>" for time in old_times if all(abs(time - shown) > 60 for shown in new_times)]


def _rows(rows, lines):
    unused, missing = [Counter(words(line)) for line in lines], []
    for row in rows:
        line = next((line for line in unused if Counter(row) <= line), None)
        if line is None:
            missing.append(" ".join(row))
        else:
            unused.remove(line)
    return missing


def _export(old, new):
    def balances(text):
        rows = csv.DictReader(text.removeprefix("\ufeff").splitlines())
        return {(row["user_id"].removeprefix("'"), row["balance"], row["staked"]) for row in rows}

    return [str(row) for row in balances(old) ^ balances(new)]


def _json(old, new):
    return list(_lost(json.loads(old), json.loads(new), "file"))


def _lost(old, new, path):
    """The places at which `new` lacks what `old` has. It may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            yield from _lost(old[key], new.get(key), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _lost(*pair, f"{path}[{index}]")
    elif old != new:
        yield f"{path} = {old!r:.80}"


def _my_data(old, new):
    """The other parts mirror the store's columns, which are internal."""

    def record(text):
        data = json.loads(text)
        entries = [(entry["at"], entry["kind"], entry["amount"]) for entry in data["ledger"]]
        return {"rounds": data["rounds"], "ledger": entries}

    return list(_lost(record(old), record(new), "file"))


_FILES = {"export": _export, "shoe": _json, "my data": _my_data}
