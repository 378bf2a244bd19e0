"""The steps of each visit, which the first release answers once. Only that release runs this file.

A step's `page` names the kind of answer, and so the figures that tests/upgrade/figures.py compares.
"""

from tests.upgrade.story import DAY, OPEN_TABLES, next_move
from tests.upgrade.visits import take
from tests.upgrade.world import MENU, NAMES, controls

BOARDS = ("profit", "hands_won", "blackjacks", "biggest_win", "streak")


class Guide:
    def __init__(self, world, saved):
        self.world, self.saved, self.steps = world, saved, []

    async def step(self, page, **step):
        self.steps.append({"page": page, **step, "answer": await take(self.world, self.saved, step)})

    async def slash(self, page, who, command, where="lobby", **options):
        await self.step(page, who=who, slash=command, where=where, options=options)

    async def press(self, page, name, control, who=None, **value):
        await self.step(page, who=who or self.saved["messages"][name]["who"], press=control, on=name, **value)

    async def press_all(self, name, page, **pages):
        """Every button and choice. `pages` has the controls, by their first word, that lead elsewhere."""
        for control, part in controls(self.saved["messages"][name]["components"]).items():
            leads_to = pages.get(control.replace(":", " ").split()[0], page)
            if part["type"] == MENU:
                for option in part["options"]:
                    await self.press(leads_to, name, control, value=option["value"])
            else:
                await self.press(leads_to, name, control)

    async def balances(self, names=NAMES, where="lobby"):
        for name in names:
            await self.slash("balance", "Boss", "balance", where, member=name)

    async def pages(self):
        """Nothing is played."""
        for where in OPEN_TABLES:
            await self.step("table", look=where)
        await self.balances()
        await self.balances(("Ana", "Ben", "Ned"), "hall")
        for who in ("Ana", "Ben", "Fay", "Zoë"):
            await self.slash("history", who, "history")
            await self.slash("stats", who, "stats")
        await self.slash("history", "Ana", "history", "hall")
        await self.slash("board", "Ana", "leaderboard", "hall", by="profit")
        for period in ("week", "month"):
            await self.slash("board", "Ana", "leaderboard", by="profit", period=period)
        for board in BOARDS:
            await self.slash("board", "Ana", "leaderboard", by=board)
        for board in ("chips", "profit"):
            await self.slash("board", "Ana", "leaderboard", by=board, season=1)
        for where in ("lobby", "thread", "result", "hall"):
            await self.slash("settings", "Boss", "casino settings", where)
        for where in ("lobby", "hall"):
            await self.slash("house", "Boss", "casino house", where)
            await self.slash("log", "Boss", "casino log", where)
        for name in ("Ana", "Ben", "Cho"):
            await self.slash("ledger", "Boss", "casino ledger", member=name)
        await self.slash("export", "Boss", "casino export", "hall")
        await self.slash("banned", "Lou", "daily")
        await self.slash("resting", "Ned", "daily")
        await self.slash("claimed", "Ben", "daily")
        await self.balances(("Lou", "Ned", "Ben"))

    async def tables(self):
        """Each table's first press is on the message that the first release left."""
        await self.press("hint", "table in split", "Hint", "Fay")
        await self.press("form", "table in emptied", "Bet", "Ben")
        await self.step("table", who="Ben", submit="bet", on="table in emptied", typed="59")
        for where, who, label in (
            ("emptied", "Ben", "Leave"),
            ("first-bet", "Hal", "Deal"),
            ("insurance", "Dev", "Insure"),
            ("insurance", "Eve", "No insurance"),
            ("split", "Fay", "Hit"),
            ("split", "Ivy", "Leave"),
            ("pair", "Dev", "Split"),
            ("double", "Gus", "Double"),
            ("together", "Gus", "Stand"),
            ("together", "Hal", "Surrender"),
            ("together", "Ivy", "Hit"),
            ("thread", "Cho", "Stand"),
            ("booked", next_move(self.world, "booked")[0], "Stand"),
            ("result", "Eve", "Same bet"),
            ("hall", "Ana", "Stand"),
        ):
            await self.press("table", f"table in {where}", label, who)
        for where in OPEN_TABLES:
            await self.finish(where)
        await self.step("nothing", wait=61)  # The booked bet is dealt.
        await self.step("table", look="booked")
        await self.finish("booked")
        await self.settled()

    async def finish(self, where):
        while move := next_move(self.world, where):
            await self.step("table", who=move[0], play=move[1], where=where)

    async def settled(self):
        await self.balances()
        await self.balances(("Ana",), "hall")
        await self.slash("board", "Ana", "leaderboard")
        await self.slash("board", "Ana", "leaderboard", by="profit")
        await self.slash("history", "Fay", "history")

    async def buttons(self):
        """Every control of every other message. The ones that destroy something come last."""
        await self.press_all("history", "history", round="round")
        await self.press_all("round", "history", Check="shoe")
        await self.press_all("fair", "fair", Add="form", shoe="shoe")
        await self.step("fair", who="Ben", submit="words", on="fair", typed="after the upgrade")
        await self.press_all("practice", "practice")
        await self.press_all("practice answer", "prompt")
        await self.press_all("ledger", "ledger")
        await self.press_all("log", "log")
        await self.press_all("last log page", "log")
        await self.press_all("privacy", "prompt", Download="my data")
        await self.press_all("final standings", "board")
        await self.step("nothing", wait=1500)  # Every table plays itself out, so no chips are staked.
        await self.press_all("leaderboard", "board")
        await self.press("board", "long leaderboard", "Next")
        await self.press_all("bailout", "receipt")
        await self.press("prompt", "unwanted preview", "Cancel")
        await self.press("refusal", "unwanted preview", "Confirm import")
        await self.balances(("Max", "Ivy"))
        await self.press("prompt", "import preview", "Confirm import")
        for name in ("break prompt", "delete prompt", "end season"):
            await self.press("prompt", name, "Cancel")
        await self.balances(("Ivy", "Zoë"))
        await self.press("prompt", "break prompt", "Yes, start my break")
        await self.slash("resting", "Cho", "daily")
        await self.press("prompt", "delete prompt", "Yes, delete it")
        await self.balances(("Cho", "Zoë"))
        await self.press("prompt", "end season", "Yes, end the season")
        await self.balances(("Ana", "Ivy"))

    async def clocks(self):
        """Weeks later, nobody comes back to the open hands."""
        await self.step("nothing", wait=1500)
        await self.settled()
        await self.press("refusal", "import preview", "Confirm import")
        await self.balances(("Ivy",))
        await self.slash("receipt", "Ned", "daily")

    async def streak(self):
        await self.slash("receipt", "Ben", "daily")


# How long after the first release stopped each visit begins, in seconds.
VISITS = {"pages": 120, "tables": 120, "buttons": 120, "streak": DAY, "clocks": 40 * DAY}
