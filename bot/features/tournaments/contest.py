"""The contest at a table of the `tables` format, real or practice: its seating, order and play-off."""

from msgspec.structs import replace

from bot.dealer import shuffling
from bot.dealer.step import Step
from bot.dealer.table import Seat, Table
from bot.features.tournaments import ranking
from bot.features.tournaments.state import PLAY_OFF_HANDS, Contender, LastBet, TournamentState
from bot.features.tournaments.table_kind import forfeit_reason, state_of


def seats_for(contenders: list[Contender], everybody: int, hands_played: int) -> tuple[Seat, ...]:
    """The seats in playing order, which rotates by one each hand."""
    in_order = sorted(contenders, key=lambda each: (each.seat - 1 - hands_played) % everybody)
    return tuple(Seat(each.user, each.name, away=each.absent) for each in in_order)


def marks_of(contender: Contender) -> ranking.Marks:
    if reason := forfeit_reason(contender):
        return ranking.marks(contender.stack, reason)
    return contender.marks or ranking.marks(contender.stack, contender.out_at)


def ties(state: TournamentState) -> list[list[Contender]]:
    can_win = [each for each in state.contenders if not forfeit_reason(each)]
    return ranking.ties_that_matter(ranking.tiers(can_win, marks_of), state.places, final=state.final)


def change(step: Step, *changed: Contender) -> None:
    state = state_of(step).with_changed(changed)
    ranked = sorted(state.contenders, key=lambda each: (marks_of(each), -each.seat), reverse=True)
    step.table.kind_state = replace(state, contenders=tuple(ranked))


def are_enough(table: Table, players: int) -> bool:
    """Whether play can go on. A lone player still gets a first hand, since nobody wins without a bet."""
    return players >= (2 if table.number else 1)


def enter_hand(step: Step, played: list[Contender]) -> None:
    """Take in the hand that has just been settled, given its players as they now stand."""
    table, before = step.table, state_of(step)
    last_bets = before.last_bets
    if table.number == before.hands:
        stacks = {each.ticket: each.stack for each in before.contenders}
        last_bets = tuple(
            LastBet(each.ticket, stacks[each.ticket], each.last_bet)
            for each in played
            if not forfeit_reason(each)
        )
    table.kind_state = replace(before, last_shoe=table.shoe.id, last_bets=last_bets)
    change(step, *(replace(each, box=None) for each in before.contenders))
    change(step, *(replace(each, marks=(*each.marks, each.stack) if each.marks else ()) for each in played))


def next_to_play(step: Step) -> list[Contender]:
    """Everybody who is still in or, after the last hand, those in a play-off."""
    table, state = step.table, state_of(step)
    still_in = [each for each in state.contenders if not each.out_at]
    if are_enough(table, len(still_in)) and table.number < state.hands:
        return still_in
    change(step, *(replace(each, marks=marks_of(each)) for each in state.contenders))
    level = [each for tier in ties(state_of(step)) for each in tier if not each.out_at]
    return level if table.number < state.hands + PLAY_OFF_HANDS else []


def finish(step: Step) -> None:
    """Draw lots for any tie that is left."""
    state = state_of(step)
    secret = shuffling.secret_of(step, state.last_shoe or step.table.shoe.id)
    for each in (each for tier in ties(state) for each in tier):
        change(step, replace(each, marks=(*marks_of(each), ranking.lot(secret, each.seat)), by_lot=True))
    step.table.kind_state = replace(state_of(step), over=True)
