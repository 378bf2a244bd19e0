"""A student who reads each question off the screen, and works the answer out without the bot's help."""

import re

from bot.coach.advice import Position
from bot.coach.chart import chart_move
from bot.engine.cards import VALUE, total
from bot.engine.round import Move
from tests.club import buttons, said

HI_LO = dict.fromkeys("23456", 1) | dict.fromkeys("789", 0) | dict.fromkeys("TJQKA", -1)


def cards_in(text):
    return tuple(re.findall(r"\[(\w\w)\]", text))


def spot_in(text):
    upcard, *hand = cards_in(text)
    return total(tuple(hand)), VALUE[upcard]


class Student:
    def __init__(self, member, page, rules, wait, plays=()):
        self.member, self.page, self.rules, self.wait, self.plays = member, page, rules, wait, plays

    @property
    def text(self):
        return said(self.page)

    async def press(self, label):
        await self.wait(0.2)  # for the flood guard
        return await self.member.click(self.page, label=label)

    async def answer(self, *, right=True):
        """Answer the question on show, and go on. Returns its marking."""
        label = await self.work_out()
        await self.press(
            label if right else next(each for each in reversed(buttons(self.page)) if each != label)
        )
        marked = self.text
        await self.press("Next")
        return marked

    async def work_out(self):
        text = self.text
        if "Count from 0" in text:
            seen = cards_in(text)
            while "Next" in buttons(self.page):
                await self.press("Next")
                seen += cards_in(self.text)
            return _signed(sum(HI_LO[card[0]] for card in seen))
        if found := re.search(r"Running count (\S+)\n### (?:Decks left: (\S+)|(\d+) cards)", text):
            return _signed(round(int(found[1]) / (float(found[2]) if found[2] else int(found[3]) / 52)))
        if found := re.search(r"True count (\S+)", text):
            return _label(self._by_index(int(found[1])))
        if "insurance?" in text:
            tens = re.search(r"(\d+) of the (\d+) unseen", text)
            return "Insure" if tens and 3 * int(tens[1]) > int(tens[2]) else "No insurance"
        upcard, *hand = cards_in(text)
        return _label(chart_move(self.rules, Position(tuple(hand), upcard, self._moves)))

    @property
    def _moves(self):
        return tuple(move for move in Move if _label(move) in buttons(self.page))

    def _by_index(self, count):
        upcard, *hand = (VALUE[card] for card in cards_in(self.text))
        (play,) = (
            each
            for each in self.plays
            if (each.upcard, each.example, {each.move, each.instead_of})
            == (upcard, tuple(hand), set(self._moves))
        )
        return play.move if count >= play.index else play.instead_of


def _label(move):
    return "No insurance" if move is Move.DECLINE else move.title()


def _signed(number):
    return f"{number:+}" if number else "0"
