"""Asking Discord for the role changes that are owed (bot/community/roles.py)."""

from collections.abc import Callable

import discord

from bot.bank.agenda import RETRY_SECONDS, Agenda
from bot.bank.bank import Bank
from bot.community import roles, staff
from bot.community.roles import ChangeRoles, Obstacle
from bot.store.awards import Award
from bot.ui.limits import Pacer
from bot.ui.role_checks import RoleTrouble, can_assign, danger_in, dealer_lacks, manage_roles_link
from bot.ui.shortcut import set_role
from bot.ui.trouble import UNKNOWN_MEMBER, UNKNOWN_ROLE, UNKNOWN_USER, is_final


async def report_trouble(
    client: discord.Client, bank: Bank, server: int, role_id: int, obstacle: Obstacle, admin: int
) -> None:
    guild = client.get_guild(server)
    role = guild.get_role(role_id) if guild else None
    alert = RoleTrouble(obstacle, role.name if role else "", manage_roles_link(client, server))
    await bank.write(server, roles.report, role_id, obstacle, alert, admin)


class RoleKeeper:
    def __init__(
        self, client: discord.Client, bank: Bank, agenda: Agenda, pacer: Pacer, is_up: Callable[[int], bool]
    ) -> None:
        """`is_up` says whether what the client knows of a server is up to date."""
        self._client = client
        self._bank = bank
        self._pacer = pacer
        self._is_up = is_up
        agenda.handle(ChangeRoles, self._change_one)

    async def _change_one(self, server: int, _: ChangeRoles) -> int | None:
        """After each change the server goes to the back of the agenda's queue."""
        award, now = await self._bank.read(server, roles.next_change), int(self._bank.clock())
        if award is None:
            return None
        if award.due_at > now:
            return award.due_at
        if not self._is_up(server):
            return now + RETRY_SECONDS
        obstacle = await self._attempt(server, award)
        if obstacle and (obstacle, award.step) != (Obstacle.DELETED, "take"):
            await report_trouble(self._client, self._bank, server, award.role, obstacle, award.admin)
        await self._bank.write(server, roles.note_result, award, obstacle)
        return int(self._bank.clock())

    async def _attempt(self, server: int, award: Award) -> Obstacle | None:
        """Trouble that may pass is raised, so that the agenda tries again."""
        guild = self._client.get_guild(server)
        if guild is None:
            return Obstacle.DEALER_LEFT
        role = guild.get_role(award.role)
        if role is None:
            return Obstacle.DELETED
        if award.step == "take":
            if await self._bank.read(server, roles.is_held_otherwise, award):
                return None
            return dealer_lacks(role) or await self._ask(role, award)
        obstacle = await self._obstacle_to_giving(role, award.admin) or await self._ask(role, award)
        if obstacle and not award.given and obstacle is not Obstacle.MEMBER_LEFT:
            # An earlier try may have got through just before a crash, and must then not be refunded.
            member = await self._member(guild, award.user)
            if member and member.get_role(role.id):
                return None
        return obstacle

    async def _obstacle_to_giving(self, role: discord.Role, admin_id: int) -> Obstacle | None:
        staff_roles = await self._bank.read(role.guild.id, staff.roles)
        if obstacle := danger_in(role, staff_roles.values()) or dealer_lacks(role):
            return obstacle
        if admin_id == role.guild.owner_id:
            return None
        admin = await self._member(role.guild, admin_id)
        return None if admin and can_assign(admin, role) else Obstacle.BEYOND_ADMIN

    async def _ask(self, role: discord.Role, award: Award) -> Obstacle | None:
        await self._pacer.wait_in_background()
        try:
            await set_role(self._client, role, award.user, held=award.step == "give", reason=award.purpose)
        except discord.HTTPException as trouble:
            if not is_final(trouble):
                raise
            if trouble.code in (UNKNOWN_MEMBER, UNKNOWN_USER):
                return Obstacle.MEMBER_LEFT
            return Obstacle.DELETED if trouble.code == UNKNOWN_ROLE else Obstacle.REFUSED
        return None

    async def _member(self, guild: discord.Guild, user: int) -> discord.Member | None:
        await self._pacer.wait_in_background()
        try:
            return await guild.fetch_member(user)
        except discord.NotFound:
            return None
