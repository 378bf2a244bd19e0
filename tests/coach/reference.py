"""The reference figures in tests/data. `python -m tests.coach.reference` checks every row of them."""

import csv
import sys
from pathlib import Path

from bot.coach import expected_values, house_edge
from bot.coach.side_odds import side_bet_edge
from bot.engine import Rules
from bot.engine.side_bets import SideBet

TOLERANCES = {
    "stand, hit, double": 1e-8,
    "Charlie": 1e-8,
    "side bets": 1e-9,
    "split": 5e-4,
    "house edge": 3e-5,
}


def rows(name):
    with (Path(__file__).parent.parent / "data" / f"{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def rules_of(row):
    return Rules(
        decks=int(row["decks"]),
        hit_soft_17=row["h17"] == "1",
        double={"0": "any", "9": "9-11", "10": "10-11"}[row["double"]],
        double_after_split=row["das"] == "1",
        split="value",
        max_hands=int(row["max_hands"]),
        surrender=row["surrender"] == "1",
        blackjack_pays={"1.5": "3:2", "1.2": "6:5"}[row["payout"]],
    )


def hand_errors(row):
    """The errors for a row of hand_ev.csv or depleted.csv. A split is set against `cdp`."""
    hand = [int(card) for name, card in row.items() if name.startswith("card") and card]
    unseen = [int(row[f"n{value}"]) for value in range(1, 11)] if "n1" in row else None
    values = expected_values(rules_of(row), hand, int(row["upcard"]), unseen)
    wanted = {move: float(row[f"ev_{move}"]) for move in ("stand", "hit", "double") if row[f"ev_{move}"]}
    assert values.keys() - {"split", "surrender"} == wanted.keys(), row
    errors = {"stand, hit, double": max(abs(values[move] - value) for move, value in wanted.items())}
    if row.get("ev_split_cdp"):
        splits = [float(row["ev_split_cdz"]), float(row["ev_split_cdp"])]
        if max(splits) > max(wanted.values()):
            errors["split"] = abs(values["split"] - splits[1])
    return errors


def edge_errors(row):
    edge = house_edge(rules_of(row))
    return {"house edge": max(abs(edge + float(row[column])) for column in ("return_cdz", "return_cdp"))}


def charlie_errors(row):
    rules = Rules(
        decks=int(row["decks"]), hit_soft_17=row["h17"] == "1", double="any", charlie=int(row["charlie"])
    )
    values = expected_values(rules, [int(card) for card in row["hand"].split()], int(row["upcard"]))
    wanted = {move: float(row[f"ev_{move}"]) for move in ("stand", "hit", "double") if row[f"ev_{move}"]}
    assert values.keys() - {"split"} == wanted.keys(), row
    return {"Charlie": max(abs(values[move] - value) for move, value in wanted.items())}


def side_bet_errors(row):
    returns = {SideBet.PAIRS: row["return_pairs"], SideBet.PLUS_THREE: row["return_21_plus_3"]}
    edges = {bet: side_bet_edge(bet, int(row["decks"])) for bet in SideBet}
    return {"side bets": max(abs(edges[bet] + float(returns[bet])) for bet in SideBet)}


def main():
    found = [*map(hand_errors, rows("hand_ev") + rows("depleted")), *map(edge_errors, rows("house_edge"))]
    found += [*map(charlie_errors, rows("charlie")), *map(side_bet_errors, rows("side_bets"))]
    passed = True
    for name, tolerance in TOLERANCES.items():
        errors = [each[name] for each in found if name in each]
        print(f"{name}: {len(errors):,} rows, largest error {max(errors):.1e}, allowed {tolerance:.0e}")
        passed &= max(errors) <= tolerance
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
