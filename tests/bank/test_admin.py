"""`/casino`, as an admin and as a member."""

from tests.club import raw_text, refused, said

WIN = "Ts 9d Kh 8c " * 2


async def import_file(club, data):
    return await club.admin(
        "import", file=("balances.csv", data if isinstance(data, bytes) else data.encode())
    )


async def test_every_admin_command_is_refused_to_a_member_even_if_the_server_opens_it(club_with):
    async with club_with() as club:
        casino = next(
            command for command in await club.env.bot.tree.fetch_commands() if command.name == "casino"
        )
        assert "casino rules" not in club.ana.available_commands(club.channel)
        club.guild.set_command_permissions(casino, {club.ana: True})
        filler = {"member": club.ben, "amount": "5", "reason": "why", "file": ("a.csv", b"id,balance\n1,1")}
        filler |= {"role": club.admins, "price": "5"}
        groups = [club.env.bot.tree.get_command(name) for name in ("casino", "staff")]

        for command in (command for group in groups for command in group.commands):
            needed = {option.name: filler[option.name] for option in command.parameters if option.required}
            assert "Manage Server" in refused(await club.slash(club.ana, command.qualified_name, **needed))

        assert "Nothing has been changed" in said(await club.admin("log"))


async def test_admin_buttons_check_the_permission_again(club_with):
    async with club_with() as club:
        for _ in range(11):
            await club.admin("give", member=club.ana, amount="1", reason="why")
        pages = {
            "Yes, end the season": await club.admin("end-season"),
            "Confirm import": await import_file(club, f"id,balance\n{club.ana.id},7"),
            "Older": await club.admin("ledger", member=club.ana),
        }
        log = await club.admin("log")
        assert said(await club.boss.click(log.response, label="Older")).count("give 1") == 3
        club.env.backend.get_guild(club.guild.id).members[club.boss.id].role_ids.clear()

        for label, page in (*pages.items(), ("Newer", log)):
            assert "Manage Server" in refused(await club.boss.click(page.response, label=label))

        assert await club.balance(club.ana) == 1011


async def test_table_settings_for_the_server_and_one_channel(club_with):
    async with club_with(WIN) as club:
        await club.admin("table", min_bet=10, max_bet=500, bet_seconds=40)
        await club.admin("table", seats=1, hints=False, channel_only=True)
        assert "above max_bet" in refused(await club.admin("table", min_bet=501))

        assert "10 to 500" in refused(await club.bet(club.ana, 501))
        await club.bet(club.ana)
        assert "full" in refused(await club.bet(club.ben))
        await club.wait(39)
        assert "Deal" in club.buttons
        await club.wait(1)
        assert club.buttons == ["Hit", "Stand", "Bet", "Leave"]
        settings = said(await club.admin("settings"))
        for line in ("✏️ 1 seat 📌", "✏️ bets up to 500\n", "6 decks", "200 daily"):
            assert line in settings


async def test_economy_settings(club_with):
    async with club_with(WIN) as club:
        await club.admin("economy", starting_chips=50, daily=7, currency="@everyone **$**")
        await club.deal(bet=10)
        await club.press(club.ana, "Stand")
        answer = (await club.slash(club.ana, "daily")).response
        assert "you have 67" in said(answer)
        assert "-# 60 @\u200beveryone \\*\\*$\\*\\* ·" in raw_text(club.table)

        await club.admin("economy", daily=0, bailout=0, starting_chips=0)
        assert "turned off" in refused(await club.slash(club.ben, "daily"))
        assert "turned off" in refused(await club.bet(club.ben, 1))


async def test_the_list_of_channels(club_with):
    async with club_with() as club:
        other = club.guild.create_text_channel("other")
        await club.admin("channels", allow=other)
        assert other.mention in refused(await club.slash(club.ana, "blackjack"))
        assert "last channel" in refused(await club.admin("channels", disallow=other))
        await club.admin("channels", allow=club.channel, disallow=other)
        assert club.channel.mention in refused(await club.ana.slash(other, "blackjack", bet="5"))
        assert "every channel" in said(await club.admin("channels", everywhere=True))


async def test_give_take_and_set_are_in_the_ledger_and_the_log(club_with):
    async with club_with() as club:
        await club.admin("give", member=club.ana, amount="2.5k", reason="# prize @everyone")
        await club.admin("take", member=club.ana, amount="0.5", reason="fine")
        assert "has only 3,499.5" in refused(
            await club.admin("take", member=club.ana, amount="4k", reason="x")
        )
        assert "negative" in refused(await club.admin("set", member=club.ana, amount="-1", reason="x"))
        await club.admin("set", member=club.ana, amount="0", reason="reset")

        ledger, log = said(await club.admin("ledger", member=club.ana)), said(await club.admin("log"))

        for entry in (
            "+1,000 · starting chips",
            f"+2,500 · adjustment by {club.boss.mention}",
            "-0.5",
            "-3,499.5",
        ):
            assert entry in ledger
        assert f"{club.boss.mention} · give 2,500 · {club.ana.mention}: \\# prize @\u200beveryone" in log


async def test_a_ban_stops_new_play_but_not_the_hand(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        await club.admin("ban", member=club.ana, reason="rude")
        await club.press(club.ana, "Stand")
        for answer in (
            await club.press(club.ana, "Same bet"),
            await club.slash(club.ana, "daily"),
            await club.slash(club.ana, "give", member=club.ben, amount="1"),
        ):
            assert "banned" in refused(answer)

        await club.admin("unban", member=club.ana)

        await club.press(club.ana, "Same bet")
        assert await club.balance(club.ana) == 1000


async def test_closing_a_table_settles_hands_and_returns_bookings(club_with):
    async with club_with("Ts Ad Kh 7c") as club:
        await club.deal()
        await club.bet(club.ben)
        assert "on tables: 200" in said(await club.admin("house"))

        await club.admin("close")

        assert ". +100\n" in club.text
        assert [await club.balance(player) for player in (club.ana, club.ben)] == [1100, 1000]
        house = said(await club.admin("house"))
        assert "result: -100" in house
        assert "In wallets: 2,100" in house
        assert "close the table" in said(await club.admin("log"))


async def test_a_season_ends_with_its_rounds_and_keeps_its_standings(club_with):
    async with club_with(WIN) as club:
        await club.deal(bet=500)
        first, second, third = [(await club.admin("end-season")).response for _ in range(3)]
        await club.boss.click(first, label="Cancel")
        assert "Hit" in club.buttons

        await club.boss.click(second, label="Yes, end the season")

        assert "ended already" in refused(await club.boss.click(third, label="Yes, end the season"))
        await club.wait(600)
        assert await club.balance(club.ana) == 1000
        assert "1. Ana · 1,500" in said(await club.slash(club.ben, "leaderboard", season=1))
        assert "Nobody" in said(await club.slash(club.ben, "leaderboard", by="profit", period="week"))
        assert "no season 3" in refused(await club.slash(club.ben, "leaderboard", season=3))
        assert "+500" in said(await club.slash(club.ana, "history"))


async def test_two_servers_never_see_each_other(club_with):
    async with club_with(WIN) as club:
        other = club.another_server()
        visitor = other.guild.add_member(club.ana.user)
        await club.admin("rules", decks=8)
        await club.slash(club.ana, "daily")
        await club.deal()
        await club.press(club.ana, "Stand")
        await club.admin("ban", member=club.ana)
        preview = (await import_file(club, f"id,balance\n{club.ana.id},7")).response

        assert "Nobody" in said(await other.slash(other.ben, "leaderboard"))
        assert "no rounds" in said(await other.slash(visitor, "history"))
        assert "No rounds" in said(await other.slash(visitor, "stats"))
        assert "no entries yet" in said(await other.admin("ledger", member=visitor))
        assert "Nothing has been changed" in said(await other.admin("log"))
        assert "0 players" in said(await other.admin("house"))
        assert "you have 1,200" in said(await other.slash(visitor, "daily"))
        assert "6 decks" in said(await other.bet(visitor))
        await other.boss.click((await other.admin("end-season")).response, label="Yes, end the season")
        assert await club.balance(club.ana) == 1300
        await club.boss.click(preview, label="Confirm import")
        assert await other.balance(visitor) == 1000
