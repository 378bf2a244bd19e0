"""Members who play practice tournaments through the kills, and find them as they were saved."""

import re

from bot.dealer.lifecycle import decode
from tests.databases import query
from tests.process.crowd import MOVES

BETS = ("Min 10", "Same bet", "Max 500")
HANDS = 3
_STACK = re.compile(r"^[🟡⚪🥇] (?:🤖\xa0)?(\w+) \*\*([\d,.]+)", re.MULTILINE)


class Practiser:
    def __init__(self, party, database, figures):
        self.channel, self.random, self.database, self.figures = (
            party.channel,
            party.random,
            database,
            figures,
        )
        self.member = party.channel.guild.member("Quinn")
        self.message = None
        self.shown = (0, 0)  # the newest table and revision that the member saw

    async def play(self):
        while True:
            await self.tap()

    async def tap(self):
        labels = [each for each in self.message.buttons if each in (*MOVES, *BETS)] if self.message else []
        if labels:
            await self.member.click(self.message, self.random.choice(labels)).settled()
            self.figures["taps at practice tables"] += 1
        else:
            await self.resume()
        self._note_revision()

    async def come_back(self):
        """A bet waits for a new worker, so a kill usually comes first. Hence some are made here."""
        await self.resume()
        if self.random.random() < 0.3:
            await self.tap()

    async def resume(self):
        """Nothing that was shown is lost, every chip is accounted for, and the table comes back as saved."""
        table_id, saved = self._saved()
        assert not saved or (table_id, saved.revision) >= self.shown, "a practice table went back"
        asked = self.member.slash(self.channel, "tournament practice", hands=HANDS)
        self.message = (await asked.settled()).message
        if not (saved and saved.seats):
            self.figures["practice tournaments begun"] += 1
            return
        assert self._saved()[0] == table_id, "an unfinished practice was not resumed"
        self.figures["practice tables resumed"] += 1
        state, round_ = saved.kind_state, saved.playing
        self.figures["practice hands resumed"] += bool(round_)
        staked = {seat.user: round_.boxes[seat.box].staked for seat in saved.seats} if round_ else {}
        for each in state["contenders"]:
            on_the_table = staked.get(each["user"], 0)
            assert state["held"][str(each["user"])] == [each["stack"] - on_the_table, on_the_table]
        if round_:
            assert self._saved()[1].round == round_ and {"Stand", "No insurance"} & set(self.message.buttons)
        elif saved.number:
            stacks = {
                name: float(stack.replace(",", "")) for name, stack in _STACK.findall(self.message.text)
            }
            assert stacks == {each["name"]: each["stack"] / 100 for each in state["contenders"]}

    def _note_revision(self):
        self.shown = max(self.shown, (self._saved()[0], self.message.components[0]["id"] - 100))

    def _saved(self):
        sql = "SELECT id, state FROM tables WHERE owner = ? AND kind = 'practice' ORDER BY id DESC LIMIT 1"
        rows = query(self.database, sql, self.member.id)
        return (rows[0][0], decode(rows[0][1])) if rows else (0, None)
