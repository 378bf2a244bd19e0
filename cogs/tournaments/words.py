"""A tournament in words: its terms, its pool and its standings."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.bank.terms import TableTerms
from bot.features.tournaments import ranking
from bot.features.tournaments.organising import FEWEST_ENTRANTS
from bot.features.tournaments.plan import MOST_ENTRANTS, Format
from bot.features.tournaments.views import AtTable, TournamentView
from bot.place import Player
from bot.store.queries.tournaments import Entrant, TournamentPhase
from bot.text.messages import Message, joined, layout, link, msg, plural
from bot.ui import wording
from bot.ui.podium import MEDALS
from bot.ui.wording import dotted, small, told_apart

FORMATS = {Format.TABLES: msg("At the tables"), Format.RACE: msg("A race")}
FORFEITS = {ranking.NO_BET: msg("placed no bet"), ranking.DISQUALIFIED: msg("removed")}
MOST_NAMES = 12  # in a sentence
LONGEST_NAME = 16  # in a list of many


def title(view: TournamentView) -> Message:
    return msg("## 🏆 Tournament {number}", number=view.tournament.number)


def start(view: TournamentView) -> list[Message]:
    """Each reader sees their own time. The server's time is shown too, since that is what was typed."""
    at, zone = view.tournament.starts_at, view.time_zone
    clock = f"{datetime.fromtimestamp(at, ZoneInfo(zone)):%H:%M}"
    local = msg("{clock:raw} by the server's clock ({zone})", clock=clock, zone=zone)
    repeats = {0: None, 1: msg("every day"), 7: msg("every week")}[view.plan.repeat_days]
    lines = [msg("Starts **{at:when}**, {at:date}.", at=at), small(dotted(local, repeats))]
    if view.plan.window:
        lines.append(msg("Closes {at:date}.", at=at + view.plan.window))
    return lines


def pool(view: TournamentView) -> list[Message]:
    buy_in, added = view.tournament.buy_in, view.tournament.added
    entry = msg("Buy-in **{buy_in:amount}**", buy_in=buy_in) if buy_in else msg("Free to enter")
    lines = [dotted(entry, msg("pool **{pool:amount}**", pool=view.pool))]
    if added:
        lines.append(small(msg("The house has added {added:chips} to the pool.", added=added)))
    if view.pool and view.tournament.phase != TournamentPhase.OVER:
        prizes = [
            layout("{medal:raw}\N{NO-BREAK SPACE}{prize:chips}", medal=MEDALS[place], prize=prize)
            for place, prize in enumerate(view.prizes, 1)
        ]
        lines.append(msg("Prizes: {prizes}", prizes=dotted(*prizes)))
    return lines


def terms(view: TournamentView) -> list[Message]:
    plan = view.plan
    if plan.format is Format.RACE:
        how = msg("**A race.** Play alone, once, at any time before the close. The largest stack wins.")
    else:
        how = msg("**At the tables,** live, with sealed bets. Two go on from each table, up to the final.")
    return [
        how,
        hands_and_limits(plan.hands, plan.stack, plan.table),
        small(msg("Whoever places no bet wins nothing.")),
        small(wording.rules_line(plan.rules)),
    ]


def hands_and_limits(hands: int, stack: int, limits: TableTerms) -> Message:
    return plural(
        "{count} hand with a stack of {stack:chips}, betting {lowest:chips} to {highest:chips}.",
        "{count} hands with a stack of {stack:chips}, betting {lowest:chips} to {highest:chips}.",
        hands,
        stack=stack,
        lowest=limits.min_bet,
        highest=limits.max_bet,
    )


def entered(view: TournamentView) -> Message:
    if not view.entrants:
        return msg("Nobody has entered yet. It takes two.")
    who = msg(
        "**Entered ({count}):** {names}",
        count=len(view.entrants),
        names=_some([each.player for each in view.entrants]),
    )
    is_full = len(view.entrants) >= MOST_ENTRANTS[view.plan.format]
    return joined("\n", who, small(msg("The tournament is full.")) if is_full else None)


def finishers(view: TournamentView) -> list[Message]:
    finished = msg("Nobody has finished yet.")
    if view.finished:
        finished = msg(
            "**Finished ({count}):** {names}", count=len(view.finished), names=_some(view.finished)
        )
    return [
        finished,
        small(msg("Stacks stay sealed until the close. An unplayed hand costs the minimum bet.")),
    ]


def stage(view: TournamentView) -> Message:
    if len(view.tables) == 1:
        return msg("**The final**")
    return msg(
        "**Stage {stage}** · {tables} tables · two go on from each",
        stage=view.tournament.stage,
        tables=len(view.tables),
    )


def table(view: TournamentView, at: AtTable, most: int) -> Message:
    """A table's progress, with the stacks of its first `most` players."""
    name = msg("Table {number}", number=at.number)
    if at.posted.message:
        name = link(
            name, view.tournament.server, at.posted.shown_in or view.tournament.channel, at.posted.message
        )
    progress = msg("{played} of {hands} hands played", played=at.hands, hands=view.plan.hands)
    if at.has_finished:
        progress = msg("finished")
    elif at.hands >= view.plan.hands:
        progress = msg("play-off")
    leaders = at.entrants[:most]
    stacks = [
        layout("{name}\N{NO-BREAK SPACE}{stack:chips}", name=name, stack=each.stack)
        for each, name in zip(leaders, short_names(each.player for each in leaders), strict=True)
    ]
    return joined("\n", dotted(name, progress), small(dotted(*stacks)))


def places(view: TournamentView, entrants: Sequence[Entrant]) -> list[Message]:
    lines = []
    for each, name in zip(entrants, told_apart([each.player for each in entrants]), strict=True):
        if each.place in MEDALS and each.out_at >= 0:
            who = layout("{medal:raw} **{name}**", medal=MEDALS[each.place], name=name)
        else:
            who = layout("**{place}.** {name}", place=each.place, name=name)
        prize = msg("wins **{prize:chips}**", prize=each.prize) if each.prize else None
        lines.append(dotted(who, _how_far(view, each), prize))
    return lines


def called_off(view: TournamentView) -> Message:
    why = msg("It was cancelled.")
    if view.tournament.phase == TournamentPhase.TOO_FEW and len(view.entrants) >= FEWEST_ENTRANTS:
        why = msg("It was called off for lack of players.")
    elif view.tournament.phase == TournamentPhase.TOO_FEW:
        why = msg("It was called off, with fewer than two entrants.")
    return joined(
        " ", why, msg("Every buy-in went back.") if view.tournament.buy_in and view.entrants else None
    )


def short_names(players: Iterable[Player]) -> list[Message]:
    return told_apart(
        [
            Player(user, name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1].rstrip()}…")
            for user, name in players
        ]
    )


def _how_far(view: TournamentView, entrant: Entrant) -> Message | None:
    if not entrant.user:
        return None
    if entrant.out_at < 0:
        return FORFEITS.get(entrant.out_at)
    if view.plan.format is Format.TABLES and entrant.stage < view.tournament.stage:
        return msg("stage {stage}", stage=entrant.stage)
    if entrant.out_at > view.plan.hands:
        return msg("out at play-off hand {hand}", hand=entrant.out_at - view.plan.hands)
    if entrant.out_at:
        return msg("out at hand {hand}", hand=entrant.out_at)
    if entrant.hands > view.plan.hands:
        return msg("stack {stack:chips} after a play-off", stack=entrant.stack)
    return msg("stack {stack:chips}", stack=entrant.stack)


def _some(players: Sequence[Player]) -> Message:
    names = short_names(players[:MOST_NAMES])
    if more := len(players) - len(names):
        return msg("{names:list} and {more} more", names=names, more=more)
    return layout("{names:list}", names=names)
