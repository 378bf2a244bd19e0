"""The real bot on SimCord's browser preview, with a throwaway database."""

import asyncio
import logging
import sys
import tempfile
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import discord
import simcord
import typer
from simcord.preview import Preview

from bot.app import create_bot
from bot.bank.terms import Look
from bot.cli.demo.challenge import play_challenges
from bot.cli.demo.clock import move_clock, run_in_real_time
from bot.cli.demo.locales import give_locales
from bot.cli.demo.page import LivePreview, card_pictures
from bot.cli.demo.past import play_past_days
from bot.cli.demo.typed import TypedCommands
from bot.cli.stopping import until_signalled
from bot.engine.shoe import Shuffle, fair_shuffle
from bot.place import Place, Player
from bot.settings import Settings
from bot.text.languages import SOURCE, language_for
from bot.text.localizer import Localizer
from bot.text.messages import joined, msg

PLAYERS = ("Ana", "Ben", "Cho", "Dev")
ROLES = ("Champion", "High Roller", "Regular", "Staff")
HOW_TO_PLAY = joined(
    "\n",
    msg("Press a button on the table below, or type `/blackjack bet:100`."),
    msg(
        "Four friends have played here for a week: "
        "try `/challenge`, `/leaderboard`, `/stats`, `/shop` and `/help`."
    ),
    msg("`/tournament practice` seats you against three computers, and `/practice` trains you."),
    msg("The menu at the top changes who you are. Ana is an admin."),
)
TICK_SECONDS = 0.1


class Demo(NamedTuple):
    env: simcord.Env
    channel: simcord.ChannelHandle
    players: list[simcord.MemberActor]
    preview: Preview
    typed: TypedCommands


@asynccontextmanager
async def open_demo(
    port: int | None = None,
    shuffle: Shuffle = fair_shuffle,
    language: str = SOURCE,
    look: Look = "cards",
    run: Callable[[discord.Client], AbstractAsyncContextManager[simcord.Env]] = simcord.run,
) -> AsyncIterator[Demo]:
    """Open the demo. By default its clock stands still, for tests and screenshots."""
    with tempfile.TemporaryDirectory(prefix="blackjack-demo-") as folder:
        # Built from the defaults alone, so that a real bot's settings cannot reach the demo.
        bot = create_bot(
            Settings(environment={}, database=Path(folder, "demo.db"), backups=0), shuffle=shuffle
        )
        async with run(bot) as env:
            try:
                if bot.user:
                    await bot.user.edit(username="Dealer")
                guild = env.create_guild("Demo")
                # The page shows one channel, so a tournament's tables must not go into threads.
                no_threads = discord.PermissionOverwrite(create_public_threads=False)
                channel = guild.create_text_channel("blackjack", overwrites={guild.default_role: no_threads})
                rights = discord.Permissions(manage_guild=True, manage_roles=True)
                admins = guild.create_role("Admins", permissions=rights)
                roles = {name: guild.create_role(name) for name in ROLES}
                players = [
                    guild.add_member(env.create_user(name), roles=[admins] if name == PLAYERS[0] else [])
                    for name in PLAYERS
                ]
                guide = guild.add_member(env.create_user("Guide"), roles=[admins])
                move_clock(env, datetime.now(UTC))
                if language != SOURCE:
                    give_locales(env, lambda _: language)
                    await guide.slash(channel, "casino language", language=language)
                await guide.slash(channel, "casino table", look=look)
                await guide.slash(channel, "casino community", announcements=channel, big_win="0")
                regulars = [Player(player.id, player.name) for player in players]
                place = Place(guild.id, channel.id)
                await play_past_days(bot.casino.bank.database, place, regulars, env.now().timestamp())
                await play_challenges(bot.casino.bank.database, guild.id, regulars, env.now().timestamp())
                await _start_community_life(guide, channel, roles)
                localizer = Localizer(language_for(language))
                await guide.send(channel, localizer.say(HOW_TO_PLAY))
                await players[0].slash(channel, "blackjack")
                cards = await card_pictures(bot)
                async with LivePreview(
                    env, channel, players, assets=cards, language=language, port=port
                ) as page:
                    typed = TypedCommands(env, bot.tree, channel, players, guide, roles, localizer)
                    yield Demo(env, channel, players, page, typed)
            finally:
                await bot.close()


async def _start_community_life(
    admin: simcord.MemberActor, channel: simcord.ChannelHandle, roles: dict[str, simcord.RoleHandle]
) -> None:
    """Naming the channel again makes the bot post last week's podium and yesterday's results."""
    await admin.slash(channel, "casino community", announcements=channel, champion_role=roles["Champion"])
    await admin.slash(channel, "casino sell", role=roles["Regular"], price="250", days=7)
    await admin.slash(channel, "casino sell", role=roles["High Roller"], price="5k")


async def keep_going(demo: Demo) -> None:
    """Run the commands that the visitor types out."""
    while True:
        await asyncio.sleep(TICK_SECONDS)
        await demo.typed.run_waiting()


def run_demo(port: int | None, browser: bool, language: str) -> None:
    async def serve() -> None:
        async with (
            open_demo(port, language=language, look="felt", run=run_in_real_time) as demo,
            asyncio.TaskGroup() as tasks,
        ):
            typer.echo(f"Play at {demo.preview.url}\nPress Ctrl-C to stop. Nothing is kept.")
            if browser:
                # This runs in the background, since a text-mode browser would not return.
                threading.Thread(target=webbrowser.open, args=(demo.preview.url,), daemon=True).start()
            going = tasks.create_task(keep_going(demo))
            await demo.preview.wait_closed()
            going.cancel()

    logging.getLogger("discord").setLevel(logging.ERROR)
    try:
        asyncio.run(until_signalled(serve()))
    except (OSError, simcord.SetupError) as error:
        sys.exit(f"Error: The demo could not start: {error}")
