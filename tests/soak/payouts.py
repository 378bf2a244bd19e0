"""What an ended tournament showed, against the rules and the ledger. The arithmetic is its own."""

import re
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from tests.databases import query
from tests.process.contests import calls_to_play

PODIUM = "## 🏆 The podium"
CHIP = 100
_MEDALS = "🥇🥈🥉"
_PLACE = re.compile(rf"^(?:([{_MEDALS}]) \*\*(\w+)\*\*|\*\*(\d+)\.\*\* (\w+))(.*)$", re.MULTILINE)


class Placed(NamedTuple):
    name: str
    place: int
    prize: int  # in hundredths
    played: bool


def places_on(message):
    places = []
    for medal, medallist, place, name, rest in _PLACE.findall(message.text):
        won = re.search(r"wins \*\*([\d,.]+)", rest)
        prize = int(Decimal(won[1].replace(",", "")) * CHIP) if won else 0
        places.append(
            Placed(
                medallist or name,
                _MEDALS.index(medal) + 1 if medal else int(place),
                prize,
                "placed no bet" not in rest,
            )
        )
    return places


async def final_places(event):
    """The event's message has the first seven, and a button for the rest."""
    places = places_on(event.message)
    if "Final standings" not in event.message.buttons:
        return places
    in_full = places_on((await event.entrants[0].click(event.message, "Final standings").settled()).shown)
    assert in_full[: len(places)] == places, f"the message has {places}, and the standings {in_full}"
    return in_full


def prizes_due(terms, places):
    """By the rules, for those who played and finished in these places. Those who are level share theirs."""
    pool = terms.buy_in * terms.entrants + terms.prize
    percents = (50, 30, 20) if terms.entrants >= 8 else (65, 35) if terms.entrants >= 5 else (100,)
    chips = [pool * percent // 100 for percent in percents[: len(places)]]
    chips[0] += pool - sum(chips)
    level = Counter(places)
    due = [sum(chips[place - 1 : place - 1 + level[place]]) * CHIP // level[place] for place in places]
    due[0] += pool * CHIP - sum(due)
    return due


def faults_of(event, places):
    """In what its channel showed. Each begins with its subject."""
    faults, calls = [], calls_to_play(event.versions)
    if sorted(each.name for each in places) != sorted(each.name for each in event.entrants):
        faults.append(f"entrants: the places are {places}")
    played = [each.place for each in places if each.played]
    due = prizes_due(event.terms, played) + [0] * (len(places) - len(played))
    if [each.prize for each in places] != due:
        faults.append(f"shares: the rules give {due}, and the message {places}")
    if (podiums := len({each.id for each in event.versions if each.text.startswith(PODIUM)})) != 1:
        faults.append(f"podium: posted {podiums} times")
    # A race's call is marked as made before it is sent, so a kill may lose it. Each table pings once.
    fewest, most = (0, 1) if event.terms.format == "race" else (1, 1 + (event.terms.entrants > 7))
    for member in event.members.values():
        if not (fewest <= calls[member.id] <= most if member in event.entrants else not calls[member.id]):
            faults.append(f"pings: {member.name} had {calls[member.id]}")
    return [f"{fault}, in tournament {event.number}: {event.terms}" for fault in faults]


def wallet_faults(database, results):
    """Given the places of every event. Apart from ordinary play, a wallet moves by nothing else."""
    due = {}
    for event, places in results.items():
        buy_in, prizes = event.terms.buy_in * CHIP, {each.name: each.prize for each in places}
        for member, presses in event.presses.items():
            amounts = [-buy_in if label == "Join" else buy_in for label in presses]
            amounts.append(prizes.get(member.name, 0))
            due.setdefault(member, []).extend((event.number, amount) for amount in amounts if amount)
    return [
        f"wallet: {member.name} was due {sorted(amounts)}, and the ledger has {moved}"
        for member, amounts in due.items()
        if (moved := _movements(database, member)) != sorted(amounts)
    ]


def _movements(database, member):
    """As (tournament, amount). The member's first entry is the one that opened the wallet."""
    sql = """SELECT -table_id, iif(target = 'wallet', amount, -amount) FROM ledger
             WHERE user = ? AND bankroll >= 0 AND 'wallet' IN (source, target)
             AND table_id NOT IN (SELECT id FROM tables WHERE bankroll >= 0) ORDER BY id"""
    return sorted(query(database, sql, member.id)[1:])
