"""`/casino`. The command tree lets only those who have Manage Server through to it."""

import discord
from discord import app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from bot.bank.terms import LARGEST_BET, MOST_SEATS, Pace
from bot.chips import CHIP
from bot.engine.rules import PRESETS, Doubling, Insurance, Pairing, Payout
from bot.place import Place
from bot.ui.admin import books, members, settings
from bot.ui.admin.members import LONGEST_REASON
from bot.ui.casino import Casino
from bot.ui.reply import Reply

_MOST = LARGEST_BET // CHIP
_SCOPE = {
    "channel_only": "Only for this channel and its threads, not the whole server",
    "channel": "Only for that channel or forum, and its threads",
    "reset": "First drop what was set before, for the server or for this channel",
}
_REASON = "Kept on record, where the member can download it"
_CHIPS = {"member": "Whose chips", "amount": "Such as 250 or 2.5k", "reason": _REASON}

Channel = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel


def _in_hundredths(**amounts: int | None) -> dict[str, object]:
    return {name: amount * CHIP for name, amount in amounts.items() if amount is not None}


def _only_for(reply: Reply, channel: Channel | None, channel_only: bool) -> Place | None:
    return Place(reply.server, channel.id) if channel else reply.place if channel_only else None


@app_commands.default_permissions(manage_guild=True)
class Admin(commands.GroupCog, group_name="casino", group_description="Run this server's casino."):
    def __init__(self, casino: Casino) -> None:
        self._casino = casino

    @app_commands.command(description="Set a preset or any rules, and see the house edge.")
    @app_commands.describe(
        preset="A whole set of rules, which the other options then change",
        decks="Decks in the shoe",
        penetration="Percent of the shoe dealt before a reshuffle",
        hit_soft_17="The dealer hits a soft 17",
        peek="The dealer checks for blackjack before anybody plays",
        blackjack_pays="What a blackjack wins",
        double="Which two-card hands may double",
        double_after_split="A split hand may double",
        split="A pair is two of a rank (J-J) or of a value (J-Q too)",
        max_hands="Hands that a seat can split into; 1 for no splitting",
        insurance="Insurance costs half the bet or all of it, or is off",
        surrender="A hand may be given up for half the bet",
        **_SCOPE,
    )
    @app_commands.choices(preset=[Choice(name=name, value=name) for name in PRESETS])
    async def rules(
        self,
        interaction: discord.Interaction,
        preset: str | None = None,
        decks: Range[int, 1, 8] | None = None,
        penetration: Range[int, 10, 85] | None = None,
        hit_soft_17: bool | None = None,
        peek: bool | None = None,
        blackjack_pays: Payout | None = None,
        double: Doubling | None = None,
        double_after_split: bool | None = None,
        split: Pairing | None = None,
        max_hands: Range[int, 1, 4] | None = None,
        insurance: Insurance | None = None,
        surrender: bool | None = None,
        channel_only: bool = False,
        channel: Channel | None = None,
        reset: bool = False,
    ) -> None:
        rules = {
            "decks": decks,
            "penetration": penetration,
            "hit_soft_17": hit_soft_17,
            "peek": peek,
            "blackjack_pays": blackjack_pays,
            "double": double,
            "double_after_split": double_after_split,
            "split": split,
            "max_hands": max_hands,
            "insurance": insurance,
            "surrender": surrender,
        }
        async with self._casino.answering(interaction) as reply:
            only = _only_for(reply, channel, channel_only)
            await settings.change(self._casino, reply, "rules", rules, preset=preset, only=only, reset=reset)

    @app_commands.command(description="Set bet limits, seats, timers, pace and hints.")
    @app_commands.describe(
        min_bet="The smallest bet",
        max_bet="The largest bet",
        seats="Seats at a table",
        bet_seconds="Time to bet, from the first bet",
        insurance_seconds="Time to decide on insurance",
        turn_seconds="Time to move",
        solo_seconds="Time to move while nobody else is waiting",
        pace="Seats play one after another, or all at once under one clock",
        hints="Whether the table has a Hint button",
        **_SCOPE,
    )
    async def table(
        self,
        interaction: discord.Interaction,
        min_bet: Range[int, 1, _MOST] | None = None,
        max_bet: Range[int, 1, _MOST] | None = None,
        seats: Range[int, 1, MOST_SEATS] | None = None,
        bet_seconds: Range[int, 5, 60] | None = None,
        insurance_seconds: Range[int, 5, 60] | None = None,
        turn_seconds: Range[int, 10, 300] | None = None,
        solo_seconds: Range[int, 10, 3600] | None = None,
        pace: Pace | None = None,
        hints: bool | None = None,
        channel_only: bool = False,
        channel: Channel | None = None,
        reset: bool = False,
    ) -> None:
        terms = _in_hundredths(min_bet=min_bet, max_bet=max_bet) | {
            "seats": seats,
            "bet_seconds": bet_seconds,
            "insurance_seconds": insurance_seconds,
            "turn_seconds": turn_seconds,
            "solo_seconds": solo_seconds,
            "pace": pace,
            "hints": hints,
        }
        async with self._casino.answering(interaction) as reply:
            only = _only_for(reply, channel, channel_only)
            await settings.change(self._casino, reply, "table", terms, only=only, reset=reset)

    @app_commands.command(description="Set the starting chips, daily, bailout, gift cap and currency.")
    @app_commands.describe(
        starting_chips="What a new player has",
        daily="The daily; 0 turns it off",
        streak_bonus="Added to the daily for each day in a row, up to the seventh",
        bailout="For a player who is broke, at most hourly; 0 turns it off",
        gift_cap="The most a member can send, and receive, in a day; 0 turns gifts off",
        currency="What chips are called",
        reset="First go back to the defaults",
    )
    async def economy(
        self,
        interaction: discord.Interaction,
        starting_chips: Range[int, 0, _MOST] | None = None,
        daily: Range[int, 0, _MOST] | None = None,
        streak_bonus: Range[int, 0, _MOST] | None = None,
        bailout: Range[int, 0, _MOST] | None = None,
        gift_cap: Range[int, 0, _MOST] | None = None,
        currency: Range[str, 1, 20] | None = None,
        reset: bool = False,
    ) -> None:
        amounts = _in_hundredths(
            starting_chips=starting_chips,
            daily=daily,
            streak_bonus=streak_bonus,
            bailout=bailout,
            gift_cap=gift_cap,
        )
        async with self._casino.answering(interaction) as reply:
            await settings.change(
                self._casino, reply, "economy", amounts | {"currency": currency}, reset=reset
            )

    @app_commands.command(description="Keep play to certain channels. Threads follow their parent.")
    @app_commands.describe(
        allow="Add a channel to the list", disallow="Take one off it", everywhere="Clear the list"
    )
    async def channels(
        self,
        interaction: discord.Interaction,
        allow: Channel | None = None,
        disallow: Channel | None = None,
        everywhere: bool = False,
    ) -> None:
        async with self._casino.answering(interaction) as reply:
            ids = allow.id if allow else None, disallow.id if disallow else None
            await settings.change_channels(self._casino, reply, *ids, everywhere)

    @app_commands.command(name="settings", description="Everything in force in this channel.")
    async def show_settings(self, interaction: discord.Interaction) -> None:
        async with self._casino.answering(interaction) as reply:
            await settings.show(self._casino, reply)

    @app_commands.command(description="Add chips to a member's balance.")
    @app_commands.describe(**_CHIPS)
    async def give(
        self,
        interaction: discord.Interaction,
        member: discord.User,
        amount: str,
        reason: Range[str, 1, LONGEST_REASON],
    ) -> None:
        async with self._casino.answering(interaction) as reply:
            await members.adjust(self._casino, reply, "give", member, amount, reason)

    @app_commands.command(description="Take chips from a member's balance.")
    @app_commands.describe(**_CHIPS)
    async def take(
        self,
        interaction: discord.Interaction,
        member: discord.User,
        amount: str,
        reason: Range[str, 1, LONGEST_REASON],
    ) -> None:
        async with self._casino.answering(interaction) as reply:
            await members.adjust(self._casino, reply, "take", member, amount, reason)

    @app_commands.command(name="set", description="Set a member's balance.")
    @app_commands.describe(**_CHIPS)
    async def set_balance(
        self,
        interaction: discord.Interaction,
        member: discord.User,
        amount: str,
        reason: Range[str, 1, LONGEST_REASON],
    ) -> None:
        async with self._casino.answering(interaction) as reply:
            await members.adjust(self._casino, reply, "set", member, amount, reason)

    @app_commands.command(description="Every movement of a member's chips.")
    @app_commands.describe(member="Whose chips")
    async def ledger(self, interaction: discord.Interaction, member: discord.User) -> None:
        async with self._casino.answering(interaction) as reply:
            await members.show_ledger(self._casino, reply, str(member.id))

    @app_commands.command(description="Stop a member from betting, claiming and giving.")
    @app_commands.describe(member="Whom to ban", reason=_REASON)
    async def ban(
        self,
        interaction: discord.Interaction,
        member: discord.User,
        reason: Range[str, 1, LONGEST_REASON] = "",
    ) -> None:
        async with self._casino.answering(interaction) as reply:
            await members.set_ban(self._casino, reply, member, reason, banned=True)

    @app_commands.command(description="Lift a ban.")
    @app_commands.describe(member="Whose ban", reason=_REASON)
    async def unban(
        self,
        interaction: discord.Interaction,
        member: discord.User,
        reason: Range[str, 1, LONGEST_REASON] = "",
    ) -> None:
        async with self._casino.answering(interaction) as reply:
            await members.set_ban(self._casino, reply, member, reason, banned=False)

    @app_commands.command(description="Close this channel's table. Open hands stand and settle.")
    async def close(self, interaction: discord.Interaction) -> None:
        async with self._casino.answering(interaction) as reply:
            await books.close_table(self._casino, reply)

    @app_commands.command(description="The house's totals for this season.")
    async def house(self, interaction: discord.Interaction) -> None:
        async with self._casino.answering(interaction) as reply:
            await books.show_house(self._casino, reply)

    @app_commands.command(description="What admins have changed, and who did it.")
    async def log(self, interaction: discord.Interaction) -> None:
        async with self._casino.answering(interaction) as reply:
            await books.show_changes(self._casino, reply)

    @app_commands.command(name="end-season", description="Keep the final standings and reset all balances.")
    async def end_season(self, interaction: discord.Interaction) -> None:
        async with self._casino.answering(interaction) as reply:
            await books.ask_to_end_season(self._casino, reply)

    @app_commands.command(description="Download all balances as a CSV file.")
    async def export(self, interaction: discord.Interaction) -> None:
        async with self._casino.answering(interaction) as reply:
            await books.export(self._casino, reply)

    @app_commands.command(name="import", description="Set balances from a CSV file, after a preview.")
    @app_commands.describe(file="A CSV file with a column of user ids and a column of balances")
    async def import_balances(self, interaction: discord.Interaction, file: discord.Attachment) -> None:
        async with self._casino.answering(interaction) as reply:
            await books.preview_import(self._casino, reply, file)
