"""Taking a seat, betting, leaving, and the clocks between rounds."""

import discord
import pytest

from tests.club import refused, said

SOLO = "Ts 9d Kh 8c " * 3  # 20 against 17, round after round
PAIR = "Ts Td 9d Kh Kd 8c " * 3


async def finish_round(club, *players):
    for player in players:
        await club.press(player, "Stand")


async def test_a_new_table_takes_bets_for_15_seconds(club_with):
    async with club_with(PAIR) as club:
        await club.bet(club.ana)
        assert await club.balance(club.ana) == 900
        await club.wait(14)
        form = await club.press(club.ben, "Bet")
        await club.ben.submit_modal(form, {"answer": "half"})
        assert "Ben bets 500" in club.text

        await club.wait(1)

        assert "Your turn, Ana" in club.text


async def test_with_no_bet_the_command_only_shows_the_table(club_with):
    async with club_with() as club:
        await club.slash(club.ana, "blackjack")
        await club.wait(600)
        assert club.buttons == ["Bet", "Leave", "Solo", "Play 50"]
        assert "no seat" in refused(await club.press(club.ana, "Leave"))


async def test_a_second_bet_replaces_the_first_and_leaving_returns_it(club_with):
    async with club_with() as club:
        for typed, balance in (("all", 0), ("250", 750), ("all", 0)):
            await club.bet(club.ana, typed)
            assert await club.balance(club.ana) == balance

        await club.press(club.ana, "Leave")
        await club.wait(60)

        assert await club.balance(club.ana) == 1000
        assert "The table is open" in club.text


async def test_all_stops_at_the_limit(club_with):
    async with club_with() as club:
        await club.grant(club.ana, 50_000)
        assert "Ana bets 10,000" in said(await club.bet(club.ana, " ALL "))


@pytest.mark.parametrize(
    "typed", ["0", "-5", "1.5", "nan", "1e99", "9" * 400, " ", "10,001", "1.000"], ids=len
)
async def test_a_bad_bet_is_refused_with_the_limits(club_with, typed):
    async with club_with() as club:
        assert "1 to 10,000" in refused(await club.bet(club.ana, typed))
        assert await club.balance(club.ana) == 1000
        assert not club.tables()


async def test_autocomplete_says_what_a_bet_comes_to(club_with):
    async with club_with() as club:
        choices = await club.ana.autocomplete(club.channel, "blackjack", "bet", "25%")
        assert [choice["value"] for choice in choices] == ["250"]


async def test_the_eighth_player_finds_the_table_full(club_with):
    async with club_with() as club:
        for player in club.players[:7]:
            await club.bet(player)
        assert "full" in refused(await club.bet(club.players[7]))
        assert "bet on the table" in refused(await club.press(club.players[7], "Deal"))
        assert await club.balance(club.players[7]) == 1000


async def test_the_next_round_comes_the_moment_everybody_has_bet_or_left(club_with):
    async with club_with(PAIR) as club:
        await club.deal(club.ana, club.ben)
        await finish_round(club, club.ana, club.ben)
        await club.press(club.ana, "Same bet")
        assert "Waiting for Ben" in club.text
        assert "in already" in refused(await club.press(club.ana, "Same bet"))

        await club.press(club.ben, "Leave")

        assert "Your turn, Ana" in club.text
        assert "Ben · bet" not in club.text


async def test_whoever_lets_the_15_seconds_pass_gives_up_the_seat(club_with):
    async with club_with(PAIR) as club:
        await club.deal(club.ana, club.ben)
        await finish_round(club, club.ana, club.ben)
        await club.wait(30)
        await club.press(club.ana, "Same bet")
        await club.wait(14)
        assert "Waiting for Ben" in club.text

        await club.wait(1)

        assert "Your turn, Ana" in club.text
        assert "no seat" in refused(await club.press(club.ben, "Leave"))


async def test_deal_cannot_cut_out_a_player_who_still_has_time(club_with):
    async with club_with(PAIR) as club:
        await club.bet(club.ana)
        await club.bet(club.ben)
        betting = club.table
        await club.press(club.ana, "Deal")
        await finish_round(club, club.ana, club.ben)
        await club.press(club.ana, "Same bet")

        refused(await club.press_old(club.ana, betting, "Deal"))

        assert "Waiting for Ben" in club.text


async def test_a_seat_lapses_after_a_minute_and_the_shoe_stays(club_with):
    async with club_with("Ts 9d Kh 8c  2s 3d 4h 5c") as club:
        await club.deal()
        await finish_round(club, club.ana)
        await club.wait(59)
        assert "Same bet" in club.buttons
        await club.wait(1)
        assert "the seats were given up" in club.text

        await club.bet(club.ben)
        assert "Deal" in club.buttons
        await club.press(club.ben, "Deal")
        assert "[2s][4h]" in club.text


async def test_a_round_that_ends_on_the_deal_can_be_followed_at_once(club_with):
    async with club_with("As 9d Kh 7c " + SOLO) as club:
        await club.deal()
        await club.press(club.ana, "Same bet")
        assert "Hit" in club.buttons
        assert await club.balance(club.ana) == 1050


async def test_a_booking_is_staked_and_can_be_withdrawn(club_with):
    async with club_with(SOLO) as club:
        await club.deal()
        await club.bet(club.ben, 200)
        assert "Next round: Ben bets 200" in club.text
        assert await club.balance(club.ben) == 800

        await club.press(club.ben, "Leave")

        assert "Ben" not in club.text
        assert await club.balance(club.ben) == 1000


async def test_a_booked_player_is_dealt_into_the_next_round(club_with):
    async with club_with("Ts 9d Kh 8c " + PAIR) as club:
        await club.deal()
        await club.bet(club.ben, 200)
        await club.press(club.ana, "Stand", "Same bet")
        assert "Ben · bet 200" in club.text


async def test_a_result_stays_on_show_though_the_next_bet_is_booked(club_with):
    async with club_with(SOLO) as club:
        await club.deal()
        await club.bet(club.ana, 50)
        await club.press(club.ana, "Stand")
        assert ". +100\n" in club.text
        await club.press(club.ana, "Deal")
        assert "Ana · bet 50" in club.text


async def test_a_bystander_moves_the_table_once_a_round(club_with):
    async with club_with(SOLO) as club:
        await club.deal()
        first = club.table.id
        await club.slash(club.ben, "blackjack")
        moved = club.table.id
        assert moved != first

        assert "Go to the table" in refused(await club.slash(club.ben, "blackjack"))
        assert "Your bet is in" in refused(await club.bet(club.cho))
        assert club.table.id == moved
        assert "Cho bets 100" in club.text

        await club.slash(club.ana, "blackjack")
        assert club.table.id != moved


async def test_threads_have_their_own_tables_and_follow_their_parent(club_with):
    async with club_with(SOLO) as club:
        parent = club.env.bot.get_channel(club.channel.id) or await club.env.bot.fetch_channel(
            club.channel.id
        )
        made = await parent.create_thread(name="side", type=discord.ChannelType.public_thread)
        (thread,) = club.channel.threads
        elsewhere = club.guild.create_text_channel("general")
        await club.admin("table", min_bet=50, channel_only=True)
        await club.admin("channels", allow=club.channel)
        await club.deal()

        assert "50 to 10,000" in refused(await club.ben.slash(thread, "blackjack", bet="10"))
        assert "Ben bets 60" in said(await club.ben.slash(thread, "blackjack", bet="60"))
        assert "Ben" not in club.text
        assert club.channel.mention in refused(await club.cho.slash(elsewhere, "blackjack", bet="60"))

        await made.edit(locked=True)
        assert "locked" in refused(await club.cho.slash(thread, "blackjack", bet="60"))


async def test_when_seats_are_taken_away_the_first_to_bet_keep_theirs(club_with):
    async with club_with(PAIR) as club:
        await club.deal(club.ana, club.ben)
        await finish_round(club, club.ana, club.ben)
        await club.admin("table", seats=1)

        await club.press(club.ben, "Same bet")

        assert "Your turn, Ben" in club.text and "Ana · bet" not in club.text
        assert "it has 1 seat." in refused(await club.bet(club.ana))


async def test_when_seats_are_taken_away_no_more_can_be_booked(club_with):
    async with club_with(PAIR) as club:
        await club.deal(club.ana, club.ben)
        await club.admin("table", seats=1)
        await club.bet(club.ben)
        assert "it has 1 seat." in refused(await club.bet(club.ana))


@pytest.mark.parametrize(
    ("currency", "typed", "left"),
    [("Coins", "100 coins", 900), ("🪙", "100🪙", 900), ("chips", "R$100", 900), ("k", "1k", 0)],
)
async def test_a_bet_may_name_its_currency(club_with, currency, typed, left):
    async with club_with() as club:
        await club.admin("economy", currency=currency)
        await club.bet(club.ana, typed)
        assert await club.balance(club.ana) == left
