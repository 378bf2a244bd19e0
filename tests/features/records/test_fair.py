"""Commitments, and the records of finished shoes."""

import hashlib
import json
import re

import pytest

from bot.engine.proof import ProofError, verify_record
from bot.engine.shoe import fair_shuffle
from tests.club import options, refused, said
from tests.databases import query, tamper

DAY = 24 * 60 * 60


async def commitments(club):
    return re.findall(r"\b[0-9a-f]{64}\b", said(await club.slash(club.ana, "fair")))


async def finished(club):
    """The records of the finished shoes on the first page, oldest first."""
    page = (await club.slash(club.ana, "fair")).response
    answers = [await club.ana.select(page, [shoe]) for shoe in reversed(options(page))]
    assert all("✅" in said(answer) for answer in answers)
    return [await club.download(answer) for answer in answers]


async def play_round(club, players, move="Stand"):
    for player in players:
        await club.bet(player, 1)
    if "Deal" in club.buttons:
        await club.press(players[0], "Deal")
    for player in players:
        if "Insure" in club.buttons:
            await club.press(player, "No insurance")
    while turn := re.search(r"Your turn, (\w+)", club.text):
        await club.press(next(player for player in players if player.name == turn[1]), move)


async def test_several_shoes_verify_across_a_restart_and_a_refill(club_with):
    async with club_with(shuffle=fair_shuffle) as club:
        await club.admin("rules", decks=1, penetration=85)
        promised, records = await commitments(club), []
        dealt_from = promised[0]
        for _ in range(30):
            await club.wait(10)  # or Ana would pass the flood limit
            await play_round(club, club.players[:7], "Hit")
            current = (await commitments(club))[0]
            assert (current[:12] in club.text) == (current != dealt_from)
            dealt_from = current
            promised += [shown for shown in await commitments(club) if shown not in promised]
            if len(promised) == 3:
                await club.restart()
            records = await finished(club)
            refilled = [json.loads(record) for record in records if cards_dealt(json.loads(record)) > 52]
            if len(records) >= 3 and refilled:
                break

        assert refilled
        for record in records:
            assert verify_record(record).commitment in promised
            assert hashlib.sha256(bytes.fromhex(json.loads(record)["secret"])).hexdigest() in promised
        tampered = refilled[0]
        last = tampered["rounds"][-1]["seats"][-1]["hands"][-1]["cards"]
        last[-1] = "2s" if last[-1] != "2s" else "2h"
        with pytest.raises(ProofError, match="seat 7, hand 1, card"):
            verify_record(json.dumps(tampered).encode())


def cards_dealt(record):
    hands = [
        hand["cards"] for round_ in record["rounds"] for seat in round_["seats"] for hand in seat["hands"]
    ]
    return sum(map(len, hands)) + sum(len(round_["dealer"]) for round_ in record["rounds"])


async def test_a_commitment_never_changes_and_the_salt_is_the_first_bet_with_the_words(club_with):
    async with club_with(shuffle=fair_shuffle) as club:
        shown = await commitments(club)
        await club.slash(club.ben, "fair", words="replaced")
        await club.admin("ban", member=club.players[3])
        assert "banned" in refused(await club.slash(club.players[3], "fair", words="spam"))
        assert "salt of shoe 1" in said(await club.slash(club.ben, "fair", words="**lucky**"))
        form = await club.ana.click(
            (await club.slash(club.ana, "fair")).response, label="Add words to the salt"
        )
        await club.ana.submit_modal(form, {"answer": "7: señor"})
        await club.admin("rules", decks=2)
        await club.admin("close")
        await club.wait(2 * DAY)
        await club.restart()
        assert await commitments(club) == shown

        first = await club.bet(club.cho, 1)
        assert "salt of shoe 2" in said(await club.slash(club.ben, "fair", words="late"))
        await play_round(club, [club.ana, club.cho])
        await club.admin("close")

        (record,) = map(json.loads, await finished(club))
        assert record["salt"] == f"{first._interaction.id} **lucky** 7: señor"
        assert (record["commitment"], record["decks"]) == (shown[0], 2)
        assert (await commitments(club))[0] == shown[1]


@pytest.mark.parametrize("ending", ["decks", "close", "a day"])
async def test_the_secret_stays_in_until_the_shoe_is_retired(club_with, database, caplog, ending):
    caplog.set_level("DEBUG", "bot")
    async with club_with(shuffle=fair_shuffle) as club:
        await play_round(club, [club.ana])
        secret, next_secret = [
            row[0].hex() for row in query(database, "SELECT secret FROM shoes ORDER BY id")
        ]
        page = (await club.slash(club.ana, "history")).response
        await club.ana.select(page, options(page))
        assert "still in play" in refused(await club.ana.click(page, label="Check this shoe"))
        menu = (await club.slash(club.ana, "privacy")).response
        exported = await club.download(await club.ana.click(menu, label="Download my data"))
        await club.slash(club.ana, "fair")
        assert secret not in f"{club.env.http_requests}{exported}{caplog.text}"

        if ending == "decks":
            await club.admin("rules", decks=8)
        elif ending == "close":
            await club.admin("close")
        else:
            await club.wait(DAY)

        assert secret in said(await club.ana.click(page, label="Check this shoe"))
        assert next_secret not in f"{club.env.http_requests}"


async def test_a_shoe_that_was_not_dealt_by_the_recipe_fails_the_bots_own_check(club_with):
    async with club_with("As 9d Kh 7c As As") as club:
        await club.deal()
        await club.admin("close")
        page = (await club.slash(club.ana, "fair")).response
        assert "❌ The check failed: `shoe, card" in said(await club.ana.select(page, options(page)))


async def test_older_shoes_are_on_later_pages(club_with):
    async with club_with(shuffle=fair_shuffle) as club:
        for _ in range(6):
            await play_round(club, [club.ana])
            await club.admin("close")
        page = (await club.slash(club.ana, "fair")).response
        assert "Shoe 1 ·" not in said(page)
        assert "Shoe 1 ·" in said(await club.ana.click(page, label="Older"))


async def test_no_words_are_taken_while_a_bet_waits_that_could_salt_the_next_shoe(club_with):
    async with club_with("Ts Td 9d Kh Kd 8c") as club:
        await play_round(club, [club.ana, club.ben])
        await club.press(club.ana, "Same bet")
        assert "Try once it is dealt" in refused(await club.slash(club.boss, "fair", words="too late"))


@pytest.mark.parametrize(("words", "exact"), [("good luck", True), ("@ben", False)])
async def test_a_salt_that_is_not_shown_exactly_says_so(club_with, words, exact):
    async with club_with(shuffle=fair_shuffle) as club:
        await club.slash(club.ana, "fair", words=words)
        await play_round(club, [club.ana])
        await club.admin("close")
        page = (await club.slash(club.ana, "fair")).response
        shown = said(await club.ana.select(page, options(page)))
        assert (words in shown, "Copy the exact salt" in shown) == (exact, not exact)


async def test_an_unreadable_table_keeps_a_commitment_that_was_not_dealt_from(
    club_with, database, logged_errors
):
    async with club_with() as club:
        shown = await commitments(club)
        tamper(database, "UPDATE tables SET state = x'00'")
        assert await commitments(club) == shown
        assert "unreadable" in logged_errors.pop().getMessage()
