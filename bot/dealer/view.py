"""A table as everybody may see it: no hole card, and nothing of the shoe's order or secret."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from bot.bank.events import Event
from bot.bank.terms import TableTerms
from bot.dealer import deadlines
from bot.dealer.step import TableRef
from bot.dealer.table import Notice, Seat, ShoeTag, Sitting, Table
from bot.engine.cards import DECK, Card
from bot.engine.payouts import Result, settle
from bot.engine.round import Box, Decision, Move, Phase
from bot.engine.rules import Rules
from bot.place import Place, Player
from bot.text.messages import Message


class Hint(Struct, frozen=True):
    """Advice on one decision, for a private table's own message."""

    move: Move
    lines: list[Message]


class TableView(Struct, frozen=True, kw_only=True):
    ref: TableRef
    revision: int
    number: int
    turn: str
    phase: Phase | None  # None while a new table shows no round
    rules: Rules
    terms: TableTerms
    currency: str
    language: str
    shoe: ShoeTag
    cards_left: int
    seats: tuple[Seat, ...]
    waited_for: list[Seat]
    deadline: float | None
    seconds_allowed: int
    offered: tuple[Move, ...]
    unaffordable: tuple[Move, ...]
    dealer: tuple[Card, ...]  # only the upcard until the round is over
    boxes: tuple[Box, ...]
    players: tuple[Player, ...]
    timeouts: tuple[Decision, ...]
    results: tuple[Result, ...]
    cut_short: bool  # The dealer stood on a hand before its time was up.
    balances: tuple[int, ...]
    last_nets: tuple[tuple[Player, int], ...]
    notices: tuple[Notice, ...]
    ordinal: int
    starter_bet: int
    bailouts: bool
    is_unseen: bool
    kind_state: Any
    kind_players: tuple[Player, ...]
    sittings: tuple[Sitting, ...]
    just_settled: bool  # The step that made this view ended a round.
    reveal_seconds: float
    felt: str
    # The table's screen fills in the rest.
    revealing: bool = False  # The dealer is still drawing, so there are no results yet.
    news: Mapping[int, list[Message]] | None = None  # by box: new badges, bests and ranks
    hint: Hint | None = None

    @property
    def is_pictured(self) -> bool:
        """A felt that was bought shows in either look."""
        return self.terms.look == "felt" or bool(self.felt)

    @property
    def is_live(self) -> bool:
        """Whether the table can change without a click, and so has to be kept in memory."""
        return bool(self.seats) and self.ref.kind.has_clock

    @property
    def place(self) -> Place:
        return self.ref.place

    @property
    def playing(self) -> bool:
        return self.phase in (Phase.INSURANCE, Phase.PLAY)


class TableChanged(Event, frozen=True):
    """The table changed without a click, so its message needs an edit."""

    view: TableView


def view_of(ref: TableRef, table: Table, *, just_settled: bool = False) -> TableView:
    round_, playing, shoe = table.round, table.playing, table.shoe
    dealt = playing.position if playing else shoe.dealt
    decisions = round_.decisions if round_ else ()
    return TableView(
        ref=ref,
        revision=table.revision,
        number=table.number,
        turn=table.turn,
        phase=round_.phase if round_ else None,
        rules=table.rules,
        terms=table.terms,
        currency=table.currency,
        language=table.language,
        shoe=shoe,
        cards_left=(shoe.size or table.rules.decks * len(DECK)) - dealt,
        seats=table.seats,
        waited_for=table.waited_for,
        deadline=deadlines.deadline(table, ref.kind),
        seconds_allowed=deadlines.seconds_allowed(table, ref.kind),
        offered=table.offered,
        unaffordable=table.unaffordable,
        dealer=playing.dealer[:1] if playing else round_.dealer if round_ else (),
        boxes=round_.boxes if round_ else (),
        players=table.players,
        timeouts=tuple(made for made in decisions if made.timed_out and made.box not in table.cut_short),
        results=tuple(settle(round_, box) for box in round_.boxes) if round_ and not playing else (),
        cut_short=bool(table.cut_short),
        balances=table.balances,
        last_nets=table.last_nets,
        notices=table.notices,
        ordinal=table.ordinal,
        starter_bet=table.starter_bet,
        bailouts=table.bailouts,
        is_unseen=bool(table.unseen_since),
        kind_state=table.kind_state,
        kind_players=tuple(ref.kind.players(table)),
        sittings=table.sittings,
        just_settled=just_settled,
        reveal_seconds=table.reveal_seconds,
        felt=table.felt,
    )
