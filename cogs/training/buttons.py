"""Going through a set: its lesson, each question and its marking, and the score."""

from discord import ButtonStyle

from bot.coach.answers import answer
from bot.coach.questions import HandQuestion, Topic
from bot.features.training import asking, sets
from bot.features.training.sets import PASS_MARK, QUESTIONS, TABLES_RULES, Session
from bot.text.messages import Message, layout, msg
from bot.ui.casino import Casino
from bot.ui.layout import BLUE, GOLD, GREEN, RED, Component, Panel, button, picture, row, rows, text
from bot.ui.pictures.mastery import draw_mastery
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import bullets, dotted, rules_line, small
from cogs.coach.counting import HONEST_WORDS
from cogs.table.payoff import SHORTEST_STREAK
from cogs.training import wording
from cogs.training.wording import LESSONS, TOPICS


async def begin(casino: Casino, reply: Reply, topic: Topic | None, preset: str) -> None:
    session = await casino.bank.write(reply.server, sets.begin, reply.player.id, reply.place, topic, preset)
    if session.topic in LESSONS and not session.set.question and session.record.best < PASS_MARK:
        title = layout("## {topic}", topic=TOPICS[session.topic])
        warning = None if session.topic is Topic.TRUE_COUNT else small(HONEST_WORDS)
        lines = text(title, *bullets(*LESSONS[session.topic]), warning)
        await reply.show(Panel(lines, row(_next(session)), colour=BLUE))
    else:
        await _go_on(casino, reply, session)


@route("practice")
async def begin_the_next(casino: Casino, reply: Reply) -> None:
    await begin(casino, reply, None, TABLES_RULES)


@route("practice:{topic}:{preset}")
async def begin_topic(casino: Casino, reply: Reply, topic: Topic, preset: str) -> None:
    await begin(casino, reply, topic, preset)


@route("practice:{topic}:{question_id}:next")
async def go_on(casino: Casino, reply: Reply, topic: Topic, question_id: int) -> None:
    session = await casino.bank.read(reply.server, sets.load, reply.player.id, topic)
    if question_id == session.set.question_id:
        await _go_on(casino, reply, session)
    else:
        await _show(casino, reply, session)


@route("practice:{topic}:{question_id}:screen:{screen}")
async def show_screen(casino: Casino, reply: Reply, topic: Topic, question_id: int, screen: int) -> None:
    session = await casino.bank.read(reply.server, sets.load, reply.player.id, topic)
    await _show(casino, reply, session, screen if question_id == session.set.question_id else 0)


@route("practice:{topic}:{question_id}:answer:{chosen}")
async def mark(casino: Casino, reply: Reply, topic: Topic, question_id: int, chosen: str) -> None:
    session = await casino.bank.write(reply.server, sets.answer, reply.player.id, topic, question_id, chosen)
    await _show(casino, reply, session)


@route("progress:{preset}")
async def show_progress(casino: Casino, reply: Reply, preset: str) -> None:
    progress = await casino.bank.read(reply.server, sets.progress, reply.player.id, reply.place, preset)
    topics = [
        dotted(
            layout("{sign:raw} {topic}", sign=_sign(progress, topic), topic=TOPICS[topic]),
            _out_of(progress.best(topic)) if progress.best(topic) else None,
        )
        for topic in progress.topics
    ]
    chart, files = [], {}
    if reply.interaction.app_permissions.attach_files:
        png, mastered, cells = await casino.workers.slow.run_for(
            reply.requester, draw_mastery, progress.rules, progress.known
        )
        tally = msg("You have mastered {mastered} of {cells} spots.", mastered=mastered, cells=cells)
        key = msg("🟦 mastered · 🟧 missed · ⬜ not yet asked")
        chart, files = [picture("chart.png", tally), text(tally, small(key))], {"chart.png": png}
    await reply.send(Panel(*chart, text(*topics), colour=BLUE), files)


async def _go_on(casino: Casino, reply: Reply, session: Session) -> None:
    if session.is_finished:
        await reply.show(await _score(casino, reply, session))
    elif session.awaits_answer:
        await _show(casino, reply, session)
    else:
        await _show(
            casino, reply, await asking.ask_next(casino.core, reply.requester, session, reply.interaction.id)
        )


async def _show(casino: Casino, reply: Reply, session: Session, screen: int = 0) -> None:
    """The set's current question, or its marking once it has been answered."""
    question, chosen, draw = session.set.question, session.set.chosen, casino.ui.emojis
    if question is None:
        await _go_on(casino, reply, session)
    elif chosen is None:
        lines = text(_heading(session, session.set.answered + 1), *wording.asking(draw, question, screen))
        rules = None if session.topic in (Topic.RUNNING_COUNT, Topic.TRUE_COUNT) else session.set.rules
        footer = text(small(rules_line(rules))) if rules else None
        await reply.show(Panel(lines, *_choices(session, screen), footer, colour=BLUE))
    else:
        found = None
        if isinstance(question, HandQuestion):
            found = await casino.workers.quick.run_for(
                reply.requester, answer, session.set.rules, question.position, question.unseen
            )
        lines = text(_heading(session, session.set.answered), *wording.marking(draw, question, chosen, found))
        colour = GREEN if chosen in question.right else RED
        await reply.show(Panel(lines, row(_next(session), _progress(session)), colour=colour))


def _choices(session: Session, screen: int) -> list[Component]:
    question, ids = session.set.question, (session.topic, session.set.question_id)
    assert question is not None
    if screen + 1 < wording.screens_in(question):
        return [row(button(msg("Next"), show_screen.id(*ids, screen + 1), ButtonStyle.primary))]
    buttons = [button(wording.label(question, each), mark.id(*ids, each)) for each in question.choices]
    return rows(buttons) if isinstance(question, HandQuestion) else [row(*buttons)]


async def _score(casino: Casino, reply: Reply, session: Session) -> Panel:
    topic, record, finished = session
    progress = await casino.bank.read(reply.server, sets.progress, reply.player.id, reply.place, TABLES_RULES)
    passed, following = record.best >= PASS_MARK, progress.next_topic
    doubles = msg("`/practice topic:soft rules:casino` adds soft doubles, which these rules do not allow.")
    return Panel(
        text(
            small(TOPICS[topic]),
            layout("## {score}", score=_out_of(finished.right)),
            dotted(msg("Best {best}", best=record.best), _streak(session)),
            msg("Up next: **{topic}**", topic=TOPICS[following])
            if passed
            else msg("It takes {mark} to pass.", mark=PASS_MARK),
            small(doubles) if topic is Topic.SOFT and finished.rules.double != "any" else None,
        ),
        row(
            button(msg("Go on"), begin_the_next.id(), ButtonStyle.primary) if passed else None,
            button(
                msg("Again"),
                begin_topic.id(topic, finished.preset),
                ButtonStyle.secondary if passed else ButtonStyle.primary,
            ),
            _progress(session),
        ),
        colour=GOLD if finished.right >= PASS_MARK else BLUE,
    )


def _heading(session: Session, number: int) -> Message:
    is_review = session.set.question and session.set.question.is_review
    topic = msg("🔁 Missed before") if is_review else TOPICS[session.topic]
    return small(dotted(topic, layout("{number}/{all}", number=number, all=QUESTIONS), _streak(session)))


def _streak(session: Session) -> Message | None:
    if session.record.streak < SHORTEST_STREAK:
        return None
    return layout("🔥\N{NO-BREAK SPACE}{run}", run=msg("{wins} in a row", wins=session.record.streak))


def _out_of(right: int) -> Message:
    return msg("{earned} of {all}", earned=right, all=QUESTIONS)


def _sign(progress: sets.CourseProgress, topic: Topic) -> str:
    if topic is progress.next_topic:
        return "👉"
    return "✅" if progress.best(topic) >= PASS_MARK else "▫️"


def _next(session: Session) -> Component:
    return button(msg("Next"), go_on.id(session.topic, session.set.question_id), ButtonStyle.primary)


def _progress(session: Session) -> Component:
    return button(msg("My chart"), show_progress.id(session.set.preset))
