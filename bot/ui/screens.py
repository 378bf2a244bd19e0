"""The screens of all live tables, and when a table moves to the bottom of its channel."""

from contextlib import suppress

import discord

from bot.bank.bank import Clock
from bot.dealer.view import TableView
from bot.store.database import StorageTrouble
from bot.store.postings import Postings
from bot.ui.cards import Faces
from bot.ui.limits import Pacer
from bot.ui.reply import Reply
from bot.ui.screen import Screen, Stage
from bot.workers import Tasks


class Screens:
    def __init__(
        self, client: discord.Client, postings: Postings, clock: Clock, faces: Faces, pacer: Pacer
    ) -> None:
        self._screens: dict[int, Screen] = {}
        self._tasks = Tasks()
        self._stage = Stage(client, clock, faces, pacer, self._tasks, postings, self._release)

    def redraw(self, view: TableView) -> None:
        """Show a change that no click asked for."""

        async def tend() -> None:
            (await self._screen(view)).tend()

        self._tasks.start(tend())

    async def answer_command(self, reply: Reply, view: TableView) -> None:
        """Bring the table down. Once a round is enough for anyone whose turn it is not."""
        screen = await self._screen(view)
        if view.playing and all(seat.user != reply.player.id for seat in view.waited_for):
            if screen.message and screen.moved_in_round == view.number:
                booked = any(seat.bet and seat.user == reply.player.id for seat in view.seats)
                news = "Your bet is in for the next round." if booked else "A round is being played."
                screen.tend()
                await reply.say(f"{news} [Go to the table]({screen.link})")
                return
            screen.moved_in_round = view.number
        await screen.answer(reply, as_new_message=True)

    async def answer_click(self, reply: Reply, view: TableView, *, between_rounds: bool) -> None:
        screen = await self._screen(view)
        if self._clicked_the_table(screen, reply):
            await screen.answer(reply, as_new_message=between_rounds and screen.old)
        else:
            screen.tend()
            await reply.say(f"That counted, but the table has moved. [Go to the table]({screen.link})")

    async def catch_up(self, reply: Reply, view: TableView) -> None:
        """For a click on an old picture: answer with the table, unless the message shows it already."""
        screen = await self._screen(view)
        if self._clicked_the_table(screen, reply) and screen.behind:
            await screen.answer(reply, as_new_message=False)
        else:
            screen.tend()

    async def stop(self) -> None:
        await self._tasks.stop(grace_seconds=1)
        for screen in self._screens.values():
            screen.stop()

    async def _screen(self, view: TableView) -> Screen:
        channel = view.place.channel
        if channel not in self._screens:
            posted = await self._stage.postings.load(channel)
            self._screens.setdefault(channel, Screen(self._stage, view, posted))
        screen = self._screens[channel]
        screen.note(view)
        return screen

    @staticmethod
    def _clicked_the_table(screen: Screen, reply: Reply) -> bool:
        if clicked := reply.interaction.message:
            screen.adopt_unseen(clicked.id)
        return bool(clicked and clicked.id == screen.message)

    def _release(self, screen: Screen) -> None:
        channel = screen.view.place.channel

        async def mark_tidy() -> None:
            with suppress(StorageTrouble):  # Then the next start draws the table once more.
                await self._stage.postings.mark_tidy(channel)

        if self._screens.get(channel) is screen:
            del self._screens[channel]
            if not screen.owes_work:
                self._tasks.start(mark_tidy())
