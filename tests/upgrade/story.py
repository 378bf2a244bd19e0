"""What happens in the two servers under the first release. Only that release runs this file.

The shuffles are real, so that every shoe can be verified. A table is played until it reaches its phase.
"""

import copy
import pkgutil
import re
from unittest.mock import patch

from tests.upgrade.world import NAMES, answer_to, controls, text_of

DAY = 86_400
CLOCKS = {"bet_seconds": 60, "insurance_seconds": 60, "turn_seconds": 300}
OPEN_TABLES = (
    "first-bet",
    "insurance",
    "pair",
    "double",
    "split",
    "together",
    "thread",
    "booked",
    "result",
    "hall",
)
CLEAR_CHUNK = "bot.bank.importer._clear_chunk"  # Only the first release has it.
STRANGER = 900_000_000_000_000_001  # The first id of those that the import brings along.


def next_move(world, where):
    """Who is waited for and a plain move for them, or None between rounds."""
    table = world.table(where).components
    text, offered = text_of(table), controls(table)
    if "No insurance" in offered:
        return re.search(r"Waiting for (\w+)", text)[1], "No insurance"
    if "Stand" not in offered:
        return None
    who, points = re.search(r"Your turn, (\w+)", text)[1], re.search(r"👉.*\n.*?(\d+)(?:\n|$)", text)[1]
    return who, "Hit" if int(points) < 15 else "Stand"


class Story:
    def __init__(self, world):
        self.world, self.messages, self.forms, self.records = world, {}, {}, {}

    async def tell(self):
        await self.first_season()
        await self.second_season()
        await self.other_server()
        await self.post_pages()
        await self.open_tables()
        await self.half_an_import()

    async def admin(self, command, where="lobby", **options):
        return await self.world.slash("Boss", where, f"casino {command}", **options)

    def keep(self, name, result, who, where="lobby"):
        self.messages[name] = copy.deepcopy(self.world.keep(answer_to(result), who, where))
        return self.messages[name]

    async def confirm(self, result, who, *labels, where="lobby"):
        for label in labels:
            result = await self.world.press(who, self.world.keep(answer_to(result), who, where), label)
        return result

    def offers(self, where):
        return controls(self.world.table(where).components)

    async def deal(self, where, bets):
        for who, bet in bets.items():
            await self.world.slash(who, where, "blackjack", bet=str(bet))
        if "Deal" in self.offers(where) and "Cards come out" in text_of(self.world.table(where).components):
            await self.press_now(who, where, "Deal")

    async def press_now(self, who, where, label):
        """No time passes, so the tables that are open already stay as they are."""
        return await self.world.press(who, self.world.keep(self.world.table(where), who, where), label)

    async def finish(self, where):
        while move := next_move(self.world, where):
            await self.press_now(move[0], where, move[1])

    async def rounds(self, where, count, **bets):
        for _ in range(count):
            await self.deal(where, bets)
            await self.finish(where)
            await self.world.env.advance_time(7)
        for who in bets:
            await self.press_now(who, where, "Leave")

    async def deal_until(self, where, label, **bets):
        await self.deal(where, bets)
        while label not in self.offers(where):
            await self.finish(where)
            await self.deal(where, bets)

    async def sheet(self, where, balances):
        rows = "".join(f"{user},{balance}\n" for user, balance in balances.items())
        return await self.admin("import", where, file=("balances.csv", f"id,balance\n{rows}".encode()))

    async def first_season(self):
        world = self.world
        await self.admin("economy", currency="doubloons", starting_chips=5000, daily=130, streak_bonus=17)
        await self.admin("table", min_bet=5, max_bet=2000, **CLOCKS)
        await self.admin("rules", decks=1, penetration=30, channel_only=True)
        await world.slash("Ana", "lobby", "fair", words="señor 7: lucky")
        await self.rounds("lobby", 6, Ana=111, Ben=73, Cho=45)
        await self.admin("give", member="Cho", amount="4321", reason="Won the quiz")
        await world.slash("Ana", "lobby", "daily")
        await world.env.advance_time(4 * DAY)
        await self.confirm(await self.admin("end-season"), "Boss", "Yes, end the season")

    async def second_season(self):
        world = self.world
        await self.rounds("lobby", 3, Ana=57, Zoë=91)
        await world.slash("Ana", "lobby", "daily")
        await world.env.advance_time(7 * DAY)
        for _ in range(2):
            await world.env.advance_time(DAY)
            await world.slash("Ben", "lobby", "daily")
        await self.rounds("lobby", 9, Ana=33, Ben=64, Kim=27)
        await world.slash("Ana", "lobby", "give", member="Zoë", amount="215")
        await self.admin("take", member="Ben", amount="38.5", reason="Paid *twice*")
        await self.admin("set", member="Lou", amount="1", reason="Alt account")
        await self.admin("ban", member="Lou", reason="Spam")
        await self.admin("ban", member="Dev")
        await self.admin("unban", member="Dev", reason="Wrong member")
        await self.admin("set", member="Max", amount="0", reason="Asked for it")
        await self.admin("channels", allow=world.channels["lobby"])
        await self.admin("channels", everywhere=True)
        await self.admin("table", "result", hints=False, reset=True, channel_only=True)
        await self.admin("rules", "together", surrender=True, blackjack_pays="6:5", channel_only=True)
        await self.admin("table", "together", pace="together", channel_only=True)
        await self.confirm(await self.sheet("lobby", {world.users["Ned"].id: 777}), "Boss", "Confirm import")
        await self.confirm(
            await world.slash("Ned", "lobby", "privacy"), "Ned", "A week", "Yes, start my break"
        )
        erasing = await world.slash("Kim", "lobby", "privacy")
        await self.confirm(erasing, "Kim", "Delete my data", "Yes, delete it")
        await self.deal_until("lobby", "Stand", Ana=19)
        await self.admin("close")

    async def other_server(self):
        await self.admin("table", "hall", **CLOCKS)
        await self.rounds("hall", 3, Ana=21, Ben=35)

    async def post_pages(self):
        world = self.world
        for name, who, command, options in (
            ("leaderboard", "Ana", "leaderboard", {"by": "profit"}),
            ("final standings", "Ben", "leaderboard", {"season": 1}),
            ("history", "Ana", "history", {}),
            ("fair", "Ben", "fair", {"words": "for the next one"}),
            ("practice", "Cho", "practice", {}),
            ("privacy", "Ana", "privacy", {}),
            ("bailout", "Max", "blackjack", {"bet": "50"}),
            ("ledger", "Boss", "casino ledger", {"member": "Ben"}),
            ("log", "Boss", "casino log", {}),
            ("end season", "Boss", "casino end-season", {}),
        ):
            self.keep(name, await world.slash(who, "lobby", command, **options), who)
        for name, who, command, label in (
            ("delete prompt", "Zoë", "privacy", "Delete my data"),
            ("break prompt", "Cho", "privacy", "A day"),
            ("last log page", "Boss", "casino log", "Older"),
        ):
            self.keep(name, await self.confirm(await world.slash(who, "lobby", command), who, label), who)
        question = self.keep("practice answer", await world.slash("Cho", "lobby", "practice"), "Cho")
        self.keep(
            "practice answer",
            await world.press("Cho", question, min(controls(question["components"]))),
            "Cho",
        )
        page = self.keep("round", await world.slash("Ana", "lobby", "history"), "Ana")
        self.keep("round", await world.press("Ana", page, "round:0", "2:7"), "Ana")
        self.forms["words"] = (await world.press("Ben", self.messages["fair"], "Add words to the salt")).modal
        for shoe in controls(self.messages["fair"]["components"])["shoe"]["options"][:2]:
            await self.download(self.messages["fair"], shoe["value"])
        await self.download(self.messages["fair"], "1")  # It has words in its salt.
        for name, balance in (("import preview", 8642), ("unwanted preview", 9753)):
            self.keep(name, await self.sheet("lobby", {world.users["Ivy"].id: balance}), "Boss")

    async def download(self, page, shoe):
        (file,) = answer_to(await self.world.press("Ben", page, "shoe", shoe)).attachments
        self.records[file.filename] = await file.read()

    async def open_tables(self):
        world = self.world
        await self.rounds("emptied", 1, Ben=41)
        await self.deal_until("insurance", "Insure", Dev=26, Eve=14)
        await self.deal_until("pair", "Split", Dev=18)
        await self.deal_until("double", "Double", Gus=23)
        await self.deal_until("split", "Split", Fay=13)
        while True:
            await self.press_now("Fay", "split", "Split")
            if "Stand" in self.offers("split"):
                break
            await self.deal_until("split", "Split", Fay=13)
        await world.slash("Ivy", "split", "blackjack", bet="22")
        await self.deal_until("together", "Surrender", Gus=31, Hal=47, Ivy=53)
        while "Gus, Hal, Ivy" not in text_of(world.table("together").components) or "Insure" in self.offers(
            "together"
        ):
            await self.finish("together")
            await self.deal_until("together", "Surrender", Gus=31, Hal=47, Ivy=53)
        await self.deal_until("thread", "Surrender", Cho=29)
        await self.deal_until("hall", "Stand", Ana=17)
        await self.deal_until("booked", "Stand", Ana=83, Ben=37)
        await world.slash("Zoë", "booked", "blackjack", bet="203")
        await world.slash("Hal", "first-bet", "blackjack", bet="151")
        await self.deal("result", {"Eve": 67})
        await self.finish("result")
        for where in OPEN_TABLES:
            # A new shoe would have another salt in each run, so no visit may reach the cut card.
            left = int(re.search(r"(\d+) cards left", text_of(world.table(where).components))[1])
            assert left > 170, f"The shoe in #{where} is nearly finished. Run this again."
        self.keep("long leaderboard", await world.slash("Ana", "lobby", "leaderboard"), "Ana")
        for where in world.channels:
            self.messages[f"table in {where}"] = copy.deepcopy(world.keep(world.table(where), "", where))
        self.forms["bet"] = (await self.press_now("Ben", "emptied", "Bet")).modal

    async def half_an_import(self):
        """The release stops applying it after two chunks, as if it had been killed. Members come last."""
        balances = {STRANGER + 1001 * number: 100 + number for number in range(140)}
        balances |= {self.world.users[name].id: 3001 + 7 * number for number, name in enumerate(NAMES)}
        preview, chunks = await self.sheet("hall", balances), iter(range(2))
        clear_chunk = pkgutil.resolve_name(CLEAR_CHUNK)

        def at_most_twice(*arguments):
            return next(chunks, None) is not None and clear_chunk(*arguments)

        with patch(CLEAR_CHUNK, at_most_twice):
            await self.confirm(preview, "Boss", "Confirm import", where="hall")
