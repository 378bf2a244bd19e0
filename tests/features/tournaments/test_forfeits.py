"""Only those who play can win: bans, breaks, leavers, removals and entrants who never bet."""

import pytest

from tests.club import refused, said
from tests.features.community.helpers import posts
from tests.features.privacy.helpers import choose
from tests.features.tournaments.helpers import Event, balances, pings, tens


async def forfeit(club, who, how):
    if how == "leave":
        club.guild.remove_member(who)
        await club.env.settle()
    else:
        await club.slash(club.boss, how, member=who)


@pytest.mark.parametrize("how", ["casino ban", "tournament remove", "leave"])
@pytest.mark.parametrize("format", ["tables", "race"])
async def test_a_leader_who_is_banned_or_removed_or_leaves_wins_nothing(club_with, format, how):
    async with club_with(shuffle=tens) as club:
        ana, ben, _ = trio = club.players[:3]
        if format == "race":
            event = await Event.under_way(club, *trio, format="race", hands=1, window="10m")
            for who, loss in zip(trio, (0, 100, 200), strict=True):
                await event.race(who, loss)
        else:
            event = await Event.under_way(club, *trio, hands=2)
            await event.hand(*trio, ben=100, cho=200)
        await club.slash(ben, "leaderboard")  # The bot has seen her lately, which must not be trusted.
        await forfeit(club, ana, how)
        await event.run_out()
        assert event.places == [("Ben", 300), ("Cho", 0), ("Ana", 0)]
        assert "3. Ana · removed" in event.text
        assert "Ana" not in posts(club.channel)[-1]
        assert format == "race" or "Ben wins the tournament" in said(event.all_tables[0])


async def test_those_who_never_bet_do_not_go_on_and_do_not_win_a_final(club_with):
    async with club_with(shuffle=tens) as club:
        await club.admin("table", turn_seconds=10)
        event = await Event.under_way(club, *club.players, hands=1)
        first, second = (
            [each for each in club.players if each.name in said(table)] for table in event.tables
        )
        await event.hand(*first, **{each.name.lower(): 10 * n for n, each in enumerate(first, 1)})
        await event.tap(second[0], "Max 500")
        await club.wait(120)
        while f"Your turn, {second[0].name}" not in said(event.tables[0]):
            await club.wait(10)
        await event.tap(second[0], "Hit")
        for _ in range(5):
            await club.wait(10)
        assert pings(club)[-1] == sorted(each.id for each in (*first[:2], second[0]))

        await event.tap(second[0], "Min 10")
        await event.run_out()
        # The two who were knocked out share second and third prize.
        assert event.places[:3] == [(second[0].name, 400), (first[2].name, 200), (first[3].name, 200)]
        assert await balances(club, *first[:2], *second[1:]) == [900] * 5


@pytest.mark.parametrize("options", [{}, {"format": "race", "window": "10m"}])
async def test_if_nobody_plays_the_buy_ins_go_back(club_with, options):
    async with club_with(shuffle=tens) as club:
        event = await Event.under_way(club, club.ana, club.ben, hands=1, prize=50, **options)
        for _ in range(6):
            await club.wait(121)
        assert "lack of players. Every buy-in went back." in event.text
        assert await balances(club, club.ana, club.ben) == [1000, 1000]


async def test_the_last_one_left_has_to_bet_and_takes_the_prizes_that_nobody_can_win(club_with):
    async with club_with(shuffle=tens) as club:
        ana, *others = club.players[:5]
        event = await Event.under_way(club, ana, *others)
        await event.tap(others[0], "Max 500")
        for who in others:
            await forfeit(club, who, "tournament remove")
        await event.hand(ana, ana=10)
        assert event.places[:2] == [("Ana", 500), ("Ben", 0)]


@pytest.mark.parametrize("format", ["tables", "race"])
async def test_a_ban_a_break_a_deletion_or_a_removal_withdraws_while_that_is_possible(club_with, format):
    async with club_with() as club:
        ana, ben, cho, dev, *others = club.players[:6]
        begin = Event.under_way if format == "race" else Event.create
        event = await begin(club, ana, ben, cho, dev, *others, format=format)
        assert "Manage Server" in refused(await club.slash(ana, "tournament remove", member=ben))
        await forfeit(club, ana, "casino ban")
        await forfeit(club, ben, "tournament remove")
        assert "not in tournament 1" in refused(await club.slash(club.boss, "tournament remove", member=ben))
        assert "You are out of tournament 1" in refused(await event.press(ben, "Join"))
        assert "withdrawn from tournament 1" in said(await choose(club, cho, "A day"))
        await choose(club, cho, "A day", "Yes, start my break")
        assert "Your break runs until" in said(await club.slash(cho, "privacy"))
        await choose(club, dev, "Delete my data", "Yes, delete it")
        await club.wait(15)
        assert "Entered (2): Eve, Fay" in event.text
        assert await balances(club, ana, ben, cho, dev) == [1000, 1000, 1000, 0]


@pytest.mark.parametrize(
    ("ask", "yes", "done"),
    [
        ("A week", "Yes, start my break", "Your break runs"),
        ("Delete my data", "Yes, delete it", "has been deleted"),
    ],
)
async def test_an_old_prompt_does_nothing_to_an_entry_that_it_did_not_describe(club_with, ask, yes, done):
    async with club_with(shuffle=tens) as club:
        ana = club.ana
        prompt = (await club.slash(ana, "privacy")).response
        await ana.click(prompt, label=ask)
        await Event.create(club, ana, club.ben)
        assert "withdrawn from tournament 1" in said(await ana.click(prompt, label=yes))
        await club.slash(club.boss, "tournament start")
        assert "⚠️" in said(await ana.click(prompt, label=yes))
        assert await club.balance(ana) == 900
        assert done in said(await ana.click(prompt, label=yes))


async def test_a_slow_player_is_not_pinged_during_a_break(club_with):
    async with club_with(shuffle=tens) as club:
        await club.deal(club.ana, club.ben)
        await choose(club, club.ana, "A day", "Yes, start my break")
        for _ in range(10):
            await club.wait(5)
        assert pings(club) == [[club.ben.id]]
