"""Every stack at a heat or the final, and who would go on or be paid as things stand."""

from bot.dealer.view import TableView
from bot.features.tournaments import contest
from bot.features.tournaments.state import Contender, TournamentState
from bot.features.tournaments.table_kind import forfeit_reason
from bot.text.messages import Message, joined, layout, msg
from bot.ui.podium import MEDALS
from bot.ui.wording import dotted, small
from cogs.table.names import Names
from cogs.tournaments.words import FORFEITS

GOES_ON, LEVEL, BEHIND = "🟢", "🟡", "⚪"


class Stacks:
    def __init__(self, view: TableView, state: TournamentState, names: Names) -> None:
        self._view = view
        self._state = state
        self._names = names
        self._level = {each.ticket for tier in contest.ties(state) for each in tier}

    def in_full(self) -> list[Message]:
        """One line for each player."""
        return [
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

    def unrevealed(self) -> list[Message]:
        """`in_full`, while the dealer draws: in the order of the seats, and with no stacks."""
        by_seat = sorted(self._state.contenders, key=lambda each: each.seat)
        return [
            layout("{sign:raw} {name} …", sign=BEHIND, name=self._names.plain(each.player))
            for each in by_seat
        ]

    def in_brief(self) -> Message:
        """One line for all, while the cards need the space."""
        template = "{sign:raw}\N{NO-BREAK SPACE}{name}\N{NO-BREAK SPACE}{stack:chips}"
        stacks = [
            layout(template, sign=sign, name=self._names.plain(each.player), stack=each.stack)
            for sign, each in self._signed()
        ]
        return small(msg("Before this hand: {stacks}", stacks=dotted(*stacks)))

    def verdict(self) -> Message:
        state = self._state
        if not state.over:
            return msg("This table was closed before its last hand.")
        leaders = [each for sign, each in self._signed() if sign != BEHIND]
        if not leaders:
            return msg("Nobody wins at this table.")
        if state.final:
            winners = [each for each in leaders if contest.marks_of(each) == contest.marks_of(leaders[0])]
            if winners[1:]:  # The winner was disqualified after the last hand.
                return msg("🏆 {players:and} share first place.", players=self._in_bold(winners))
            return msg("🏆 {winner} wins the tournament.", winner=self._in_bold(winners)[0])
        best = self._in_bold(leaders)
        after = msg("**My table** leads to the next one, once every table has finished.")
        who = (
            msg("{players:and} go on.", players=best)
            if best[1:]
            else msg("{player} goes on.", player=best[0])
        )
        return joined("\n", who, small(after))

    def _in_bold(self, contenders: list[Contender]) -> list[Message]:
        return self._names.all_bold(each.player for each in contenders)

    def _signed(self) -> list[tuple[str, Contender]]:
        return [(self._sign(place, each), each) for place, each in enumerate(self._state.contenders, 1)]

    def _sign(self, place: int, contender: Contender) -> str:
        if contender.ticket in self._level:
            return LEVEL
        if place > self._state.places or forfeit_reason(contender):
            return BEHIND
        return MEDALS[place] if self._state.final else GOES_ON

    def key(self) -> Message:
        ahead = msg("A medal marks a paid place") if self._state.final else msg("🟢 would go on")
        return dotted(ahead, msg("🟡 level") if self._level else None)

    def _notes(self, contender: Contender) -> list[Message | None]:
        seats = {seat.user: seat for seat in self._view.seats}
        seat = seats.get(contender.user)
        is_last = seat is not None and seat is self._view.seats[-1]
        out = msg("out") if contender.out_at else None
        return [
            None if seat else FORFEITS.get(forfeit_reason(contender), out),
            msg("by lot, as seat {seat}", seat=contender.seat) if contender.by_lot else None,
            msg("🔒 has bet") if seat and seat.bet else None,
            msg("💤 away") if seat and contender.absent else None,
            msg("cannot win without a bet") if seat and contender.never_bet and not seat.bet else None,
            msg("acts last") if is_last else None,
        ]
