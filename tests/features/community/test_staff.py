from tests.club import options, refused, said
from tests.features.community.helpers import CARDS, HOUR


async def appointed(club, setting):
    role = club.guild.create_role(setting)
    await club.admin("community", **{setting: role})
    return club.guild.add_member(club.env.create_user(setting), roles=[role])


async def test_staff_keep_order_and_cashiers_change_balances_and_neither_does_the_others_work(club_with):
    async with club_with(CARDS) as club:
        staff, cashier = await appointed(club, "staff_role"), await appointed(club, "cashier_role")
        chips = {"member": club.ana, "amount": "5", "reason": "test"}
        commands = {
            **{name: {"member": club.ana} for name in ("ban", "unban", "unseat", "ledger")},
            "close": {},
            **dict.fromkeys(("give", "take", "set"), chips),
        }

        async def allowed(who):
            answers = {name: await club.slash(who, f"staff {name}", **commands[name]) for name in commands}
            return [name for name, answer in answers.items() if "That needs" not in refused(answer)]

        assert await allowed(club.ben) == [] and await club.balance(club.ana) == 1000
        assert await allowed(staff) == ["ban", "unban", "unseat", "ledger", "close"]
        assert await allowed(cashier) == ["ledger", "give", "take", "set"]
        assert await club.balance(club.ana) == 5
        assert "staff ban" in staff.available_commands(club.channel)
        assert "yourself" in refused(await club.slash(cashier, "staff give", **chips | {"member": cashier}))
        assert f"<@{staff.id}>" in said(await club.admin("log"))


async def test_a_ledgers_menu_stops_working_with_the_role(club_with):
    async with club_with(CARDS) as club:
        staff = await appointed(club, "staff_role")
        await club.deal()
        await club.press(club.ana, "Stand")
        first, second = [
            (await club.slash(staff, "staff ledger", member=club.ana)).response for _ in range(2)
        ]

        assert "[Ts]" in said(await staff.select(first, options(first)[:1]))
        await club.admin("community", turn_off="staff_role")

        assert "That needs" in refused(await staff.select(second, options(second)[:1]))


async def test_a_timed_ban_ends_by_itself_unless_a_longer_one_took_its_place(club_with):
    async with club_with(CARDS) as club:
        staff = await appointed(club, "staff_role")
        for who in (club.ana, club.ben):
            await club.slash(staff, "staff ban", member=who, duration="1")
        await club.slash(staff, "staff ban", member=club.ben)
        assert "banned" in refused(await club.bet(club.ana))

        await club.restart()
        await club.wait(HOUR + 1)

        assert "banned" in refused(await club.bet(club.ben))
        await club.bet(club.ana)
        assert "Ana" in club.text


async def test_freeing_a_seat_returns_an_undealt_bet_and_stands_a_dealt_hand(club_with):
    async with club_with(CARDS) as club:
        await club.deal()
        await club.bet(club.ben)

        for who in (club.ben, club.ana):
            await club.admin("unseat", member=who)

        assert [await club.balance(who) for who in (club.ana, club.ben)] == [1100, 1000]
        assert "The table is open" in club.text


async def test_nobody_acts_on_or_overrules_an_admin(club_with):
    async with club_with(CARDS) as club:
        staff, cashier = await appointed(club, "staff_role"), await appointed(club, "cashier_role")
        await club.bet(club.boss)
        await club.admin("ban", member=club.ana)

        answers = [
            await club.slash(staff, "staff ban", member=club.boss),
            await club.slash(staff, "staff unseat", member=club.boss),
            await club.slash(cashier, "staff take", member=club.boss, amount="all", reason="test"),
            await club.slash(staff, "staff ban", member=club.ana, duration="1"),
            await club.slash(staff, "staff unban", member=club.ana),
        ]

        assert all("only an admin" in refused(each).lower() for each in answers)
        assert "Boss bets 100" in club.text and await club.balance(club.boss) == 900
        await club.wait(HOUR + 1)
        assert "banned" in refused(await club.bet(club.ana))


async def test_a_ban_suspends_the_rights_of_staff(club_with):
    async with club_with() as club:
        staff = await appointed(club, "staff_role")
        await club.admin("ban", member=staff)

        assert "while you are banned" in refused(await club.slash(staff, "staff ban", member=club.ana))
        await club.admin("unban", member=staff)
        assert "Ana is banned" in said(await club.slash(staff, "staff ban", member=club.ana))


async def test_the_ledger_does_not_call_a_cashier_an_admin(club_with):
    async with club_with() as club:
        cashier = await appointed(club, "cashier_role")
        await club.slash(cashier, "staff give", member=club.ana, amount="5", reason="test")

        assert f"+5 · adjustment by <@{cashier.id}>" in said(await club.admin("ledger", member=club.ana))
