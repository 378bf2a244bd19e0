"""Reading each page as a member would, and comparing its figures with the model's."""

import csv
import re
from types import SimpleNamespace

import pytest

from tests.club import buttons, options, parts, raw_text, said
from tests.days import model
from tests.process.witness import picture

LEDGER_PAGES, LEDGER_LINES, HISTORY_LINES = 2, 10, 8


def figures(pattern, text):
    """Each match's numbers. A `#` in the pattern stands for one."""
    matches = re.finditer(pattern.replace("#", r"([-+]?\d[\d,]*(?:\.\d+)?)"), text)
    return [tuple(float(number.replace(",", "")) for number in match.groups()) for match in matches]


def table_results(club):
    """(net, balance) for each seat of a finished round. Nothing else here reads the table's text."""
    table = club.table
    shown = picture(
        SimpleNamespace(components=[each.to_dict() for each in table.components], text=raw_text(table))
    )
    return [(net / 100, balance / 100) for net, balance in shown.results.values()]


def _require_holding(page, member):
    if member.staked:
        shown = figures(r"# chips?, and # more on the table \(# in all\)", said(page))
        assert shown == [(member.wallet, member.staked, member.chips)], said(page)
    else:
        assert figures(r"# chips?\b(?!,)", said(page))[0] == (member.chips,), said(page)


async def check_member(club, who, member, season):
    _require_holding(await club.slash(club.boss, "balance", member=who), member)
    stats = await club.slash(club.boss, "stats", member=who)
    _require_holding(stats, member)
    history = (await club.slash(who, "history")).response
    this_season = model.within(member.rounds, season)
    if this_season:
        details = said(await club.boss.click(stats.response, label="Details"))
        _check_stats(stats, details, member, this_season)
    else:
        assert "No rounds" in said(stats), said(stats)
    if 0 < len(this_season) <= HISTORY_LINES:
        costs = [cost for (cost,) in figures("costing #", said(history).split(" of season")[0])]
        due = [(pytest.approx(sum(costs)),)] if costs else []
        assert figures("took # off", details) == due, f"{details}\n{said(history)}"
    await _check_history(who, history, member.rounds[::-1][:HISTORY_LINES])
    await _check_ledger(club, who, member)


def _check_stats(stats, details, member, rounds):
    (gallery,) = (part for part in parts(stats.response) if part["type"] == 12)
    text = f"{details}\n{gallery['items'][0]['description']}"
    running, scores = model.running_results(rounds), model.scores(rounds)
    hands = [result for each in rounds for result in each.results]
    due = {
        "# rounds? · net #": (len(rounds), running[-1]),
        "Wagered #": (sum(each.wagered for each in rounds),),
        "Wins # · pushes # · losses #": (
            scores["hands_won"],
            hands.count(0),
            sum(each < 0 for each in hands),
        ),
        "Blackjacks # · biggest win #": (scores["blackjacks"], scores["biggest_win"]),
        "best #": (scores["streak"],),
        "Not from play: #": (member.chips - running[-1],),
        "over # rounds?: #": (len(rounds), running[-1]),
        "Peak #, low #. The balance is now #": (max(running), min(running), member.chips),
    }
    right, decisions = model.right_and_decisions(rounds)
    if decisions:
        due[r"Accuracy #% \(# of #\)"] = model.percent(10_000 * right // decisions), right, decisions
    for pattern, numbers in due.items():
        assert figures(pattern, text) == [numbers], f"{pattern} should be {numbers} in\n{text}"


async def _check_history(who, page, newest):
    entries = said(page).split("\nRound ")[1:]
    shown = [
        (*figures("^#.* · #\n", entry)[0], "mistake" in entry, "timed out" in entry) for entry in entries
    ]
    due = [(each.number, each.net, each.hand.mistakes > 0, each.hand.times_out) for each in newest]
    assert shown == due, f"{due} is due in\n{said(page)}"
    if newest:
        await who.select(page, options(page)[:1])
        assert figures("Balance afterwards: #", said(page)) == [(newest[0].balance,)], said(page)


async def _check_ledger(club, who, member):
    page = (await club.admin("ledger", member=who)).response
    _require_holding(page, member)
    text = said(page)
    for _ in range(LEDGER_PAGES - 1):
        if "Older" in buttons(page):
            await club.boss.click(page, label="Older")
            text += f"\n{said(page)}"
    shown = []
    for entry in re.split("\n(?!-# )", text):  # Small print belongs to the line above it.
        shown += [("round", *numbers) for numbers in figures("🃏 Round #", entry)]
        shown += [("move", *numbers) for numbers in figures("^# · .*\n.* wallet #", entry)]
    due = member.ledger[::-1]
    if "Older" in buttons(page):
        assert sum(kind == "move" for kind, *_ in shown) == LEDGER_PAGES * LEDGER_LINES
        due = due[: len(shown)]
    assert shown == due, f"The ledger has {shown}, and not {due}."


async def check_board(club, due, **choices):
    text = said((await club.slash(club.boss, "leaderboard", **choices)).response)
    rows = re.findall(r"^(\d+)\. (.+) · (.+)", text, re.MULTILINE)
    shown = [(int(rank), name, figures("#", score)[0][0]) for rank, name, score in rows]
    assert sorted(shown) == sorted(due), f"{sorted(due)} is due in\n{text}"
    assert shown == sorted(shown, key=lambda row: row[0]), text


async def check_export(club, members):
    sheet = (await club.download(await club.admin("export"))).decode("utf-8-sig")
    rows = csv.DictReader(sheet.splitlines())
    shown = {row["name"]: (float(row["balance"]), float(row["staked"])) for row in rows}
    due = {member.name: (member.wallet, member.staked) for member in members if member.listed}
    assert shown == due, f"{due} is due in\n{sheet}"
