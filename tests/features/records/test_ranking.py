"""Who is on a board and under what name, and what is fixed when a season ends."""

import pytest

from tests.bank.test_admin import import_file
from tests.club import refused, said
from tests.features.privacy.helpers import choose, tables_naming
from tests.features.records.test_figures import STAND_ON_11
from tests.features.records.test_standings import DAY, LOSE, WIN, board, play, ranking

ISOLATED = "\N{FIRST STRONG ISOLATE}{}\N{POP DIRECTIONAL ISOLATE}"


async def end_season(club):
    await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")


async def delete_data(club, who):
    await choose(club, who, "Delete my data", "Yes, delete it")


async def import_balances(club, balances):
    rows = "".join(f"{member.id},{balance}\n" for member, balance in balances)
    preview = await import_file(club, f"id,balance\n{rows}")
    await club.boss.click(preview.response, label="Confirm import")


async def names_on(club, **choices):
    return [name for _, name, _ in ranking(await board(club, club.boss, **choices))]


async def test_finished_standings_outlast_leaving_bans_and_deletions(club_with):
    async with club_with(WIN * 3) as club:
        for player, bet in zip(club.players, (300, 200, 100), strict=False):
            await play(club, player, bet)
        await end_season(club)

        async def finals():
            return [said(await board(club, club.boss, season=1, by=by)) for by in ("chips", "profit")]

        before = await finals()
        assert "1. Ana · 1,300 🥇" in before[0] and "1. Ana · +300 🥇" in before[1]
        club.guild.remove_member(club.ana)
        await club.admin("ban", member=club.cho)
        await club.wait(301)
        assert await finals() == before

        await delete_data(club, club.ben)

        assert await finals() == [page.replace("Ben", "A player") for page in before]


async def test_a_banned_member_is_on_no_board_until_the_unban(club_with):
    async with club_with(WIN * 2) as club:
        await play(club, club.ben, 10)
        await club.deal(bet=500)
        await club.admin("ban", member=club.ana)
        await club.press(club.ana, "Stand")
        boards = ({}, {"by": "profit"}, {"by": "biggest_win", "period": "week"})
        for choices in boards:
            assert await names_on(club, **choices) == ["Ben"]
        assert "Ana, you are not ranked" in said(await board(club))

        await club.admin("unban", member=club.ana)

        for choices in boards:
            assert await names_on(club, **choices) == ["Ana", "Ben"]


async def test_an_unban_does_not_reopen_a_finished_season(club_with):
    async with club_with() as club:
        await club.grant(club.ana, 9000)
        await club.grant(club.ben, 5)
        await club.admin("ban", member=club.ana)
        await end_season(club)
        await club.admin("unban", member=club.ana)
        assert await names_on(club, season=1) == ["Ben"]


@pytest.mark.parametrize("final", [False, True])
async def test_an_imported_bot_account_is_not_ranked(club_with, final):
    async with club_with() as club:
        await import_balances(club, [(club.member("robot", bot=True), 9000), (club.ben, 5)])
        if final:
            await end_season(club)
        assert ranking(await board(club, season=1)) == [("1", "Ben", "5")]


async def test_deleting_cannot_wipe_a_loss_off_the_profit_board(club_with, database):
    async with club_with(LOSE + WIN * 4) as club:
        await play(club, club.ana, 1000)
        await play(club, club.ben, 10)
        warning = said(await choose(club, club.ana, "Delete my data"))
        assert "a note for any ranking or tournament under way" in warning
        for _ in range(2):  # The second time, there is no loss on record.
            await delete_data(club, club.ana)
            await club.grant(club.ana, 100)
            await play(club, club.ana, 100)
            for period in ("week", "month", "season"):
                assert await names_on(club, by="profit", period=period) == ["Ben"]
        assert "not ranked here until this period ends" in said(await board(club, by="profit"))
        assert await names_on(club) == ["Ben", "Ana"]

        await club.wait(7 * DAY)
        await play(club, club.ana, 100)

        assert await names_on(club, by="profit", period="week") == ["Ana"]
        assert await names_on(club, by="profit") == ["Ben"]
        assert "sitting_out" in tables_naming(database, club.ana.id)
        await end_season(club)
        assert await names_on(club, by="profit", season=1) == ["Ben"]
        assert "sitting_out" not in tables_naming(database, club.ana.id)


async def test_deleting_cannot_wipe_a_mistake_but_a_clean_record_starts_afresh(club_with, monkeypatch):
    monkeypatch.setattr("bot.features.records.boards.FEWEST_DECISIONS", 1)
    async with club_with(STAND_ON_11 + WIN * 3) as club:
        for player in (club.ana, club.ben):
            await play(club, player, 10)
        for player in (club.ana, club.ben):
            await delete_data(club, player)
            await club.grant(player, 10)
            await play(club, player, 10)
        assert await names_on(club, by="skill") == await names_on(club, by="profit") == ["Ben"]


@pytest.mark.parametrize("name", ["ليلى", "דוד 7", "Ana ليلى"])
async def test_a_right_to_left_name_cannot_turn_the_figures_beside_it(club_with, name):
    async with club_with(LOSE) as club:
        layla = club.member("layla", global_name=name)
        await play(club, layla, 250)
        for page in (
            await board(club, layla, by="profit"),
            await club.slash(layla, "stats"),
            await club.slash(layla, "give", member=club.ben, amount="5"),
            await club.slash(club.ben, "balance", member=layla),
            await club.admin("give", member=layla, amount="5", reason="why"),
            await club.admin("ban", member=layla),
        ):
            assert said(page).count(ISOLATED.format(name)) == said(page).count(name) > 0


@pytest.mark.parametrize("blank", ["\u3164", "\u2800\u2800", "\u200b\u0301"], ids=ascii)
async def test_a_blank_nickname_gives_way_to_the_username(club_with, blank):
    async with club_with() as club:
        ghost = club.member("ghost", global_name=blank)
        assert "ghost gave 5" in said(await club.slash(ghost, "give", member=club.ben, amount="5"))
        assert await names_on(club) == ["Ben", "ghost"]


@pytest.mark.parametrize("copy", ["Ana", "ANA", "Ana\u3164", "Ａna"], ids=ascii)
async def test_members_who_share_a_name_can_be_told_apart(club_with, copy):
    async with club_with() as club:
        double = club.member("double", global_name=copy)
        await club.grant(club.ben, 1)
        for page in (await club.slash(double, "give", member=club.ana, amount="5"), await board(club)):
            assert f"Ana ({club.ana.mention})" in said(page) and f"{copy} ({double.mention})" in said(page)
        assert "3. Ben · 1" in said(page)


async def test_after_an_import_every_row_has_a_name_and_the_callers_too(club_with):
    async with club_with() as club:
        await import_balances(club, [(club.ana, 9), (club.ben, 5)])
        assert ranking(await board(club)) == [("1", "Ana", "9"), ("2", "Ben", "5")]


async def test_a_second_prompt_says_that_the_season_has_ended_whichever_button_is_pressed(club_with):
    async with club_with() as club:
        confirmed, cancelled = [(await club.admin("end-season")).response for _ in range(2)]
        await end_season(club)

        refusal = refused(await club.boss.click(confirmed, label="Yes, end the season"))
        await club.boss.click(cancelled, label="Cancel")

        for answer in (refusal, said(cancelled)):
            assert "Season 1 has ended already" in answer and "This is season 2." in answer
