"""A member's sets of questions, their scores, and when a missed spot comes back."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.bank.books import Books
from bot.coach.questions import Knowledge, Question, Topic
from bot.engine.rules import PRESETS, Rules
from bot.features.records.badge_events import BadgeEvent
from bot.features.records.badges import record_badge_event
from bot.place import Place
from bot.store.queries import practice, spots
from bot.store.queries.practice import TopicRecord
from bot.store.queries.spots import RIGHT_ANSWERS_OWED, SpotRecord
from bot.text.refusal import Refusal

QUESTIONS = 20
PASS_MARK = 18
TABLES_RULES = "table"  # in place of a preset's name

# How many other questions come before a missed spot does, by the right answers that are still owed.
INTERVALS = {3: 3, 2: 10, 1: 30}


class QuestionSet(Struct, frozen=True, omit_defaults=True):
    """It is stored as JSON, so a new field needs a default."""

    preset: str
    rules: Rules
    reviews_all: bool = False  # Missed spots of other topics come back in it too.
    answered: int = 0
    right: int = 0
    question: Question | None = None
    question_id: int = 0  # Its buttons carry this, so that a second tap answers nothing.
    chosen: str | None = None


class Session(NamedTuple):
    topic: Topic
    record: TopicRecord
    set: QuestionSet

    @property
    def awaits_answer(self) -> bool:
        return self.set.question is not None and self.set.chosen is None

    @property
    def is_finished(self) -> bool:
        return self.set.answered == QUESTIONS


class CourseProgress(NamedTuple):
    rules: Rules
    records: Mapping[str, TopicRecord]  # by topic
    known: Knowledge

    @property
    def topics(self) -> list[Topic]:
        return [topic for topic in Topic if topic.exists_under(self.rules)]

    def best(self, topic: Topic) -> int:
        return self.records.get(topic, TopicRecord()).best

    @property
    def next_topic(self) -> Topic:
        """The first that is not passed, or else the one that has had the least practice."""
        unpassed = (topic for topic in self.topics if self.best(topic) < PASS_MARK)
        return next(unpassed, None) or min(self.topics, key=lambda topic: self.records[topic].answers)


def progress(books: Books, user: int, place: Place, preset: str) -> CourseProgress:
    records = practice.load(books.tx, books.server, user)
    rules = books.terms_at(place).rules if preset == TABLES_RULES else PRESETS[preset]
    return CourseProgress(rules, records, knowledge(books, user))


def knowledge(books: Books, user: int) -> Knowledge:
    now, records = _answers_in_all(books, user), spots.load(books.tx, books.server, user)
    missed = sorted((record.due, spot) for spot, record in records.items() if record.weight)
    return Knowledge(
        due=tuple(spot for due, spot in missed if due <= now),
        resting={spot for due, spot in missed if due > now},
        learnt={spot: record.learnt for spot, record in records.items() if not record.weight},
    )


def begin(books: Books, user: int, place: Place, wanted: Topic | None, preset: str) -> Session:
    """Resume the topic's unfinished set, unless other rules are asked for, or else begin a new one."""
    found = progress(books, user, place, preset)
    topic = wanted or found.next_topic
    if not topic.exists_under(found.rules):
        raise Refusal("These rules do not have that move. Add `rules:vegas-strip` to practise it.")
    record = found.records.get(topic, TopicRecord())
    latest = _decode(record.latest_set) if record.latest_set else None
    is_bare = wanted is None and preset == TABLES_RULES
    fits = latest and (latest.rules == found.rules or (is_bare and latest.preset != TABLES_RULES))
    if latest is None or latest.answered == QUESTIONS or not fits:
        latest = QuestionSet(preset, found.rules)
    return _save(books, user, Session(topic, record, replace(latest, reviews_all=wanted is None)))


def load(books: Books, user: int, topic: Topic) -> Session:
    if (record := practice.load(books.tx, books.server, user).get(topic)) is None:
        raise Refusal(
            "That button is out of date. `/{command:raw}` takes you on from here.", command="practice"
        )
    return Session(topic, record, _decode(record.latest_set))


def ask(books: Books, user: int, before: Session, question: Question, question_id: int) -> Session:
    """Save the question, unless another tap has moved the set on since `before`."""
    session = load(books, user, before.topic)
    if session.set != before.set:
        return session
    asked = replace(session.set, question=question, question_id=question_id, chosen=None)
    return _save(books, user, session._replace(set=asked))


def answer(books: Books, user: int, topic: Topic, question_id: int, chosen: str) -> Session:
    session = load(books, user, topic)
    _, record, latest = session
    question = latest.question
    if not (question and session.awaits_answer and question_id == latest.question_id):
        return session
    right = chosen in question.right
    latest = replace(latest, answered=latest.answered + 1, right=latest.right + right, chosen=chosen)
    best = max(record.best, latest.right) if latest.answered == QUESTIONS else record.best
    record = TopicRecord(best, record.streak + 1 if right else 0, record.answers + 1)
    session = _save(books, user, Session(topic, record, latest))
    if question.spot:
        _reschedule(books, user, question, right=right)
    record_badge_event(books, user, BadgeEvent.DRILL, succeeded=right)
    return session


def _reschedule(books: Books, user: int, question: Question, *, right: bool) -> None:
    before = spots.load(books.tx, books.server, user).get(question.spot, SpotRecord())
    owed = max(min(before.weight, RIGHT_ANSWERS_OWED) - 1, 0) if right else RIGHT_ANSWERS_OWED
    due = _answers_in_all(books, user) + INTERVALS[owed] if owed else 0
    learnt = str(question.right[0]) if right else ""
    spots.save(books.tx, books.server, user, question.spot, SpotRecord(owed, due, learnt))


def _answers_in_all(books: Books, user: int) -> int:
    return sum(record.answers for record in practice.load(books.tx, books.server, user).values())


def _save(books: Books, user: int, session: Session) -> Session:
    books.require_not_being_erased()
    record = session.record._replace(latest_set=msgspec.json.encode(session.set).decode())
    practice.save(books.tx, books.server, user, session.topic.value, record)
    return session._replace(record=record)


def _decode(stored: str) -> QuestionSet:
    return msgspec.json.decode(stored, type=QuestionSet)
