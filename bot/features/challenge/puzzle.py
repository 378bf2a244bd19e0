"""One hand of a challenge, and how it is scored.

A puzzle is saved with every card that it can deal and the cost of every move that can be made. So playing it
needs no coach, and an upgrade changes neither its cards nor its scores.
"""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.chips import CHIP
from bot.engine.cards import VALUE, Card
from bot.engine.play import deal, play
from bot.engine.round import Move, Phase, Round
from bot.engine.rules import Rules
from bot.engine.shoe import Shoe

HANDS = 5
FULL_POINTS = 20  # for a hand
FULL_SCORE = HANDS * FULL_POINTS
SMALL_LOSS = 6  # points
BEST, NEAR, WRONG = "🟩", "🟨", "🟥"  # These are stored.

Line = tuple[Move, ...]  # the moves made on one hand so far


class Puzzle(Struct, frozen=True):
    rules: Rules
    shoe: tuple[Card, ...]  # the four cards of the deal, and then the player's draws
    dealer: tuple[Card, ...]  # the dealer's whole hand, whatever the player does
    chart_move: Move  # the opening move by the chart for the server's own rules
    short_shoe: tuple[int, ...] = ()  # ten counts of unseen cards, aces first; empty for a full shoe
    # For each line that leads to a decision, the points that each move costs, best move first.
    costs: dict[str, dict[Move, int]] = {}

    def __repr__(self) -> str:
        return "<Puzzle>"  # The cards and answers must not reach a log.

    def choices(self, line: Line) -> dict[Move, int]:
        """Empty once the hand is over."""
        return self.costs.get(" ".join(line), {})

    def answer(self, line: Line = ()) -> Move:
        return next(iter(self.choices(line)))

    def losses(self, line: Line) -> list[int]:
        return [self.choices(line[:made])[move] for made, move in enumerate(line)]

    def points(self, line: Line) -> int:
        return max(FULL_POINTS - sum(self.losses(line)), 0)

    def square(self, line: Line) -> str:
        lost = sum(self.losses(line))
        return WRONG if lost > SMALL_LOSS else NEAR if lost else BEST

    def round_after(self, line: Line) -> Round:
        shoe = Shoe("".join(self.shoe), b"", "")
        round_ = deal(self.rules, [CHIP], shoe)
        for move in line:
            round_ = play(round_, shoe, 0, move)
        # The engine's dealer draws the cards after the player's, which would depend on the player's moves.
        return replace(round_, dealer=self.dealer) if round_.phase is Phase.OVER else round_

    def unseen(self, line: Line) -> list[int]:
        """The short shoe, less the cards that the player has drawn."""
        drawn = [VALUE[card] for card in self.round_after(line).boxes[0].cards_in_play[2:]]
        return [count - drawn.count(value) for value, count in enumerate(self.short_shoe, 1)]


def lines_of(puzzles: Sequence[Puzzle], moves: Sequence[Move]) -> tuple[list[Line], Line]:
    """Split an attempt's moves into the hands that are over, and the hand in play."""
    over: list[Line] = []
    line: Line = ()
    for move in moves:
        line = (*line, move)
        if not puzzles[len(over)].choices(line):
            over.append(line)
            line = ()
    return over, line
