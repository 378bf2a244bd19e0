"""The counts of a run, and what must be among them for it to have shown anything."""

from itertools import groupby

_ACTIONS = """bet, booking, bet again, withdraw, open the form, deal, leave, look,
    hit, stand, double, split, surrender, insure, decline,
    hint, add words, daily, bailout, gift, admin give, admin take, admin set, ban, unban, break,
    quit the server, delete data, settings, close table, lose channel, end season, stage import,
    confirm import, cancel import, create, join, back out, start, my table, contest bet, contest move"""

EXPECTED = {
    **{kind.strip(): ["ok"] for kind in _ACTIONS.split(",")},
    "bet": ["ok", "refused", "not saved", "failed but saved"],
    "hit": ["ok", "refused", "stale", "not saved"],
    "delete data": ["ok", "finished later"],
    "buy": ["ok", "refused"],
    "order": ["given", "refunded", "given up", "run out"],
    "tournament": ["tables over", "race over", "second stage", "play-off", "entrant erased"],
    "end season": ["ok", "wallets kept", "tournament goes on", "tournament refunded"],
    "offer": ["ok", "refused"],
    "old prompt": ["refused"],
    "clock": ["jumped"],
    "double tap": ["stale", "refused"],
    "late repeat": ["stale", "refused"],
    "commit": [
        "shared by several jobs",
        "failed in a job",
        "failed at the commit",
        "failed after the commit",
        "failed locked",
    ],
    "timeout": ["betting", "insurance", "play", "ping"],
    "restart": ["clean", "crash", "hand resumed"],
    "round": ["in order", "together", "solo", "extra", "one member at three tables", "paid past the ceiling"],
    "hand": ["blackjack", "win", "push", "lose", "bust", "surrender"],
    "side bet": ["pairs won", "pairs lost", "21+3 won", "21+3 lost"],
    "checked": ["audit", "leaderboard page", "retired shoe", "all tables end"],
}


def missing(counts):
    absent = [
        (kind, each) for kind, outcomes in EXPECTED.items() for each in outcomes if not counts[kind, each]
    ]
    cancelled = any(outcome == "cancelled" for _, outcome in +counts)
    return absent if cancelled else [*absent, ("any", "cancelled")]


def table_of(counts):
    return "\n".join(
        f"{kind:<16}" + ", ".join(f"{outcome} {count:,}" for (_, outcome), count in rows)
        for kind, rows in groupby(sorted((+counts).items()), lambda row: row[0][0])
    )
