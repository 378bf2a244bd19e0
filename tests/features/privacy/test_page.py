"""`/privacy`."""

import json
import re

import pytest

from tests.club import refused, said
from tests.features.privacy.helpers import choose, tables_naming

DAY = 24 * 60 * 60
WIN = "Ts 9d Kh 8c " * 2


async def test_the_hosts_policy_and_contact_are_shown(club_with):
    async with club_with(privacy_url="https://example.org/a_b", contact="host@example.org") as club:
        menu = said(await club.slash(club.ana, "privacy"))
    assert "Privacy policy: <https://example.org/a_b>" in menu
    assert "Contact the bot's host: host@example.org" in menu


async def test_the_download_has_the_members_own_data(club_with):
    async with club_with("Ts 9s 9d Kh 9h 8c") as club:
        await club.deal(club.ana, club.ben)
        await club.press(club.ana, "Stand")
        await club.press(club.ben, "Stand")

        answer = await choose(club, club.ana, "Download my data")

        assert answer.response.ephemeral
        raw = await club.download(answer)
        data = json.loads(raw)
        assert data["wallets"] == [{"season": 1, "balance": 110_000}]
        assert data["rounds"][0]["hands"] == [{"cards": ["Ts", "Kh"], "bet": 10_000}]
        assert [entry["kind"] for entry in data["ledger"]] == ["start", "bet", "settle", "payout"]
        assert str(club.ben.id).encode() not in raw


async def test_deleting_leaves_a_minimal_record_that_resets_nothing(club_with, database):
    async with club_with(WIN) as club:
        zoe = club.member("Zoe Quux")
        await club.slash(zoe, "daily")
        await club.slash(zoe, "give", member=club.ben, amount="5")
        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")
        await club.admin("give", member=zoe, amount="5", reason="for Zoe Quux")
        confirmation = (await choose(club, zoe, "Delete my data")).response
        await club.deal(zoe)
        assert "on a table" in refused(await zoe.click(confirmation, label="Yes, delete it"))
        await club.press(zoe, "Stand")
        await club.admin("ban", member=zoe)

        assert "Your user id stays" in said(await zoe.click(confirmation, label="Yes, delete it"))

        assert not tables_naming(database, "Zoe")
        assert tables_naming(database, zoe.id) == {
            "members",
            "wallets",
            "changes",
        }
        assert f"ban · {zoe.mention}" in said(await club.admin("log"))
        assert "Zoe" not in said(await club.slash(club.ben, "leaderboard", season=1))
        assert await club.balance(zoe) == 0
        assert "banned" in refused(await club.bet(zoe))
        await club.admin("unban", member=zoe)
        assert "already" in refused(await club.slash(zoe, "daily"))


async def test_cancelling_deletes_nothing(club_with):
    async with club_with() as club:
        await club.slash(club.ana, "daily")
        await choose(club, club.ana, "Delete my data", "Cancel")
        assert await club.balance(club.ana) == 1200


@pytest.mark.parametrize(("label", "days"), [("A day", 1), ("A week", 7), ("A month", 30)])
async def test_nothing_ends_a_break_early(club_with, label, days):
    async with club_with() as club:
        await choose(club, club.ana, label, "Yes, start my break")
        await choose(club, club.ana, "A day", "Yes, start my break")
        await choose(club, club.ana, "Delete my data", "Yes, delete it")
        await club.admin("unban", member=club.ana)
        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")
        await club.wait(days * DAY - 1)
        assert "taking a break" in refused(await club.bet(club.ana))

        await club.wait(1)

        assert "Ana bets 100" in said(await club.bet(club.ana))


async def test_a_deleted_name_leaves_the_result_that_is_still_on_show(club_with):
    async with club_with("As Ah 9d Kh Kd 8c") as club:
        await club.deal(club.ana, club.ben)
        await club.press(club.ben, "Leave")
        await choose(club, club.ben, "Delete my data", "Yes, delete it")
        assert "Ben" not in club.text


async def test_only_a_ban_that_is_in_force_keeps_its_reason(club_with):
    async with club_with() as club:
        for member, commands in ((club.ana, ("ban", "unban")), (club.ben, ("ban", "unban", "ban"))):
            for number, command in enumerate(commands):
                await club.admin(command, member=member, reason=f"{member.name}{number}")
            await choose(club, member, "Delete my data", "Yes, delete it")

        log = said(await club.admin("log"))

        assert re.findall(r"(?:Ana|Ben)\d", log) == ["Ben2"]
        assert str(club.ana.id) not in log
