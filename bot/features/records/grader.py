"""Grading decisions in the background.

A round is saved ungraded, so no click waits for the coach. The grader catches up with a server in batches:
when enough of its rounds have piled up, and whenever somebody there asks to see grades. So no server waits
for another's backlog.
"""

import asyncio
import logging
import time
from collections import Counter
from functools import partial
from itertools import compress
from typing import NamedTuple

import msgspec

from bot.bank.bank import Bank
from bot.bank.books import Books
from bot.coach.grading import grade, worth
from bot.coach.side_odds import side_bet_cost
from bot.dealer.events import RoundSettled
from bot.engine.shoe import Shoe
from bot.features.records.badge_events import BadgeAttempt, attempts_in
from bot.features.records.badges import record_attempts
from bot.features.records.periods import of_a_past_round
from bot.place import Requester
from bot.runtime.workers import Tasks, Worker
from bot.store.queries import badges, history, periods, shoes, spots, standings
from bot.store.queries.history import Play, Ungraded
from bot.store.tx import Tx
from bot.text.refusal import Refusal

log = logging.getLogger(__name__)

BATCH = 32
TIME_SLICE_SECONDS = 0.05  # of CPU, so that a worker on a busy machine still gets through its batch


class PlayGrades(NamedTuple):
    decisions: int = 0  # decisions that count for accuracy
    wrong: int = 0  # how many of those were mistakes
    spots: tuple[str, ...] = ()  # the spot of every mistake, hinted or not
    cost: int = 0  # the cost of the mistakes
    given_up: int = 0  # the cost of the mistakes and the timeouts
    worth: float = 0
    side_cost: float = 0  # the side bets' cost, already taken off `worth`
    attempts: tuple[BadgeAttempt, ...] = ()  # attempts at badges
    gain: int = 0  # over the chart's moves


class Grader:
    def __init__(self, bank: Bank, worker: Worker, tasks: Tasks) -> None:
        self._database = bank.database
        self._worker = worker
        self._tasks = tasks
        self._rounds_waiting: Counter[int] = Counter()  # by server, like `_caught_up`
        self._caught_up: dict[int, asyncio.Event] = {}

    def count_round(self, event: RoundSettled) -> None:
        self._rounds_waiting[event.server] += 1
        if self._rounds_waiting[event.server] >= BATCH:
            self._wake(event.server)

    async def catch_up(self, server: int) -> None:
        """Grade the server's ungraded rounds. Call it before showing grades."""
        if server in self._caught_up and self._rounds_waiting[server]:
            # The running task may have read its last batch before those rounds ended.
            await self._caught_up[server].wait()
        await self._wake(server).wait()

    async def review(self, requester: Requester, plays: list[Play]) -> list[Play]:
        """Return the plays with fresh grades to show. The standings keep the saved ones."""
        dealt_from = await self._database.read(lambda tx: shoes.shuffled(tx, {play.shoe for play in plays}))
        boxes = [(msgspec.json.encode(play.round), play.box, dealt_from.get(play.shoe)) for play in plays]
        marks: list[PlayGrades] = []
        while len(marks) < len(boxes):
            marks += await self._worker.run_for(requester, grade_boxes, boxes[len(marks) :])
        return [
            play._replace(
                mistakes=len(each.spots),
                cost=each.cost,
                timeout_cost=each.given_up - each.cost,
                gain=each.gain,
            )
            for play, each in zip(plays, marks, strict=True)
        ]

    def _wake(self, server: int) -> asyncio.Event:
        if server not in self._caught_up:
            self._caught_up[server] = asyncio.Event()
            self._tasks.start(self._grade_waiting(server))
        return self._caught_up[server]

    async def _grade_waiting(self, server: int) -> None:
        try:
            while True:
                del self._rounds_waiting[server]
                plays, dealt_from = await self._database.read(partial(_next_batch, server))
                if not plays:
                    return
                boxes = [(play.record, play.box, dealt_from.get(play.shoe)) for play in plays]
                marks = await self._worker.run_for(Requester(server), grade_boxes, boxes)
                await self._database.write(partial(_save, plays[: len(marks)], marks))
                if len(marks) == len(plays) < BATCH:
                    return
        except Refusal:
            pass  # The disk is failing or the worker is busy. The next catch-up retries.
        finally:
            self._caught_up.pop(server).set()


def _next_batch(server: int, tx: Tx) -> tuple[list[Ungraded], dict[int, Shoe]]:
    plays = history.ungraded(tx, server, BATCH)
    return plays, shoes.shuffled(tx, {play.shoe for play in plays})


def grade_boxes(boxes: list[tuple[bytes, int, Shoe | None]]) -> list[PlayGrades]:
    """Grade boxes until the time slice is used up, and at least one. Rules that are not cached take long."""
    marks, slice_ends = [], time.thread_time() + TIME_SLICE_SECONDS
    for record, box, shoe in boxes:
        marks.append(_grade_box(record, box, shoe))
        if time.thread_time() > slice_ends:
            break
    return marks


def _grade_box(record: bytes, box: int, shoe: Shoe | None) -> PlayGrades:
    try:
        round_ = history.decode_round(record)
        grades = grade(round_, shoe)
        its_worth = worth(round_, grades)[box]
        attempts = attempts_in(round_, grades, box)
    except Exception:
        log.exception("A round cannot be graded, and is passed over so that the rest are.")
        return PlayGrades()
    own = [graded for graded, decision in zip(grades, round_.decisions, strict=True) if decision.box == box]
    return PlayGrades(
        decisions=sum(graded.counts for graded in own),
        wrong=sum(graded.counts and graded.mistake for graded in own),
        spots=tuple(graded.spot for graded in own if graded.mistake),
        cost=sum(graded.cost for graded in own if graded.mistake),
        given_up=sum(graded.cost for graded in own),
        worth=its_worth,
        side_cost=side_bet_cost(round_.boxes[box], round_.rules.decks),
        attempts=attempts,
        gain=sum(graded.gain for graded in own),
    )


def _save(plays: list[Ungraded], all_marks: list[PlayGrades], tx: Tx) -> None:
    unfrozen = periods.unfrozen(tx, plays[0].server)
    marked = list(zip(plays, all_marks, strict=True))
    grades = [(play, len(marks.spots), marks.cost, marks.given_up - marks.cost) for play, marks in marked]
    progress = badges.load_each(tx, plays[0].server, {play.user for play, marks in marked if marks.attempts})
    for play, marks in compress(marked, history.save_grades(tx, grades)):
        standings.add_grades(
            tx,
            play.server,
            play.user,
            of_a_past_round(unfrozen, play.season, play.at),
            decisions=marks.decisions,
            mistakes=marks.wrong,
            cost=marks.given_up,
            worth=marks.worth,
            side_cost=marks.side_cost,
        )
        books = Books(tx, play.server, play.at)
        for spot in marks.spots:
            spots.mark_missed(tx, play.server, play.user, spot)
        if marks.attempts:
            record_attempts(books, play.user, marks.attempts, progress[play.user])
