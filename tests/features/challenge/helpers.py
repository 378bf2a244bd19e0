"""Playing a challenge well or badly. The answers are read from the database."""

import msgspec

from bot.engine.round import MOVE_NAMES
from bot.features.challenge.puzzle import Puzzle
from bot.text.localizer import english
from tests.databases import query

BEST, WORST = 0, -1


def puzzles_in(database):
    """The newest day's."""
    ((saved,),) = query(database, "SELECT puzzles FROM challenges ORDER BY day DESC LIMIT 1")
    return msgspec.json.decode(saved, type=list[Puzzle])


def labels(puzzles, choice=BEST):
    """The buttons to press, up to the result."""
    pressed = []
    for puzzle in puzzles:
        line = ()
        while choices := list(puzzle.choices(line)):
            line = (*line, choices[choice])
        pressed += [*(english(MOVE_NAMES[move]) for move in line), "Next"]
    return pressed


async def press(who, page, pressed):
    for label in pressed:
        await who.click(page, label=label)
    return page


async def begin(club, who):
    return (await club.slash(who, "challenge")).response


async def finish(club, database, who, choice=BEST):
    page = await begin(club, who)
    return await press(who, page, labels(puzzles_in(database), choice))
