"""`/help` and `/rules`, as a beginner reads them."""

import re

import pytest

from tests.club import buttons, raw_text, refused, said

WORDS_OF_THE_GAME = (
    "bust",
    "push",
    "soft",
    "hard",
    "Blackjack",
    "Hit",
    "Stand",
    "Double",
    "Split",
    "Insurance",
    "Hint",
)


async def page(club, member, label):
    return said(await member.click((await club.slash(member, "help")).response, label=label))


@pytest.mark.parametrize("command", ["help", "rules"])
async def test_a_beginner_is_told_the_goal_the_cards_and_every_word_of_the_game(club_with, command):
    async with club_with() as club:
        answer = (await club.slash(club.ana, command)).response

        assert answer.ephemeral and "closer to 21 than the dealer" in said(answer)
        if command == "help":
            await club.ana.click(answer, label="Cards and moves")
        assert "You get two cards" in said(answer)
        assert "J, Q and K as 10, and an ace as 1 or 11" in said(answer)
        assert [word for word in WORDS_OF_THE_GAME if f"**{word}**" not in raw_text(answer)] == []


async def test_help_explains_only_the_buttons_that_this_table_has(club_with):
    async with club_with() as club:
        assert "Surrender" not in await page(club, club.ana, "Cards and moves")
        await club.admin("rules", max_hands=1, insurance="off", surrender=True, blackjack_pays="6:5")
        await club.admin("table", hints=False, solo=False, channel_only=True)

        text = await page(club, club.ana, "Cards and moves")

        assert "Surrender" in text and "pays 6:5" in text
        assert not re.search("Split|Insurance|Hint|private hand", text)


@pytest.mark.parametrize(
    ("section", "settings"),
    [
        ("table", {}),
        ("table", {"max_bet": 5}),
        ("table", {"min_bet": 1000}),
        ("economy", {"starting_chips": 7}),
    ],
)
async def test_the_bet_that_help_suggests_is_taken(club_with, section, settings):
    async with club_with() as club:
        await club.admin(section, **settings)
        bet = re.search(r"`/blackjack bet:(\d+)`", said(await club.slash(club.ana, "help")))[1]

        await club.bet(club.ana, bet)

        assert "Deal" in club.buttons


async def test_help_lists_the_commands_that_the_caller_has(club_with):
    async with club_with() as club:
        staff = club.guild.create_role("Staff")
        await club.admin("community", staff_role=staff)
        moderator = club.guild.add_member(club.env.create_user("Mo"), roles=[staff])
        for member, own_page in ((club.ana, []), (moderator, ["For staff"]), (club.boss, ["For admins"])):
            labels = ["Commands", *own_page]
            text = "\n".join([await page(club, member, label) for label in labels])
            listed = re.findall(r"^`/([^`]+)` \w", text, re.MULTILINE)
            seen = member.available_commands(club.channel)  # Discord shows `/staff` to everybody.
            assert sorted(listed) == sorted(
                each for each in seen if member is moderator or not each.startswith("staff")
            )
        assert buttons((await club.slash(club.ana, "help")).response) == [
            "Cards and moves",
            "Commands",
            "Your wallet",
        ]


async def test_the_admins_page_checks_the_permission_again(club_with):
    async with club_with() as club:
        first = (await club.slash(club.boss, "help")).response
        club.env.backend.get_guild(club.guild.id).members[club.boss.id].role_ids.clear()
        assert "Manage Server" in refused(await club.boss.click(first, label="For admins"))


async def test_the_wallets_page_has_this_servers_figures(club_with):
    async with club_with() as club:
        await club.admin("economy", daily=1, bailout=0)
        text = await page(club, club.ana, "Your wallet")
        assert "starts with 1,000 chips" in text
        assert "1 chip a day" in text
        assert "Bailouts are turned off" in text


async def test_help_shows_the_hosts_policy_and_contact(club_with):
    async with club_with(privacy_url="https://example.org/a_b_c", contact="kim_b@example.org") as club:
        text = raw_text((await club.slash(club.ana, "help")).response)
        assert "<https://example.org/a_b_c>" in text
        assert "host: kim_b@example.org" in text


async def test_a_host_who_gave_neither_leaves_no_empty_line(club_with):
    async with club_with() as club:
        assert not re.search("policy|Contact|None", said(await club.slash(club.ana, "help")))
