"""Grading decisions after the fact.

A round is saved ungraded, so no click waits for the coach. The grader catches up in batches: when
enough rounds have piled up, and whenever somebody asks to see grades.
"""

import asyncio
import logging
from functools import partial
from typing import NamedTuple

from bot.bank.bank import Bank
from bot.bank.books import Books
from bot.coach.grading import grade, worth
from bot.records.rounds import RoundSettled
from bot.records.standings import FEWEST_DECISIONS, periods
from bot.records.stats import note_answer
from bot.store import history, standings
from bot.store.connection import Tx
from bot.store.history import Ungraded
from bot.store.trouble import StorageTrouble
from bot.workers import Tasks, Worker

log = logging.getLogger(__name__)

BATCH = 32


class Marks(NamedTuple):
    decisions: int = 0  # those that count for accuracy
    wrong: int = 0  # of those
    spots: tuple[str, ...] = ()  # of every mistake, hinted or not
    cost: int = 0  # of the mistakes
    given_up: int = 0  # with that of timeouts
    worth: float = 0


class Grader:
    def __init__(self, bank: Bank, worker: Worker, tasks: Tasks) -> None:
        self._database = bank.database
        self._worker = worker
        self._tasks = tasks
        self._rounds_waiting = 0
        self._caught_up: asyncio.Event | None = None
        bank.listeners.after(RoundSettled, self._count_round)

    def _count_round(self, event: RoundSettled) -> None:
        self._rounds_waiting += 1
        if self._rounds_waiting >= BATCH:
            self._wake()

    async def catch_up(self) -> None:
        """Grade what is waiting, before showing grades."""
        if self._caught_up and self._rounds_waiting:
            await self._caught_up.wait()  # That run may have read its last batch before those rounds ended.
        await self._wake().wait()

    def _wake(self) -> asyncio.Event:
        if self._caught_up is None:
            self._caught_up = asyncio.Event()
            self._tasks.start(self._grade_waiting(self._caught_up))
        return self._caught_up

    async def _grade_waiting(self, caught_up: asyncio.Event) -> None:
        try:
            while True:
                self._rounds_waiting = 0
                plays = await self._database.read(lambda tx: history.ungraded(tx, BATCH))
                if plays:
                    marks = await self._worker.run(mark, [(play.record, play.box) for play in plays])
                    await self._database.write(partial(_save, plays, marks))
                if len(plays) < BATCH:
                    return
        except StorageTrouble:
            pass  # They stay ungraded until the next time.
        finally:
            self._caught_up = None
            caught_up.set()


def mark(boxes: list[tuple[bytes, int]]) -> list[Marks]:
    return [_mark(record, box) for record, box in boxes]


def _mark(record: bytes, box: int) -> Marks:
    try:
        round_ = history.decode_round(record)
        grades = grade(round_)
        its_worth = worth(round_, grades)[box]
    except Exception:
        log.exception("A round cannot be graded, and is passed over so that the rest are.")
        return Marks()
    own = [graded for graded, decision in zip(grades, round_.decisions, strict=True) if decision.box == box]
    return Marks(
        decisions=sum(graded.counts for graded in own),
        wrong=sum(graded.counts and graded.mistake for graded in own),
        spots=tuple(graded.spot for graded in own if graded.mistake),
        cost=sum(graded.cost for graded in own if graded.mistake),
        given_up=sum(graded.cost for graded in own),
        worth=its_worth,
    )


def _save(plays: list[Ungraded], all_marks: list[Marks], tx: Tx) -> None:
    for play, marks in zip(plays, all_marks, strict=True):
        if not history.save_grade(tx, play, len(marks.spots), marks.cost):
            continue
        whose = (tx, play.server, play.user, periods(play.season, play.at))
        standings.add_grades(
            *whose, decisions=marks.decisions, mistakes=marks.wrong, cost=marks.given_up, worth=marks.worth
        )
        if marks.decisions:
            standings.score_skill(*whose, FEWEST_DECISIONS)
        for spot in marks.spots:
            note_answer(Books(tx, play.server, play.at), play.user, spot, right=False)
