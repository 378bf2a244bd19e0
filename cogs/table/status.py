"""The headline and the lines under the cards: what has happened, and whom the table waits for."""

from collections.abc import Iterable

from bot.dealer.table import Notice, NoticeKind, Seat
from bot.dealer.view import TableView
from bot.engine.round import MOVE_NAMES, Phase
from bot.place import Player
from bot.text.messages import Message, joined, layout, msg, plural
from bot.ui import wording
from bot.ui.wording import dotted, small
from cogs.table import payoff, side_bets
from cogs.table.hands import is_crowded
from cogs.table.names import Names

UNHURRIED_SECONDS = 120  # A lone player with this long sees no countdown.
MOST_NAMED_WAITING = 3  # More take a second line, and each is marked beside their cards anyway.


def limits(view: TableView) -> Message:
    lowest, highest = view.terms.min_bet, view.terms.max_bet
    return msg("Bets run from {lowest:chips} to {highest:amount}.", lowest=lowest, highest=highest)


class Status:
    def __init__(self, view: TableView, names: Names) -> None:
        self._view = view
        self._names = names
        self._until = view.deadline or 0

    def headline(self) -> Message | None:
        """None before the first deal."""
        view = self._view
        if not view.playing:
            return payoff.verdict(view) if view.phase else None
        if view.hint:
            return layout("💡 {move}", move=MOVE_NAMES[view.hint.move])
        if view.phase is Phase.INSURANCE:
            return msg("Insurance?")
        if view.ref.kind.private:
            return msg("Your turn")
        if len(view.waited_for) > MOST_NAMED_WAITING:
            return msg("Your turn, everybody")
        return msg(
            "Your turn, {players:list}", players=[self._names.plain(seat.player) for seat in view.waited_for]
        )

    def above_the_buttons(self) -> list[Message]:
        view = self._view
        if view.playing:
            return []
        quiet = payoff.quiet_lines(view, self._names) if view.phase else []
        if is_crowded(view) and any(seat.bet for seat in view.seats):
            quiet = []  # The bets take their room.
        if view.ref.kind.private:
            return [*(quiet or [msg("Bet, and the cards come at once.")]), *self._notices()]
        return [*quiet, *self._notices(), *self._betting()]

    def below_the_buttons(self) -> list[Message]:
        """Lines that vanish when the round ends. Above the buttons, that would move Same bet under Hit."""
        if not self._view.playing:
            return []
        return [*self.turn(), *self._unaffordable(), *self._notices(), *self._footnotes()]

    def _notices(self) -> list[Message]:
        return [self._notice(notice) for notice in self._view.notices]

    def turn(self) -> list[Message]:
        """What the player to move should know: a hint, the price of insurance, and the time left."""
        view = self._view
        lines = list(view.hint.lines) if view.hint else []
        if view.phase is Phase.INSURANCE:
            lines.append(
                msg("It costs half your bet, and pays 2:1 on a dealer blackjack.")
                if view.rules.insurance == "half"
                else msg("It costs your bet again, and pays 2:1 on a dealer blackjack.")
            )
        if view.deadline is None or (len(view.seats) == 1 and view.seconds_allowed >= UNHURRIED_SECONDS):
            return lines
        clock = duration(view.seconds_allowed)
        if view.phase is Phase.INSURANCE:
            return [
                *lines,
                small(msg("⏱️ {clock} to choose · closes {until:when}", clock=clock, until=self._until)),
            ]
        return [*lines, small(msg("⏱️ {clock} a move · stands {until:when}", clock=clock, until=self._until))]

    def _unaffordable(self) -> list[Message]:
        moves = [MOVE_NAMES[move] for move in self._view.unaffordable]
        return [small(msg("Not enough {currency} for {moves:or}", moves=moves))] if moves else []

    def _footnotes(self) -> list[Message]:
        view, lines = self._view, []
        if booked := [self._bet(seat) for seat in view.seats if seat.bet]:
            lines.append(msg("Next round: {bets:list}", bets=booked))
        if leaving := self._names.all_bold(seat.player for seat in view.seats if seat.leaving):
            lines.append(msg("Leaving after this round: {players:list}", players=leaving))
        if view.last_nets and view.ref.kind.private:
            lines.append(msg("Last round: {net:signed}", net=view.last_nets[0][1]))
        elif view.last_nets:
            nets = [
                layout("{name}\N{NO-BREAK SPACE}{net:signed}", name=self._names.plain(player), net=net)
                for player, net in view.last_nets
            ]
            lines.append(msg("Last round: {nets}", nets=dotted(*nets)))
        return [small(line) for line in lines]

    def _figures(self, amounts: Iterable[tuple[Player, Message]]) -> Message:
        template = "{name}\N{NO-BREAK SPACE}{amount}"
        return dotted(*(layout(template, name=self._names.plain(who), amount=each) for who, each in amounts))

    def _betting(self) -> list[Message]:
        view, clock, until = self._view, duration(self._view.seconds_allowed), self._until
        if not view.seats:
            if view.ref.kind.temporary:
                return [msg("This table has gone. `/blackjack` finds you a seat.")]
            # Over an old result, a newcomer has nothing else that says what they would play under.
            has_rules = not view.phase or any(each.news is NoticeKind.NEW_RULES for each in view.notices)
            rules = [] if has_rules else [small(wording.rules_line(view.rules))]
            return [msg("The table is open. Press **Bet** to take a seat."), *rules]
        bets = [self._bet(seat) for seat in view.seats if seat.bet]
        if not bets and len(view.seats) == 1:
            return [] if view.phase else [msg("Place your bets.")]
        if not bets:
            kept = msg("⏱️ {clock} to bet · closes {until:when}", clock=clock, until=until)
            return [small(kept)] if view.phase else [msg("Place your bets."), small(kept)]

        if view.phase and is_crowded(view):
            amounts = self._figures(
                (seat.player, side_bets.with_sides(seat.bet, seat.sides)) for seat in view.seats if seat.bet
            )
            lines = [small(msg("🪙 Bets: {amounts}", amounts=amounts))]
        else:
            lines = [layout("🪙 {bet}", bet=bet) for bet in bets]
        players = self._names.all_bold(seat.player for seat in view.waited_for)
        if len(players) > MOST_NAMED_WAITING:
            lines.append(plural("Waiting for {count} player", "Waiting for {count} players", len(players)))
        elif players:
            lines.append(msg("Waiting for {players:list}", players=players))
        else:
            lines.append(msg("Press **Deal** to start now."))
        return [*lines, small(msg("⏱️ {clock} to bet · cards {until:when}", clock=clock, until=until))]

    def _bet(self, seat: Seat) -> Message:
        player = self._names.bold(seat.player)
        if seat.sides.total:
            return msg(
                "{player} bets {bet:chips}, and {sides:chips} on the side",
                player=player,
                bet=seat.bet,
                sides=seat.sides.total,
            )
        return msg("{player} bets {bet:chips}", player=player, bet=seat.bet)

    def _notice(self, notice: Notice) -> Message:
        view, players = self._view, self._names.all_bold(notice.players)
        stood = msg("Open hands stood.") if view.cut_short else None
        match notice.news:
            case NoticeKind.MISSED:
                return small(msg("Dealt without {players:list}: no bet in time", players=players))
            case NoticeKind.LAPSED:
                return msg("Nobody bet in time, so the seats were given up.")
            case NoticeKind.CLOSED:
                return joined(" ", msg("An admin closed the table."), stood)
            case NoticeKind.SEASON_ENDED:
                return joined(" ", msg("The table closed for the end of the season."), stood)
            case NoticeKind.NEW_RULES:
                return msg("**New rules:** {rules}", rules=wording.rules_line(view.rules))
            case NoticeKind.NEW_LIMITS:
                return joined(" ", msg("**New limits.**"), limits(view))
            case NoticeKind.NO_SIDE_BETS:
                return msg("**Side bets have been turned off.**")
            case NoticeKind.BETS_RETURNED:
                return msg("Waiting bets went back to {players:list}.", players=players)
            case NoticeKind.HAND_FIRST:
                return msg("Finish this hand first. No new bet was taken.")


def duration(seconds: int) -> Message:
    """Phones may not count a timestamp down, so the table also says how long its clock is."""
    minutes, rest = divmod(seconds, 60)
    return msg("{seconds} s", seconds=seconds) if rest else msg("{minutes} min", minutes=minutes)
