"""What players do at a table. Each action makes a `Request`: the call, and what it means if it counts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bot.dealer import betting, dealing, leaving, playing, shuffling
from bot.dealer.bet_sizes import Size
from bot.dealer.playing import Seen
from bot.engine.round import Move
from bot.engine.side_bets import NO_SIDES, SideBet
from bot.place import Player
from tests.simulation.model import CHIP


@dataclass
class Request:
    kind: str
    call: Callable  # () -> the coroutine to await
    # (the job's result, the time of the call), for each commit. At a table it sees the state before.
    effect: Callable = lambda result, at: None
    actor: int | None = None
    once: bool = False  # A repeat of it must not count.
    counted: int = 0


def named(user):
    return Player(user, str(user))


class Clicks:
    """Methods take the table that the action is made from."""

    def __init__(self, world):
        self.world, self.random = world, world.random
        self._interaction = 0

    def play(self, table):
        """Mostly what the table is waiting for, so that rounds get played."""
        view = table.shown
        if not view or not view.seats:
            return self.bet(table)
        if view.playing:
            return self.move(table, self.random.choice(view.waited_for).user)
        if not view.waited_for:
            return self.random.choice([self.deal, self.deal, self.bet])(table)
        user = self.random.choice(view.waited_for).user
        return self.random.choices([self.bet_again, self.bet, self.leave], [6, 4, 1])[0](table, user)

    def _id(self):
        self._interaction += 1
        return self._interaction

    def _anybody(self, table):
        regular = table.ref.kind.private or self.random.random() < 0.9
        return self.random.choice(table.regulars if regular else self.world.users)

    def _seated(self, table):
        seats = table.shown.seats if table.shown else ()
        return self.random.choice(seats).user if seats else self._anybody(table)

    def _write(self, table, operation, *args, **options):
        async def call():
            await self.world.bank.write(table.server.id, operation, *args, **options)

        return call

    def _act(self, table, action, *args):
        async def call():
            self.world.show(await self.world.dealer.act(table.ref, action, *args))

        return call

    def take_offer(self, table):
        """One of a few, so that many have been spent already, at this table or another."""
        return self.bet(table, offer=1 + self._interaction // 500 * 3 + self.random.randrange(3))

    def bet(self, table, user=None, offer=0):
        user, server = user or self._anybody(table), table.server
        [text] = self.random.choices(list(_BETS), _BETS.values())
        sides = {
            side: self.random.choice(["1", "4", "max", "11"])
            for side in SideBet
            if self.random.random() < 0.15
        }

        def effect(view, at):
            assert not offer or offer not in server.spent_offers, "An offer staked twice."
            server.spent_offers[offer] = user
            server.admit(user, at)
            have = server.balance(user) + _staked_by(table.saved, user)
            placed = _placed(table.saved, view, user)
            if text in ("min", "all"):
                assert placed <= have, "A bet was more than its player had."
            else:
                assert placed == (have // 2 // CHIP if text == "half" else int(text)) * CHIP, "A wrong bet."
            due = {side: placed if typed == "max" else int(typed) * CHIP for side, typed in sides.items()}
            assert _sides_placed(table.saved, view, user).placed == due, "A wrong side bet."
            assert max(due.values(), default=0) <= placed, "A side bet was more than its bet."

        kind = "booking" if table.shown and table.shown.playing else "bet"
        return Request(
            "offer" if offer else kind,
            self._act(table, betting.bet, named(user), text, self._id(), offer, sides),
            effect,
            user,
        )

    def bet_again(self, table, user=None):
        user, number = user or self._seated(table), table.shown.number if table.shown else 0
        size, times = self.random.choice([(Size.SAME, 1), (Size.SAME, 1), (Size.TWICE, 2), (Size.HALF, 0.5)])

        def effect(view, at):
            before, placed = table.saved, _placed(table.saved, view, user)
            assert not before or before.number in (number, number + 1), "A bet counted for a later round."
            if before and before.number != number:
                assert not before.playing or user not in dict(before.players), "A double tap bet twice."
            have = table.server.balance(user) + _staked_by(before, user)
            assert placed <= have, "A bet was more than its player had."
            seat = next((seat for seat in (before.seats if before else ()) if seat.user == user), None)
            if seat and seat.last_bet and not view.playing and view.number == before.number:
                assert placed == _next_bet(seat, times, view.terms, have), "A different bet."
            if (placed, _sides_placed(before, view, user)) != (
                _bet_of(before, user),
                _sides_of(before, user),
            ):
                table.server.admit(user, at)

        call = self._act(table, betting.bet_again, named(user), size, number, self._id())
        return Request("bet again", call, effect, user)

    def withdraw(self, table):
        bettors = [seat.user for seat in table.shown.seats if seat.bet] if table.shown else []
        user = self.random.choice([*bettors, self._seated(table)])

        def effect(view, at):
            assert [seat.bet for seat in view.seats if seat.user == user] == [0], (
                "A bet stayed, or a seat went."
            )

        return Request("withdraw", self._act(table, betting.withdraw, user), effect, user)

    def open_form(self, table):
        call = partial(self.world.dealer.ask, table.ref, betting.mark_typing, self._anybody(table))
        return Request("open the form", call)

    def deal(self, table):
        user, number = self._seated(table), table.shown.number if table.shown else 0

        def effect(view, at):
            # If an admin has taken seats away, those who are left over can no longer bet.
            room = min(sum(not seat.away for seat in table.saved.seats), table.saved.terms.seats)
            bets = sum(bool(seat.bet) for seat in table.saved.seats)
            assert bets >= room, "Deal cut out a player who still had time."
            if view.number == number:  # New terms sent the bets back, so a repeat may be the one that deals.
                self.world.attempt.request.counted = 0

        return Request("deal", self._act(table, dealing.deal_early, named(user), number), effect, user, True)

    def leave(self, table, user=None):
        user = user or self._seated(table)

        def effect(view, at):
            assert not _bet_of(view, user), "A player left, and their undealt bet stayed."

        return Request("leave", self._act(table, leaving.leave, user), effect, user)

    def look(self, table):
        return Request("look", self._act(table, betting.look))

    def move(self, table, user=None):
        user, view = user or self._anybody(table), table.shown
        offered = view.offered if view and view.offered and self.random.random() < 0.95 else list(Move)
        [move] = self.random.choices(offered, [_MOVE_WEIGHTS.get(move, 2) for move in offered])
        seen = Seen(view.number, view.turn, view.revision) if view else Seen(0, "b", 0)

        def effect(after, at):
            box = _box_of(after, user)
            assert table.saved.number == view.number, "A click counted in a later round."
            assert table.saved.boxes[box] == view.boxes[box], (
                "A click counted on a hand that it had not seen."
            )
            assert after.boxes[box] != view.boxes[box], "A move was accepted and not made."

        return Request(move.value, self._act(table, playing.move, user, move, seen), effect, user, True)

    def hint(self, table):
        view = table.shown
        user = self.random.choice(view.waited_for).user if view and view.waited_for else self._anybody(table)

        async def call():
            asked = await self.world.dealer.ask(table.ref, playing.question, user)
            best = asked.position.moves[0]
            await self.world.dealer.ask(table.ref, playing.mark_hinted, user, asked.decision, best)

        return Request("hint", call)

    def add_words(self, table):
        user = self.random.choice(table.regulars)
        call = partial(self.world.dealer.ask, table.ref, shuffling.add_words, named(user), "good luck")
        return Request("add words", call, lambda _, at: table.server.admit(user, at))


def _box_of(view, user):
    return view.players.index(named(user))


def _bet_of(view, user):
    return sum(seat.bet for seat in view.seats if seat.user == user) if view else 0


def _sides_of(view, user):
    return next((seat.sides for seat in view.seats if seat.user == user), NO_SIDES) if view else NO_SIDES


def _staked_by(view, user):
    return _bet_of(view, user) + sum(_sides_of(view, user).placed.values())


def _sides_placed(before, view, user):
    if view.number != (before.number if before else 0):
        return view.boxes[_box_of(view, user)].side_stakes
    return _sides_of(view, user)


def _placed(before, view, user):
    """The bet that a click placed, which may have been dealt to at once."""
    if view.number != (before.number if before else 0):
        return view.boxes[_box_of(view, user)].bet
    return _bet_of(view, user)


_BETS = {"10": 4, "11": 4, "25": 3, "200": 2, "min": 4, "all": 3, "half": 1, "-5": 0.3, "1.5": 0.3}
_MOVE_WEIGHTS = {Move.SPLIT: 12, Move.SURRENDER: 1, Move.HIT: 3}


def _next_bet(seat, times, terms, have):
    """A wallet that cannot cover the bet and its side bets is shared among them in proportion."""

    def scaled(stake):
        return max(int(stake // CHIP * times), 1) * CHIP

    bet = max(min(scaled(seat.last_bet), terms.max_bet), terms.min_bet)
    sides = [min(scaled(stake), bet) for stake in seat.last_sides.placed.values() if terms.side_bets]
    return max(min(bet, bet * have // (bet + sum(sides)) // CHIP * CHIP), terms.min_bet)
