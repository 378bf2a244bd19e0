"""The messages of all live tables, and when to repost one at the bottom of its channel."""

from contextlib import suppress

from bot.dealer.view import Hint, TableChanged, TableView
from bot.store.errors import StorageError
from bot.text.messages import Message, joined, msg
from bot.ui.reply import Reply
from bot.ui.screens.channel import ChannelScreen
from bot.ui.screens.screen import Screen, ScreenTools
from bot.ui.screens.thread import ThreadScreen


class Screens:
    def __init__(self, tools: ScreenTools) -> None:
        self._tools = tools
        self._screens: dict[int, Screen] = {}  # by table
        self._interrupted: set[int] = set()  # tables that have not been shown since the start

    def on_table_changed(self, changed: TableChanged) -> None:
        self._tools.tasks.start(self.redraw(changed.view))

    async def on_restart(self) -> None:
        self._interrupted = await self._tools.postings.unfinished()

    async def redraw(self, view: TableView) -> None:
        """Show a change that did not come from a click on the table."""
        (await self._screen(view)).refresh()

    async def repost(self, reply: Reply, view: TableView) -> Message | None:
        """Answer with the table as a new message.

        A player whose turn it is not can do that once a round. After that, this returns a link to the table.
        """
        screen = await self._screen(view)
        bystander = view.playing and all(seat.user != reply.player.id for seat in view.waited_for)
        if isinstance(screen, ChannelScreen) and bystander:
            if screen.message and screen.reposted_in_round == view.number:
                screen.refresh()
                return screen.link
            screen.reposted_in_round = view.number
        await screen.answer(reply, as_new_message=True)
        return None

    async def answer_click(self, reply: Reply, view: TableView, *, after_round: int | None) -> None:
        """`after_round` is the last round's number if the click came between rounds, or else None."""
        screen = await self._screen(view)
        clicked_the_table = self._clicked_the_table(screen, reply)
        if not isinstance(screen, ChannelScreen):
            await screen.answer(reply, as_new_message=not clicked_the_table)
        elif clicked_the_table:
            moves = after_round is not None and bool(view.seats) and screen.should_repost(after_round)
            await screen.answer(reply, as_new_message=moves)
        else:
            screen.refresh()
            await reply.say(joined(" ", msg("That counted, but the table has moved."), screen.link))

    async def show_hint(self, reply: Reply, view: TableView, hint: Hint | None) -> None:
        """Answer with a private table, and the hint in its message."""
        screen = await self._screen(view)
        if hint and (screen.view.number, screen.view.turn) == (view.number, view.turn):
            screen.set_hint(hint)
        await screen.answer(reply, as_new_message=not self._clicked_the_table(screen, reply))

    async def catch_up(self, reply: Reply, view: TableView) -> None:
        """After a stale click, answer with the current table, unless its message shows that already."""
        screen = await self._screen(view)
        if self._clicked_the_table(screen, reply) and screen.behind:
            await screen.answer(reply, as_new_message=False)
        else:
            screen.refresh()

    async def link_to(self, view: TableView) -> Message | None:
        """A link to a tournament's table, or None while it has no message."""
        screen = await self._screen(view)
        assert isinstance(screen, ThreadScreen)
        screen.check()
        return screen.link if screen.message else None

    def lose_thread(self, thread: int) -> None:
        for screen in list(self._screens.values()):
            if isinstance(screen, ThreadScreen):
                screen.lose_thread(thread)
                screen.refresh()

    async def stop(self) -> None:
        await self._tools.tasks.stop(grace_seconds=1)
        for screen in self._screens.values():
            screen.stop()

    async def _screen(self, view: TableView) -> Screen:
        if view.ref.id not in self._screens:
            self._screens.setdefault(view.ref.id, await self._new_screen(view))
        screen = self._screens[view.ref.id]
        screen.set_view(view)
        self._tools.hints.delete_spent(screen.view)
        if view.ref.id in self._interrupted:
            self._interrupted.remove(view.ref.id)
            screen.on_restart()
        return screen

    async def _new_screen(self, view: TableView) -> Screen:
        if view.ref.kind.private:
            return Screen(self._tools, self._release, view)
        posted = await self._tools.postings.load(view.ref.id)
        kind = ThreadScreen if view.ref.kind.thread_name(view.ref, view.ordinal) else ChannelScreen
        return kind(self._tools, self._release, view, posted)

    @staticmethod
    def _clicked_the_table(screen: Screen, reply: Reply) -> bool:
        if clicked := reply.clicked:
            screen.adopt_unseen(clicked.id)
        return bool(clicked and clicked.id == screen.message)

    def _release(self, screen: Screen) -> None:
        table_id = screen.view.ref.id

        async def mark_drawn() -> None:
            with suppress(StorageError):  # The next start then redraws the table, which is harmless.
                await self._tools.postings.mark_drawn(table_id)

        if self._screens.get(table_id) is screen:
            del self._screens[table_id]
            if not screen.needs_redraw:
                self._tools.tasks.start(mark_drawn())
