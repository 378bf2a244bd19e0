"""Every stack at a heat or the final, and who would go on or be paid as things stand."""

from bot.dealer.contest import Contender, Contest
from bot.dealer.view import TableView
from bot.messages import Message, joined, layout, msg
from bot.tournaments import heats
from bot.ui.wording import dotted, small
from cogs.community.podium import MEDALS
from cogs.table.names import Names

GOES_ON, LEVEL, BEHIND = "🟢", "🟡", "⚪"


class Stacks:
    def __init__(self, view: TableView, contest: Contest, names: Names) -> None:
        self._view = view
        self._contest = contest
        self._names = names
        self._level = {each.ticket for tier in heats.ties(contest) for each in tier}

    def in_full(self) -> list[Message]:
        """A line each."""
        lines = [
            dotted(
                layout(
                    "{sign:raw} {name} **{stack:chips}**",
                    sign=sign,
                    name=self._names.plain(each.player),
                    stack=each.stack,
                ),
                *self._notes(each),
            )
            for sign, each in self._signed()
        ]
        return [*lines, small(self._key())] if self._view.seats else lines

    def in_brief(self) -> Message:
        """While the cards need the space."""
        template = "{sign:raw}\N{NO-BREAK SPACE}{name}\N{NO-BREAK SPACE}{stack:chips}"
        stacks = [
            layout(template, sign=sign, name=self._names.plain(each.player), stack=each.stack)
            for sign, each in self._signed()
        ]
        return small(msg("Before this hand: {stacks}", stacks=dotted(*stacks)))

    def verdict(self) -> Message:
        contest = self._contest
        if not contest.over:
            return msg("This table was closed before its last hand.")
        if contest.final:
            return msg("🏆 **{winner:name}** wins the tournament.", winner=contest.contenders[0].name)
        best = self._names.all_bold(each.player for each in contest.contenders[: contest.places])
        after = msg("**My table** leads to the next one, once every table has finished.")
        return joined("\n", msg("{players:and} go on.", players=best), small(after))

    def _signed(self) -> list[tuple[str, Contender]]:
        return [(self._sign(place, each), each) for place, each in enumerate(self._contest.contenders, 1)]

    def _sign(self, place: int, contender: Contender) -> str:
        if contender.ticket in self._level:
            return LEVEL
        if place > self._contest.places:
            return BEHIND
        return MEDALS[place] if self._contest.final else GOES_ON

    def _key(self) -> Message:
        ahead = msg("A medal marks a paid place") if self._contest.final else msg("🟢 would go on")
        return dotted(ahead, msg("🟡 level") if self._level else None)

    def _notes(self, contender: Contender) -> list[Message | None]:
        seats = {seat.user: seat for seat in self._view.seats}
        seat = seats.get(contender.user)
        is_last = seat is not None and seat is self._view.seats[-1]
        return [
            msg("out") if contender.out_at else None,
            msg("by lot, as seat {seat}", seat=contender.seat) if contender.by_lot else None,
            msg("🔒 has bet") if seat and seat.bet else None,
            msg("💤 away") if seat and contender.absent else None,
            msg("acts last") if is_last else None,
        ]
