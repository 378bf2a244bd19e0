"""The shuffle's recipe, its evenness, and `blackjack-dealer verify`."""

import hmac
import json
import random
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

import msgspec
import pytest
from typer.testing import CliRunner

from bot.cli.verify import app
from bot.engine import Rules
from bot.engine.cards import DECK
from bot.engine.play import deal, play
from bot.engine.proof import RULES_OF_FORMAT, write_record
from bot.engine.round import Move, Phase, Round
from bot.engine.shoe import Shoe, fair_shuffle
from tests.engine.test_rounds import play_shoe

MANUAL = (Path(__file__).parents[2] / "docs" / "fairness.md").read_text()


def verify(*arguments):
    result = CliRunner().invoke(app, [str(argument) for argument in arguments])
    assert result.exception is None or isinstance(result.exception, SystemExit)
    return result


def test_the_manuals_vector_is_what_the_command_prints():
    arguments, printed = re.search(r"verify (--secret .*)\n([^`]*)", MANUAL).groups()
    assert verify(*shlex.split(arguments)).output == printed


@pytest.mark.parametrize(("salt", "decks"), [("1", 1), ("42 señor: 🂡", 8)])
def test_the_manuals_checker_agrees_with_the_command(salt, decks):
    checker, secret = re.search(r"```python\n([^`]*)", MANUAL)[1], "ab" * 32
    command = [sys.executable, "-I", "-S", "-c", checker, secret, salt, str(decks)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert verify("--secret", secret, "--salt", salt, "--decks", decks).output == printed


def test_a_refill_follows_the_manual():
    def ordered(pack, label):
        keys = [hmac.digest(bytes(32), f"salt:{label}:{n}".encode(), "sha256") for n in range(len(pack))]
        return [card for _, card in sorted(zip(keys, pack, strict=True))]

    shoe = Shoe.shuffled(bytes(32), "salt", 1)
    expected = ordered(shoe.cards(0, 20), "refill0") + ordered(DECK, "refill1") + ordered(DECK, "refill2")
    assert [shoe.card(52 + index, round_start=20) for index in range(len(expected))] == expected


def unevenness(shuffle, shoes=4000):
    """How many standard deviations the chi-square of cards by position lies from what chance gives."""
    rng, seen = random.Random(21), Counter()
    for number in range(shoes):
        seen.update(enumerate(shuffle(rng.randbytes(32), str(number), 1)))
    expected, freedom = shoes / 52, 51 * 51
    chi_square = sum((seen[place, card] - expected) ** 2 for place in range(52) for card in DECK) / expected
    # Each card comes exactly once in a shoe, which widens the plain statistic by 52/51.
    return (chi_square * 51 / 52 - freedom) / (2 * freedom) ** 0.5


def swap_with_any(secret, salt, decks):
    """A well-known slip in the Fisher-Yates shuffle."""
    rng, cards = random.Random(secret), list(DECK * decks)
    for index in range(len(cards)):
        other = rng.randrange(len(cards))
        cards[index], cards[other] = cards[other], cards[index]
    return cards


def test_each_card_is_equally_likely_at_each_position_and_a_biased_shuffle_is_caught():
    assert abs(unevenness(fair_shuffle)) < 4
    assert unevenness(swap_with_any) > 4


@pytest.fixture
def record():
    rng = random.Random(3)
    shoe = Shoe.shuffled(rng.randbytes(32), "7 words", 2)
    return json.loads(write_record(shoe, enumerate(play_shoe(rng, Rules(decks=2), shoe), 5)))


def check(tmp_path, content):
    path = tmp_path / "shoe.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return verify(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_true_record_verifies(tmp_path, record, encoding):
    result = check(tmp_path, json.dumps(record).encode(encoding))
    assert result.exit_code == 0
    assert record["commitment"] in result.output


@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        ("secret", "00" * 32, "secret: its SHA-256"),
        ("secret", "xyz", "64 hex digits"),
        ("salt", "8", "shoe, card 1"),
        ("decks", 10**9, "$.decks"),
        ("rounds 1 dealer 1", "Xx", "round 6, dealer 2"),
        ("rounds 1 seats 0 hands 0 cards 1", "Xx", "round 6, seat 1, hand 1, card 2"),
        ("rounds 0 seats 0 net", 0.01, "round 5, seat 1, net"),
        ("rounds 0 seats 0 hands 0 net", 0.01, "round 5, seat 1, hand 1, net"),
        ("rounds 0 seats 0 bet", -1, "$.rounds[0].seats[0].bet"),
        ("rounds 0 moves 0 0", 9, "round 5, move 1"),
        ("rounds 0 moves", [], "round 5, moves"),
        ("rounds 0 rules decks", 1, "round 5, rules, decks"),
        ("rounds 0 rules max_hands", 9, "$.rounds[0].rules"),
        ("rounds 0 number", -1, "$.rounds[0].number"),
        ("rounds 1 number", 9, "round 9, number"),
    ],
)
def test_a_changed_record_fails_with_the_place_named(tmp_path, record, path, value, place):
    *steps, last = (int(step) if step.isdigit() else step for step in path.split())
    part = record
    for step in steps:
        part = part[step]
    part[last] = value

    result = check(tmp_path, record)

    assert result.exit_code == 1
    assert place in result.output


@pytest.mark.parametrize(
    ("field", "value", "place"),
    [
        ("line", "suited trips", "side_bet 1, line"),
        ("net", 0.5, "side_bet 1, net"),
        ("stake", 100, "side_bet 1, stake: it is more than the bet"),
        ("stake", 0, "side_bets[0].stake"),
        ("bet", "lucky ladies", "side_bets[0].bet"),
    ],
)
def test_a_changed_side_bet_fails(tmp_path, record, field, value, place):
    seat_with_side_bets(record)["side_bets"][0][field] = value
    result = check(tmp_path, record)
    assert result.exit_code == 1
    assert place in result.output


def test_a_side_bet_that_is_left_out_or_listed_twice_fails(tmp_path, record):
    seat = seat_with_side_bets(record)
    for side_bets in ([], seat["side_bets"] * 2):
        seat["side_bets"] = side_bets
        assert check(tmp_path, record).exit_code == 1


def seat_with_side_bets(record):
    return next(seat for round_ in record["rounds"] for seat in round_["seats"] if "side_bets" in seat)


@pytest.mark.parametrize(
    ("rules", "side_bets", "written_in"),
    [
        (Rules(), False, 1),
        (Rules(), True, 2),
        (Rules(charlie=5), False, 3),
        (Rules(resplit_aces=True), False, 2),
        (Rules(hit_split_aces=True), False, 2),
    ],
)
def test_a_record_has_the_oldest_format_that_can_hold_it(tmp_path, rules, side_bets, written_in):
    shoe = Shoe.shuffled(bytes(32), "salt", 6)
    data = write_record(shoe, enumerate(play_shoe(random.Random(1), rules, shoe, side_bets=side_bets), 1))
    assert json.loads(data)["format"] == written_in
    assert (b"charlie" in data, b"side_bets" in data) == (written_in > 1, side_bets)
    assert check(tmp_path, data).exit_code == 0


def test_every_rule_has_a_format_that_holds_it():
    assert set(RULES_OF_FORMAT[max(RULES_OF_FORMAT)]) == set(Rules.__struct_fields__)


def test_a_round_that_began_when_every_21_stood_ends_and_verifies_that_way(tmp_path):
    released = (Path(__file__).parents[1] / "data" / "shoe-format-2.json").read_bytes()
    stored = """[{"decks":1,"insurance":"off","charlie":5},false,0,5,"play",["6d","8s"],
        [[1000,[[["4c","Ad","Ac"],1000,false,false]],0,[]]],[[0,"hit",["4c","Ad"],1,true,false,null]]]"""
    shoe = Shoe.shuffled(bytes(32), "439", 1)

    old = play(msgspec.json.decode(stored, type=Round), shoe, 0, Move.HIT)  # to a soft 21 of four cards

    assert json.loads(write_record(shoe, [(1, old)])) == json.loads(released)
    assert check(tmp_path, released).exit_code == 0
    new = deal(old.rules, [1000], shoe, old.position)
    while new.phase is not Phase.OVER:
        new = play(new, shoe, 0, Move.STAND)
    mixed = write_record(shoe, [(1, old), (2, new)])
    assert (json.loads(mixed)["format"], check(tmp_path, mixed).exit_code) == (3, 0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n"format": ', "line 2"),
        (b"[]", "object"),
        (b"{}", "`format`"),
        (b'{"salt": "1", "salt": "2"}', "given twice"),
        (b"\xff\xff\xff", "decode"),
    ],
)
def test_a_malformed_file_is_explained(tmp_path, content, cause):
    result = check(tmp_path, content)
    assert result.exit_code == 1
    assert cause in result.output


def test_bad_arguments_are_explained(tmp_path):
    assert "all of --secret" in verify("--salt", "1").output
    assert "No such file" in verify(tmp_path / "none.json").output
