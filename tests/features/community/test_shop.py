import discord
import pytest

from tests.club import buttons, refused, said
from tests.features.community.helpers import DAY, HOUR, new_role, wait_until


async def on_sale(club, price="300", **terms):
    role = await new_role(club)
    await club.admin("sell", role=role, price=price, **terms)
    return role


async def look_at(club, who, role):
    page = (await club.slash(who, "shop")).response
    await who.select(page, [str(role.id)])
    return page


async def buy(club, who, role):
    page = await look_at(club, who, role)
    await who.click(page, label=buttons(page)[0])
    return said(page)


async def test_a_role_is_paid_for_once_through_the_ledger(club_with):
    async with club_with() as club:
        role = await on_sale(club)
        page = await look_at(club, club.ana, role)
        seen = page.message

        await club.ana.click(page, label="Buy for 300")
        await club.press_old(club.ana, seen, "Buy for 300")

        assert club.holders(role) == ["Ana"] and await club.balance(club.ana) == 700
        assert "-300" in said(await club.admin("ledger", member=club.ana))
        assert buttons(await look_at(club, club.ana, role)) == ["Back to the shop"]
        await club.grant(club.ben, 299)
        assert "Your wallet has 299" in said(await look_at(club, club.ben, role))


async def test_days_add_up_and_run_out_across_a_restart(club_with):
    async with club_with() as club:
        role, start = await on_sale(club, days=2), club.env.now().timestamp()
        await buy(club, club.ana, role)
        await buy(club, club.ana, role)
        await club.admin("unsell", role=role)
        await club.restart()

        await wait_until(club, start + 4 * DAY - HOUR)
        assert club.holders(role) == ["Ana"]
        await club.wait(2 * HOUR)

        assert club.holders(role) == [] and await club.balance(club.ana) == 400


async def test_a_price_that_changed_under_the_buyer_is_not_charged(club_with):
    async with club_with() as club:
        role = await on_sale(club)
        page = await look_at(club, club.ana, role)
        await club.admin("sell", role=role, price="900")

        assert "terms have changed" in refused(await club.ana.click(page, label="Buy for 300"))
        assert await club.balance(club.ana) == 1000


async def test_a_role_that_went_missing_comes_back_free(club_with):
    async with club_with() as club:
        role = await on_sale(club)
        await buy(club, club.ana, role)
        club.env.backend.remove_member_role(club.guild.id, club.ana.id, role.id)

        assert "yours again" in await buy(club, club.ana, role)
        assert club.holders(role) == ["Ana"] and await club.balance(club.ana) == 700


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda club, role: club.permit(role, ban_members=True), "moderator's permissions"),
        (lambda club, role: club.permit(club.admins, manage_roles=False), "can no longer assign it"),
        (
            lambda club, role: club.permit(
                club.env.bot.get_guild(club.guild.id).me.top_role, manage_roles=False
            ),
            "lacks the Manage Roles",
        ),
    ],
)
async def test_a_role_is_checked_again_when_it_is_given_and_the_chips_come_back(club_with, change, why):
    async with club_with() as club:
        role = await on_sale(club)
        await change(club, role)

        told = await buy(club, club.ana, role)

        assert "you have your 300 chips back" in told and why in told
        assert club.holders(role) == [] and await club.balance(club.ana) == 1000


@pytest.mark.parametrize(("failures", "holders", "balance"), [(3, ["Ana"], 700), (100, [], 1000)])
async def test_an_order_that_discord_does_not_answer_ends_in_the_role_or_a_refund(
    club_with, failures, holders, balance
):
    async with club_with() as club:
        role = await on_sale(club)
        club.env.inject_error("PUT", "*/roles/*", status=503, times=failures)
        assert "has not confirmed" in await buy(club, club.ana, role)

        await club.restart()
        await club.wait(17 * 60)

        assert club.holders(role) == holders and await club.balance(club.ana) == balance
        assert ("Discord did not answer" in said(await club.slash(club.ana, "shop"))) == (not holders)


async def test_only_a_harmless_role_that_the_admin_could_assign_is_listed(club_with):
    async with club_with() as club:
        plain = club.guild.create_role("Plain")

        async def refusals(role):
            listing = refused(await club.admin("sell", role=role, price="1"))
            assert refused(await club.admin("community", champion_role=role)) == listing
            return listing

        assert "could assign yourself" in await refusals(plain)
        await club.let_roles_be_given()
        mods = club.guild.create_role("Mods", permissions=discord.Permissions(manage_messages=True))
        assert "moderation or management" in await refusals(mods)
        club.env.backend.edit_role(club.guild.id, plain.id, {"position": 50})
        await club.env.settle()
        assert "could assign yourself" in await refusals(plain)
        staff = await new_role(club, "Staff")
        await club.admin("community", staff_role=staff)
        assert "has rights in the casino" in refused(await club.admin("sell", role=staff, price="1"))
        assert "<@&" not in said(await club.slash(club.ana, "shop"))


async def test_a_role_that_left_the_shop_shows_its_end_to_its_buyer_who_can_get_it_back(club_with):
    async with club_with() as club:
        role, ends = await on_sale(club, days=2), int(club.env.now().timestamp()) + 2 * DAY
        await buy(club, club.ana, role)
        await club.admin("unsell", role=role)
        await club.env.bot.http.remove_role(club.guild.id, club.ana.id, role.id)

        assert f"<@&{role.id}>\n-# Yours until <t:{ends}" in said(await club.slash(club.ana, "shop"))
        assert str(role.id) not in said(await club.slash(club.ben, "shop"))
        assert "is yours again" in await buy(club, club.ana, role)
        assert club.holders(role) == ["Ana"] and await club.balance(club.ana) == 700
        await wait_until(club, ends + 1)
        assert club.holders(role) == [] and str(role.id) not in said(await club.slash(club.ana, "shop"))
        assert "Saved" in said(await club.admin("community", cashier_role=role))


@pytest.mark.parametrize("buyer_deletes_their_data", [False, True])
async def test_a_role_that_was_bought_cannot_be_given_rights(club_with, buyer_deletes_their_data):
    async with club_with() as club:
        role = await on_sale(club)
        await buy(club, club.ana, role)
        if buyer_deletes_their_data:
            page = (await club.slash(club.ana, "privacy")).response
            for label in ("Delete my data", "Yes, delete it"):
                await club.ana.click(page, label=label)
        await club.admin("unsell", role=role)

        for setting in ("cashier_role", "staff_role"):
            assert "members have bought" in refused(await club.admin("community", **{setting: role}))


async def test_a_role_is_offered_only_once_the_admin_knows_that_a_hidden_channel_is_unchecked(club_with):
    async with club_with() as club:
        ware, crown = await new_role(club), await new_role(club, "Crown")
        hidden = discord.PermissionOverwrite(view_channel=False)
        club.guild.create_text_channel("hidden", overwrites={club.guild.default_role: hidden})
        await club.env.settle()

        selling = (await club.admin("sell", role=ware, price="300")).response
        crowning = (await club.admin("community", champion_role=crown)).response

        assert all("cannot see some channels" in said(each) for each in (selling, crowning))
        assert "<@&" not in said(await club.slash(club.ana, "shop"))
        assert "`champion_role` off" in said(await club.admin("community"))
        for question in (selling, crowning):
            await club.boss.click(question, label="Yes, offer it")
        assert f"<@&{ware.id}> · 300" in said(await club.slash(club.ana, "shop"))
        assert f"`champion_role` <@&{crown.id}>" in said(await club.admin("community"))


@pytest.mark.parametrize(
    ("keep_wallets", "failures", "holders", "balance"),
    [(False, 100, [], 1000), (False, 3, ["Ana"], 1000), (True, 100, [], 50_000)],
)
async def test_a_refund_crosses_a_seasons_end_only_with_the_wallets(
    club_with, keep_wallets, failures, holders, balance
):
    async with club_with() as club:
        await club.admin("community", keep_wallets=keep_wallets)
        await club.grant(club.ana, 50_000)
        role = await on_sale(club, price="50k")
        club.env.inject_error("PUT", "*/roles/*", status=503, times=failures)
        assert "has not confirmed" in await buy(club, club.ana, role)

        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")
        for _ in range(20):
            await club.wait(60)

        assert club.holders(role) == holders and await club.balance(club.ana) == balance
        assert ("chips back" in said(await club.slash(club.ana, "shop"))) == keep_wallets
