"""The words of the course: its topics, lessons, questions and explanations."""

from bot.chips import CHIP
from bot.coach.advice import Position
from bot.coach.answers import Answer
from bot.coach.hi_lo import running_count, true_count
from bot.coach.questions import (
    DeviationQuestion,
    HandQuestion,
    Question,
    RunningCountQuestion,
    Topic,
    TrueCountQuestion,
)
from bot.engine.cards import DECK
from bot.engine.round import MOVE_NAMES, Move
from bot.text.messages import Message, joined, layout, msg, plural
from bot.ui.cards import BACK, Draw, count
from bot.ui.wording import dotted, small
from cogs.coach.counting import HI_LO_WORDS, WITHOUT_SURRENDER, rule_of, signed, true_count_is, verdict

TOPICS = {
    Topic.HARD: msg("Hard totals"),
    Topic.SOFT: msg("Soft totals"),
    Topic.PAIRS: msg("Pairs"),
    Topic.SURRENDER: MOVE_NAMES[Move.SURRENDER],
    Topic.INSURANCE: msg("Insurance"),
    Topic.RUNNING_COUNT: msg("Running count"),
    Topic.TRUE_COUNT: msg("True count"),
    Topic.DEVIATIONS: msg("Playing by the count"),
}

LESSONS = {
    Topic.RUNNING_COUNT: [
        msg("When low cards leave the shoe, the high ones that remain favour you. Hi-Lo keeps track of it."),
        HI_LO_WORDS,
        msg("Start at 0 after a shuffle, and add every card that you see. That is the **running count**."),
    ],
    Topic.TRUE_COUNT: [
        msg("A count of +6 means more with one deck left than with six."),
        msg("Divide it by the decks left, at 52 cards each: +6 with 3 decks left is a **true count** of +2."),
    ],
    Topic.DEVIATIONS: [
        msg("A high true count means more tens are left. So stand, double, split and insure more often."),
        msg("Each close play has an **index**: the true count at which it changes. `/strategy` lists them."),
    ],
}


def label(question: Question, choice: str) -> Message:
    is_move = isinstance(question, HandQuestion | DeviationQuestion)
    return MOVE_NAMES[Move(choice)] if is_move else signed(int(choice))


def screens_in(question: Question) -> int:
    return len(question.screens) if isinstance(question, RunningCountQuestion) else 1


def asking(draw: Draw, question: Question, screen: int) -> list[Message | None]:
    match question:
        case RunningCountQuestion(screens):
            prompt = msg("Keep counting.") if screen else msg("Count from 0.")
            if screen + 1 == len(screens):
                prompt = msg("Add these. What is the running count?")
            return [layout("# {cards:raw}", cards=draw(screens[screen])), prompt]
        case TrueCountQuestion():
            return [*_counts(question), msg("What is the true count, to the nearest whole number?")]
    insuring = question.position.asks_insurance
    prompt = msg("Do you take insurance?") if insuring else msg("What is the best move?")
    return [*_hand(draw, question), prompt]


def marking(draw: Draw, question: Question, chosen: str, found: Answer | None) -> list[Message | None]:
    """`found` is the coach's answer to a `HandQuestion`."""
    right = chosen in question.right
    headline = verdict(label(question, question.right[0]), right=right)
    match question:
        case RunningCountQuestion(screens):
            lines = [
                layout(
                    "{cards:raw} {tags}",
                    cards=draw(cards),
                    tags=joined(" ", *(signed(running_count([card])) for card in cards)),
                )
                for cards in screens
            ]
            return [headline, *lines, None if right else small(HI_LO_WORDS)]
        case TrueCountQuestion(running, cards_left):
            working = layout(
                "{running} ÷ {decks:chips} = {result}",
                running=signed(running),
                decks=_decks(cards_left),
                result=signed(true_count(running, cards_left)),
            )
            return [*_counts(question), headline, working]
        case DeviationQuestion():
            better = msg("### ❌ The best move is {move}", move=label(question, question.right[0]))
            return [*_hand(draw, question), headline if right else better, rule_of(question.play)]
    assert found is not None
    return [*_hand(draw, question), *_explained(found, Move(chosen), right=right)]


def _hand(draw: Draw, question: HandQuestion | DeviationQuestion) -> list[Message | None]:
    shoe = None
    if isinstance(question, DeviationQuestion):
        shoe = layout("### {count}", count=true_count_is(question.true_count))
        shoe = joined("\n", shoe, small(WITHOUT_SURRENDER) if question.play.without_surrender else None)
    elif question.unseen:
        shoe = msg(
            "**{tens}** of the **{unseen}** unseen cards are tens or pictures.",
            tens=question.unseen[-1],
            unseen=sum(question.unseen),
        )
    return [*_cards(draw, question.position), shoe]


def _cards(draw: Draw, position: Position) -> list[Message]:
    return [
        small(msg("**Dealer**")),
        layout("## {cards:raw}", cards=draw([position.upcard, BACK])),
        small(msg("**You**")),
        layout("## {cards:raw} {points}", cards=draw(position.cards), points=count(position.cards)),
    ]


def _explained(found: Answer, chosen: Move, *, right: bool) -> list[Message]:
    if chosen is found.move:
        headline = verdict(MOVE_NAMES[chosen], right=True)
    elif right:
        headline = msg("### ✅ Right: {move} is no mistake here", move=MOVE_NAMES[chosen])
    else:
        headline = msg("### ❌ The best move is {move}", move=MOVE_NAMES[found.move])
    values = [
        layout("{move}\N{NO-BREAK SPACE}{value:+.1%}", move=MOVE_NAMES[move], value=value)
        for move, value in found.values.items()
    ]
    return [headline, found.why, small(msg("On average: {results}", results=dotted(*values)))]


def _counts(question: TrueCountQuestion) -> list[Message]:
    left = plural("{count} card left", "{count} cards left", count=question.cards_left)
    if question.shows_decks:
        left = msg("Decks left: {decks:chips}", decks=_decks(question.cards_left))
    return [msg("### Running count {count}", count=signed(question.running)), layout("### {left}", left=left)]


def _decks(cards: int) -> int:
    """In hundredths, which is the form that the localizer shows with decimals."""
    return cards * CHIP // len(DECK)
