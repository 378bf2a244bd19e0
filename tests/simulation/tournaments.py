"""Tournaments in the simulation: what entrants do, and what each is owed by the cards that were shown."""

import math
from collections import Counter
from typing import NamedTuple

from bot.dealer import playing
from bot.dealer.playing import Seen
from bot.features.tournaments import entering, heats, organising, running, table_kind, views
from bot.features.tournaments.plan import Format, TournamentOptions
from bot.features.tournaments.ranking import DISQUALIFIED
from bot.features.tournaments.table_kind import Tap
from bot.store.queries import tournaments
from tests.simulation.clicks import Clicks, Request, named
from tests.simulation.model import CHIP
from tests.simulation.tables import result_of

ADMIN = 1
STACK, MIN_BET = 100 * CHIP, 10 * CHIP
STILL_IN = 1000


class Advanced(NamedTuple):
    """In place of the result of the job that takes a tournament to its next moment."""

    at: int | None
    to_play: tuple
    to_close: tuple
    to_look_up: frozenset
    tournament: tournaments.SavedTournament
    entrants: list


_advance = running.advance


def advance_telling_the_model(books, number, *looked_up):
    next_, tournament = _advance(books, number, *looked_up), organising.find(books, number)
    return Advanced(*next_, tournament, tournaments.entrants(books.tx, tournament))


class Event:
    """One tournament. It shares no arithmetic with the bot."""

    def __init__(self, server, number, options, counts):
        self.server, self.number, self.options, self._counts = server, number, options, counts
        self.started = self.ended = False
        self.users = {}  # by ticket; 0 for a member who has deleted their data
        self.tickets = 0
        self.views = {}  # by table: the newest that was saved
        self.shown = {}
        self.stacks = {}  # by (table, ticket)
        self.marks = {}  # by (stage, ticket): (when they went out, their stack) after the regular hands
        self.played = Counter()  # hands, by ticket
        self.closes_at = math.inf  # for a race
        self.bettors = set()  # (stage, ticket), for those who were dealt to on a bet of their own
        self.removed = set()  # tickets
        self._waiting_bets = set()  # (table, ticket)
        self._settled = set()

    @property
    def is_race(self):
        return self.options.format is Format.RACE

    def ticket_of(self, user):
        return next((ticket for ticket, holder in self.users.items() if holder == user), None)

    def join(self, user, at):
        assert not self.ended and (self.is_race or not self.started), "A member joined too late."
        assert not self.ticket_of(user), f"Member {user} entered twice."
        self.server.admit(user, at)
        self.server.add(user, -self.options.buy_in)
        self.tickets += 1
        self.users[self.tickets] = user

    def withdraw(self, user):
        ticket = self.ticket_of(user)
        assert not self.ended and (self.is_race or not self.started), "A member withdrew too late."
        assert not any(view.number for view in self._tables_of(ticket)), "A member withdrew after a hand."
        self._pay(self.users.pop(ticket), self.options.buy_in)

    def _can_withdraw(self, ticket, at):
        if not self.is_race:
            return not self.started
        return at < self.closes_at and not any(view.number for view in self._tables_of(ticket))

    def bar(self, user, at, *, for_good):
        """A break, or else a ban or a removal by staff."""
        if (ticket := self.ticket_of(user)) and not self.ended:
            self._counts["tournament", "entrant barred"] += 1
            if self._can_withdraw(ticket, at):
                self.withdraw(user)
            elif for_good:
                self.removed.add(ticket)

    def erase(self, user, at):
        if (ticket := self.ticket_of(user)) and not self.ended:
            self._counts["tournament", "entrant erased"] += 1
            if self._can_withdraw(ticket, at):
                del self.users[ticket]
            else:
                self.users[ticket] = 0

    def start(self, tournament):
        self.started, self.closes_at = True, tournament.ends_at

    def bet(self, view, user):
        self._waiting_bets.add((view.ref.id, self.ticket_of(user)))

    def call_off(self):
        assert not self.ended, "A tournament ended twice."
        self.ended = True
        for user in self.users.values():
            self._pay(user, self.options.buy_in)

    def before_season_end(self, keep_wallets):
        """Final standings count every buy-in."""
        if self.ended or not (self.options.buy_in and self.users):
            return
        self._counts["end season", "tournament goes on" if keep_wallets else "tournament refunded"] += 1
        if keep_wallets:
            for user in self.users.values():
                self._pay(user, self.options.buy_in)
            return
        self.call_off()
        if not self.started:
            number = max(self.server.events) + 1
            self.server.events[number] = Event(self.server, number, self.options, self._counts)

    def after_season_end(self):
        for user in () if self.ended or not self.options.buy_in else filter(None, self.users.values()):
            self.server.add(user, -self.options.buy_in)

    def advance(self, advanced):
        phase = advanced.tournament.phase
        if phase != "open" and not self.started:
            self.start(advanced.tournament)
        if self.ended:
            return
        # The bot looks for leavers only as a stage ends, and one may be back by the last.
        gone = {ticket for ticket, user in self.users.items() if user in self.server.absent}
        self.removed |= {each.ticket for each in advanced.entrants if each.out_at == DISQUALIFIED} & gone
        if phase in ("open", "playing"):
            return
        self.removed |= gone
        self._counts["tournament", f"{self.options.format} {phase}"] += 1
        last_stage = advanced.tournament.stage
        stages = {each.ticket: each.stage for each in advanced.entrants}
        can_win = {
            ticket
            for ticket, user in self.users.items()
            if user and ticket not in self.removed and (stages[ticket], ticket) in self.bettors
        }
        was_played = len(self.users) >= 2 and any(stages[ticket] == last_stage for ticket in can_win)
        assert was_played == (phase == "over"), "Nobody played and it was won, or players were sent home."
        if phase == "too few":
            self.call_off()
            return
        self.ended = True
        places = {each.ticket: each.place for each in advanced.entrants}
        assert places.keys() == self.users.keys(), "The places are not the entrants'."
        assert all(places[ticket] == len(can_win) + 1 for ticket in places.keys() - can_win), (
            "An entrant who cannot win is not last."
        )
        places = {ticket: places[ticket] for ticket in can_win}
        self._require_earned(places)
        for ticket, prize in self._prizes(places).items():
            self._pay(self.users[ticket], prize)

    def follow(self, view):
        self.views[view.ref.id] = view
        contest = view.kind_state
        if view.playing:
            assert len(view.dealer) == 1 and not view.results, "A view holds the hole card."
        assert all(seat.bet <= 1 for seat in view.seats), "A view holds a sealed bet."
        if view.results and (view.ref.id, view.number) not in self._settled:
            self._settled.add((view.ref.id, view.number))
            self._settle(view)
        for each in contest.contenders:
            stack = self.stacks.setdefault((view.ref.id, each.ticket), STACK)
            is_gone = not self.users.get(each.ticket)
            assert is_gone or each.stack == stack, f"A stack is {each.stack}, and the cards make it {stack}."

    def _settle(self, view):
        contest = view.kind_state
        for index, box in enumerate(view.boxes):
            (ticket,) = (each.ticket for each in contest.contenders if each.box == index)
            net = int(result_of(view, box, view.rules)[1])
            self.server.house[-self.number] -= net
            had = self.stacks.get((view.ref.id, ticket), STACK)
            assert MIN_BET <= box.bet <= had, "A bet is outside the limits."
            stack = self.stacks[view.ref.id, ticket] = had + net
            self.played[ticket] += 1
            if (view.ref.id, ticket) in self._waiting_bets:
                self.bettors.add((contest.stage, ticket))
            if view.number <= self.options.hands:
                self.marks[contest.stage, ticket] = STILL_IN if stack >= MIN_BET else view.number, stack
        assert view.number <= self.options.hands + (0 if self.is_race else 3), "There was a hand too many."
        self._counts["tournament", "play-off"] += view.number > self.options.hands
        self._counts["tournament", "second stage"] += contest.stage > 1

    def _tables_of(self, ticket):
        return [
            view
            for view in self.views.values()
            if ticket in (each.ticket for each in view.kind_state.contenders)
        ]

    def _standing(self, ticket):
        stage = max((view.kind_state.stage for view in self._tables_of(ticket)), default=1)
        out_at, stack = self.marks.get((stage, ticket), (STILL_IN, STACK))
        for hand in range(self.played[ticket] + 1, self.options.hands + 1) if self.is_race else ():
            if out_at == STILL_IN:
                stack -= MIN_BET
                out_at = hand if stack < MIN_BET else STILL_IN
        return stage, out_at, stack

    def _require_earned(self, places):
        standings = {ticket: self._standing(ticket) for ticket in places}
        last_stage = max(view.kind_state.stage for view in self.views.values()) if self.views else 1
        for one, better in standings.items():
            for other, worse in standings.items():
                if better[0] == worse[0] < last_stage or (self.is_race and better == worse):
                    assert places[one] == places[other], "Entrants who are level have different places."
                elif better > worse:
                    assert places[one] < places[other], "A place does not follow from the stacks."

    def _prizes(self, places):
        pool = (self.options.added + self.options.buy_in * len(self.users)) // CHIP
        shares = {**dict.fromkeys((2, 3, 4), ()), **dict.fromkeys((5, 6, 7), (35,))}.get(
            len(self.users), (30, 20)
        )
        by_place = [pool * share // 100 * CHIP for share in shares][: len(places) - 1]
        by_place.insert(0, pool * CHIP - sum(by_place))
        level = Counter(places.values())
        won = {
            ticket: sum(by_place[place - 1 : place - 1 + level[place]]) // level[place]
            for ticket, place in places.items()
        }
        won[min(places, key=lambda ticket: (places[ticket], ticket))] += pool * CHIP - sum(won.values())
        return won

    def _pay(self, user, amount):
        if user and amount:
            self.server.refund(user, amount)


class Entrants(Clicks):
    def tournament(self, table):
        """Mostly what one of the server's tournaments is waiting for."""
        events = [each for each in table.server.events.values() if not each.ended]
        if len(events) < 2 and self.random.random() < (0.05 if events else 1):
            return self._create(table)
        event, chance = self.random.choice(events), self.random.random()
        crowd = len(event.users) >= 2 + event.number * 3 % 9
        if chance < 0.005:
            return self._ask(
                table, "cancel", lambda *_: event.call_off(), organising.cancel, ADMIN, event.number
            )
        user = self.random.choice(self.world.users)
        entrant = self.random.choice([*filter(None, event.users.values())] or [user])
        if chance < 0.03:
            return self._ask(
                table,
                "back out",
                lambda *_: event.withdraw(entrant),
                entering.withdraw,
                event.number,
                entrant,
            )
        if chance < 0.05:
            return self.erase(table, entrant)
        if chance < 0.055:
            return self._ask(
                table,
                "remove entrant",
                lambda _, at: event.bar(entrant, at, for_good=True),
                entering.remove,
                ADMIN,
                event.number,
                named(entrant),
            )
        if chance < 0.08 or not (event.started or crowd):
            return self._ask(
                table, "join", lambda _, at: event.join(user, at), entering.join, event.number, named(user)
            )
        if not event.started:
            return self._ask(
                table,
                "start",
                lambda started, _: event.start(started),
                organising.start_early,
                ADMIN,
                event.number,
            )
        return self._play_in(table, event, entrant)

    def _ask(self, table, kind, effect, operation, *args):
        return Request(kind, self._write(table, operation, *args), effect)

    def _create(self, table):
        format_ = self.random.choice(list(Format))
        options = TournamentOptions(
            format_,
            buy_in=self.random.choice([0, 7, 100]) * CHIP,
            added=self.random.choice([0, 101]) * CHIP,
            hands=self.random.choice([1, 2, 4]),
            start=self.random.choice(["1m", "5m"]),
            stack=STACK,
            min_bet=MIN_BET,
            max_bet=STACK,
            window="10m" if format_ is Format.RACE else None,
        )

        def effect(created, _):
            table.server.events[created.number] = Event(
                table.server, created.number, options, self.world.counts
            )

        return self._ask(table, "create", effect, organising.create, ADMIN, table.place, options)

    def _play_in(self, table, event, user):
        shown = [
            view for view in event.shown.values() if (view.ref.owner == user if event.is_race else view.seats)
        ]
        if not shown:

            async def call():
                ref = await self.world.bank.write(table.server.id, views.table_for, event.number, user)
                self.world.show(await self.world.dealer.act(ref, lambda step: None))

            return Request("my table", call)
        view = self.random.choice(shown)
        if not event.is_race:
            user = self.random.choice(view.waited_for or view.seats).user
        if view.playing:
            return self._move_at(view, user)

        def admit(_, at):
            table.server.admit(user, at)

        def bet(_, at):
            table.server.admit(user, at)
            event.bet(view, user)

        if self.random.random() < 0.1:
            return Request("come back", self._act(view, heats.come_back, named(user)), admit)
        # Where everybody bets the minimum, stacks end level and there is a play-off.
        asked = Tap.MIN if event.number % 2 else self.random.choice([*Tap, "half", "17", "9"])
        return Request(
            "contest bet", self._act(view, table_kind.bet, named(user), asked, view.number, self._id()), bet
        )

    def _move_at(self, view, user):
        move, seen = self.random.choice(view.offered), Seen(view.number, view.turn, view.revision)
        return Request("contest move", self._act(view, playing.move, user, move, seen), once=True)
