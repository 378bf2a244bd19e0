"""The lines of a challenge's pages."""

from bot.engine.cards import Card
from bot.engine.payouts import Outcome, settle
from bot.engine.round import MOVE_NAMES, Phase
from bot.engine.rules import Rules
from bot.features.challenge.attempts import Attempt
from bot.features.challenge.days import HandTally
from bot.features.challenge.puzzle import FULL_SCORE, HANDS, Line, Puzzle
from bot.text.descriptions import described, sentence
from bot.text.messages import Message, joined, layout, msg, plural
from bot.ui.cards import BACK, Draw, count
from bot.ui.wording import dotted, rules_line, small

UNPLAYED = "⬜"
_WON, _LOST = msg("won"), msg("lost")
_OUTCOMES = {Outcome.WIN: _WON, Outcome.CHARLIE: _WON, Outcome.PUSH: msg("tied")}


def grid(attempt: Attempt) -> Message:
    return layout("## {squares:raw}", squares=attempt.grid.ljust(HANDS, UNPLAYED))


def score(attempt: Attempt) -> Message:
    return msg("{earned} of {all}", earned=attempt.score, all=FULL_SCORE)


def streak(attempt: Attempt) -> Message | None:
    days = attempt.saved.streak
    return plural("{count} day in a row", "{count} days in a row", days) if days > 1 else None


def hand_name(hand: int) -> Message:
    return msg("Hand {number}", number=hand + 1)


def what_differs(puzzle: Puzzle, usual: Rules, line: Line = ()) -> Message | None:
    """The other rules of hand 4, or the unseen cards of hand 5."""
    if puzzle.short_shoe:
        counts = [
            layout("{value:raw}×{cards}", value="A" if value == 1 else value, cards=cards)
            for value, cards in enumerate(puzzle.unseen(line), 1)
            if cards
        ]
        return joined("\n", small(msg("A short shoe. Not yet seen:")), dotted(*counts))
    changes = [
        rule.words(value).label
        for name, rule in described(Rules).items()
        if (value := getattr(puzzle.rules, name)) != getattr(usual, name)
    ]
    if not changes:
        return None
    meaning = small(sentence(puzzle.rules, "peek")) if puzzle.rules.peek != usual.peek else None
    return joined("\n", msg("Other rules: **{rules}**", rules=dotted(*changes)), meaning)


def heading(puzzle: Puzzle, hand: int) -> Message:
    return small(dotted(hand_name(hand), None if hand else rules_line(puzzle.rules)))


def table(draw: Draw, puzzle: Puzzle, line: Line) -> list[Message]:
    round_ = puzzle.round_after(line)
    box, is_over = round_.boxes[0], round_.phase is Phase.OVER
    dealer = round_.dealer if is_over else round_.dealer[:1]
    lines = [small(msg("**Dealer**")), _large(draw, dealer if is_over else (*dealer, BACK), count(dealer))]
    outcomes = [_OUTCOMES.get(each, _LOST) for each in settle(round_, box).outcomes] if is_over else []
    lines.append(small(dotted(msg("**You**"), *outcomes)))
    is_split = len(box.hands) > 1
    for index, hand in enumerate(box.hands):
        pointer = layout("👈") if is_split and index == box.active else None
        lines.append(joined(" ", _large(draw, hand.cards, count(hand.cards, split=is_split)), pointer))
    return lines


def answer(draw: Draw, puzzle: Puzzle, line: Line = ()) -> Message:
    """The decision after `line`, and its best move."""
    round_ = puzzle.round_after(line)
    box = round_.boxes[0]
    position = msg(
        "{cards:raw} {points} against {upcard:raw}",
        cards=draw(box.cards_in_play),
        points=count(box.cards_in_play, split=len(box.hands) > 1),
        upcard=draw(round_.dealer[:1]),
    )
    return layout("{position} → **{move}**", position=position, move=MOVE_NAMES[puzzle.answer(line)])


def against_the_chart(puzzle: Puzzle) -> Message | None:
    if puzzle.answer() is puzzle.chart_move:
        return None
    return msg("The usual chart says {move}, which is wrong here.", move=MOVE_NAMES[puzzle.chart_move])


def how_many_right(record: HandTally) -> Message:
    return msg("Played best by {right} of {players}", right=record.right, players=record.players)


def _large(draw: Draw, cards: tuple[Card, ...], points: Message) -> Message:
    return layout("## {cards:raw}\N{EN SPACE}{points}", cards=draw(cards), points=points)
