"""Making a set's next question."""

from random import Random

from bot.coach import questions
from bot.coach.questions import Question, Topic
from bot.features import Core
from bot.features.training import sets
from bot.features.training.index_cache import IndexCache
from bot.features.training.sets import QUESTIONS, Session
from bot.place import Requester


async def ask_next(core: Core, requester: Requester, session: Session, question_id: int) -> Session:
    question = await _make(core, requester, session, Random())
    return await core.bank.write(requester.server, sets.ask, requester.user, session, question, question_id)


async def _make(core: Core, requester: Requester, session: Session, rng: Random) -> Question:
    rules, progress, worker = session.set.rules, session.set.answered / (QUESTIONS - 1), core.workers.quick
    match session.topic:
        case Topic.RUNNING_COUNT:
            return questions.about_the_running_count(progress, rng)
        case Topic.TRUE_COUNT:
            return questions.about_the_true_count(rules, progress, rng)
        case Topic.INSURANCE:
            return await worker.run_for(requester, questions.about_insurance, rules, rng)
    known = await core.bank.read(requester.server, sets.knowledge, requester.user)
    if session.topic is Topic.DEVIATIONS:
        return questions.about_a_deviation(await core.service(IndexCache).plays(requester, rules), known, rng)
    return await worker.run_for(
        requester, questions.about_the_chart, rules, session.topic, known, session.set.reviews_all, rng
    )
