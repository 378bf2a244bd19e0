"""A figure has one meaning on every page: a member's chips, their result from play, and their accuracy."""

import re

import pytest

from bot.features.records import boards
from bot.text.localizer import english
from tests.club import buttons, options, parts, refused, said
from tests.features.records.test_standings import BLACKJACK, LOSE, WIN, board, play, ranking

STAND_ON_11 = "6s 9d 5h 8c "  # against the dealer's 17


def chart(answer):
    """What the chart of `/stats` shows, from its alt text."""
    (gallery,) = (part for part in parts(answer.response) if part["type"] == 12)
    return gallery["items"][0]["description"]


async def test_the_chart_tells_play_from_other_income_and_has_the_present_balance(club_with):
    async with club_with(LOSE * 2) as club:
        await play(club, club.ana, 50)
        await club.slash(club.ana, "daily")
        await play(club, club.ana, 50)
        await club.slash(club.ben, "give", member=club.ana, amount="30")
        await club.admin("take", member=club.ana, amount="7", reason="fine")

        stats = await club.slash(club.ana, "stats")

        assert "over 2 rounds: -100. Peak 0, low -100. The balance is now 1,123." in chart(stats)
        for fact in ("1,123 chips", "net -100", "Not from play: +1,223"):
            assert fact in await club.stats(club.ana)


async def test_the_peak_and_the_low_are_exact_when_the_chart_skips_their_rounds(club_with, monkeypatch):
    monkeypatch.setattr("bot.features.records.stats.CHART_POINTS", 2)  # rounds 0, 3 and 6
    async with club_with(WIN + LOSE + LOSE + LOSE + WIN + WIN) as club:
        await play(club, club.ana, 90, 80, 20, 60, 50, 10)
        assert "6 rounds: -10. Peak +90, low -70." in chart(await club.slash(club.ana, "stats"))


async def test_chips_on_a_waiting_bet_count_on_every_page(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        await club.bet(club.ana, 200)
        await club.press(club.ana, "Stand")
        history = (await club.slash(club.ana, "history")).response
        await club.ana.select(history, options(history))

        assert "1,100" in club.text
        assert "Balance afterwards: 1,100" in said(history)
        assert ranking(await board(club)) == [("1", "Ana", "1,100")]
        stats = await club.slash(club.ana, "stats")
        assert "now 1,100" in chart(stats)
        for page in (
            stats,
            await club.slash(club.ana, "balance"),
            await club.admin("ledger", member=club.ana),
        ):
            assert "900 chips, and 200 more on the table (1,100 in all)" in said(page)
        assert b"Ana,900,200" in await club.download(await club.admin("export"))
        assert "1,100 chips, and 200 more" in said(await club.slash(club.ana, "daily"))
        assert "200 more on the table" in refused(
            await club.admin("take", member=club.ana, amount="2k", reason="x")
        )
        changed = await club.admin("set", member=club.ana, amount="50", reason="x")
        assert "50 chips, and 200 more on the table (250 in all)" in said(changed)
        assert "200 more on the table" in refused(
            await club.slash(club.ana, "give", member=club.ben, amount="60")
        )


@pytest.mark.parametrize(
    ("right", "decisions", "shown"),
    [(42, 51, "82.4%"), (1, 16, "6.3%"), (0, 50, "0.0%"), (9999, 10_000, "99.9%"), (50, 50, "100.0%")],
)
def test_accuracy_is_rounded_to_a_tenth_and_only_a_faultless_record_is_100(right, decisions, shown):
    assert english(boards.accuracy(10_000 * right // decisions)) == shown


async def test_accuracy_is_the_same_in_stats_and_on_the_board(club_with, monkeypatch):
    monkeypatch.setattr("bot.features.records.boards.FEWEST_DECISIONS", 3)
    async with club_with(WIN + STAND_ON_11 + WIN) as club:
        await play(club, club.ana, 10, 10, 10)
        assert "Accuracy 66.7% (2 of 3)" in said(await club.slash(club.ana, "stats"))
        assert ranking(await board(club, by="skill")) == [("1", "Ana", "66.7%")]


async def test_stats_leads_to_the_mistakes_and_timeouts_that_make_up_its_cost(club_with):
    async with club_with(STAND_ON_11 + WIN + STAND_ON_11) as club:
        await play(club, club.ana, 10, 10)
        await club.deal(bet=100)
        await club.wait(301)
        summary = (await club.slash(club.ana, "stats")).response
        stats = (await club.ana.click(summary, label="Details")).response

        page = (await club.ana.click(stats, label="My costliest mistakes")).response

        marks = re.findall(r"(timed out|1 mistake), costing ([\d.]+)", said(page))
        assert [mark for mark, _ in marks] == ["timed out", "1 mistake"]
        total = float(re.search(r"took ([\d.]+) off", said(stats))[1])
        assert sum(float(cost) for _, cost in marks) == pytest.approx(total)
        assert f"timed out, costing {marks[0][1]}" in said(await club.slash(club.ana, "history"))
        await club.ana.select(page, options(page)[:1])
        assert f"costing {marks[0][1]}" in said(page)
        assert buttons((await club.ben.click(summary, label="Details")).response) == []
        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")
        assert "No rounds" in refused(await club.ana.click(summary, label="Details"))


async def test_an_admin_gets_from_a_complaint_to_the_cards_in_two_taps(club_with):
    async with club_with(WIN + LOSE + BLACKJACK) as club:
        await play(club, club.ana, 100, 40, 10)
        ledger = (await club.admin("ledger", member=club.ana)).response
        assert re.findall(r"wallet ([\d,]+)", said(ledger)) == [
            "1,075",
            "1,050",
            "1,060",
            "1,100",
            "900",
            "1,000",
        ]
        assert "Round 2 · ❌ Loses 40\n-# 18 against 20" in said(ledger)

        await club.boss.select(ledger, [options(ledger)[1]])

        for fact in ("Round 2: -40", "Dealer [Td][Tc] 20", "[Ts][8h] 18 · bet 40", "Their decisions"):
            assert fact in said(ledger)
        assert buttons(ledger) == ["Back", "Check this shoe"]
        assert said(await club.admin("ledger", member=club.ana, round=2)) == said(ledger)
        assert "no round 4" in refused(await club.admin("ledger", member=club.ana, round=4))
        await club.boss.click(ledger, label="Back")
        club.env.backend.get_guild(club.guild.id).members[club.boss.id].role_ids.clear()
        assert "Manage Server" in refused(await club.boss.select(ledger, options(ledger)[:1]))


async def test_the_log_has_the_wallet_before_and_after_each_change(club_with):
    async with club_with() as club:
        for command, amount in (("set", "2k"), ("give", "5"), ("take", "all")):
            await club.admin(command, member=club.ana, amount=amount, reason="why")

        log = said(await club.admin("log"))

        assert re.findall(r"from \S+ to \S+", log) == [
            "from 2,005 to 0",
            "from 2,000 to 2,005",
            "from 1,000 to 2,000",
        ]
        assert "nothing in the wallet" in refused(
            await club.admin("take", member=club.ana, amount="all", reason="x")
        )


async def test_one_of_anything_is_singular(club_with):
    async with club_with(BLACKJACK) as club:
        await club.grant(club.ben, 1)
        await play(club, club.ana, 2)
        stats = await club.slash(club.ana, "stats")
        assert "1 round ·" in said(stats) and "over 1 round:" in chart(stats)
        assert "with 1 hand." in said(await board(club, by="hands_won"))
        assert "with 1 blackjack." in said(await board(club, by="blackjacks"))
        assert "1 player placed 1 bet " in said(await club.admin("house"))
        assert "You have 1 chip." in said(await club.slash(club.ben, "balance"))


async def test_fair_says_how_to_get_verify(club_with):
    async with club_with() as club:
        assert "`pip install .`" in said(await club.slash(club.ana, "fair"))


async def test_history_says_who_bust(club_with):
    async with club_with("Ts 9d 6h 8c Kd  Ts 9d 8h 7c Qd") as club:
        await club.deal()
        await club.press(club.ana, "Hit", "Same bet", "Stand")
        history = (await club.slash(club.ana, "history")).response
        assert "18 against 26 (bust)" in said(history) and "26 (bust) against 17" in said(history)
        assert "[Qd] 26 (bust)" in said(await club.ana.select(history, options(history)[:1]))


async def test_the_ledger_puts_a_line_between_its_rounds(club_with):
    async with club_with(WIN + LOSE) as club:
        await play(club, club.ana, 100, 40)
        await club.slash(club.ana, "daily")
        ledger = (await club.admin("ledger", member=club.ana)).response

        page = "\n".join("---" if part["type"] == 14 else part.get("content", "") for part in parts(ledger))

        assert [re.findall(r"\*\*(Round \d|[-+][\d,]+)\*\*", block) for block in page.split("---")[1:]] == [
            ["+200"],
            ["Round 2", "-40"],
            ["Round 1", "+200", "-100"],
            ["+1,000"],
        ]
