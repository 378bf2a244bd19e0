"""Making a set's next question."""

from random import Random

from bot.coach import questions
from bot.coach.questions import CHART_SPOTS, Question, Topic
from bot.features import Core
from bot.features.training import sets
from bot.features.training.index_cache import IndexCache
from bot.features.training.sets import QUESTIONS, Session
from bot.place import Requester

REVIEW_EVERY = 5  # Beyond the chart, one question in so many can be a missed spot of it.


async def ask_next(core: Core, requester: Requester, session: Session, question_id: int) -> Session:
    question = await _make(core, requester, session, Random())
    return await core.bank.write(requester.server, sets.ask, requester.user, session, question, question_id)


async def _make(core: Core, requester: Requester, session: Session, rng: Random) -> Question:
    topic, rules, worker = session.topic, session.set.rules, core.workers.quick
    known = await core.bank.read(requester.server, sets.knowledge, requester.user)
    reviews_all, progress = session.set.reviews_all, session.set.answered / (QUESTIONS - 1)
    may_review = reviews_all and topic not in CHART_SPOTS and (session.set.answered + 1) % REVIEW_EVERY == 0
    due = await worker.run_for(requester, questions.due_spots, rules, known) if may_review else []
    if due:
        topic = Topic.HARD  # Any of the chart's topics asks what is due first.
    match topic:
        case Topic.RUNNING_COUNT:
            return questions.about_the_running_count(progress, rng)
        case Topic.TRUE_COUNT:
            return questions.about_the_true_count(rules, progress, rng)
        case Topic.INSURANCE:
            return await worker.run_for(requester, questions.about_insurance, rules, rng)
        case Topic.DEVIATIONS:
            plays = await core.service(IndexCache).plays(requester, rules)
            return questions.about_a_deviation(plays, known, rng)
    return await worker.run_for(requester, questions.about_the_chart, rules, topic, known, reviews_all, rng)
