"""Playing a tournament for a chosen result, and reading its messages."""

import re

from tests.club import buttons, parts, said


def tens(secret, salt, decks):
    """Everybody has twenty. So standing pushes, and hitting loses the bet."""
    return ["Ts"] * (52 * decks)


class Event:
    def __init__(self, club, number=1):
        self.club, self.number = club, number

    @classmethod
    async def create(cls, club, *entrants, format="tables", **options):
        answer = await club.slash(club.boss, "tournament create", format=format, **options)
        event = cls(club, int(re.search(r"Tournament (\d+)", said(answer))[1]))
        for entrant in entrants:
            await event.press(entrant, "Join")
        return event

    @classmethod
    async def under_way(cls, club, *entrants, **options):
        event = await cls.create(club, *entrants, **options)
        await club.slash(club.boss, "tournament start", number=event.number)
        return event

    @property
    def message(self):
        title = f"## 🏆 Tournament {self.number}\n"
        (message,) = (each for each in public(self.club.channel) if said(each).startswith(title))
        return message

    @property
    def text(self):
        return said(self.message)

    async def press(self, who, label):
        return await who.click(self.message, label=label)

    @property
    def places(self):
        """Each name with its prize, from the podium down."""
        found = re.findall(
            r"^(?:[🥇🥈🥉]|\d+\.) ([\w ]+?)(?: · .*?(?:wins ([\d,.]+).*)?)?$", self.text, re.MULTILINE
        )
        return [(name, float(prize.replace(",", "") or 0)) for name, prize in found]

    @property
    def threads(self):
        return self.club.channel.threads

    @property
    def all_tables(self):
        channels = [self.club.channel, *self.threads]
        return [
            each
            for channel in channels
            for each in public(channel)
            if "Standings" in buttons(each) and "🏆 Tournament" not in said(each)
        ]

    @property
    def tables(self):
        """Those that are being played."""
        return [
            each
            for each in self.all_tables
            if any(re.match(r"(table|contest):-", part.get("custom_id", "")) for part in parts(each))
        ]

    def table_of(self, who):
        (table,) = (each for each in self.tables if who.name in said(each))
        return table

    async def tap(self, who, label):
        return await who.click(self.table_of(who), label=label)

    async def bet(self, who, amount):
        return await who.submit_modal(await self.tap(who, "Bet"), {"answer": str(amount)})

    async def hand(self, *players, **losses):
        """One hand of `tens` at one table. Whoever is named loses that much, and the others push."""
        table = self.table_of(players[0])
        for who in players:
            await self.bet(who, losses.get(who.name.lower(), 10))
        for _ in players:
            (table,) = (each for each in self.tables if each.id == table.id)
            who = next(each for each in players if f"Your turn, {each.name}" in said(table))
            await who.click(table, label="Hit" if who.name.lower() in losses else "Stand")

    async def own_table(self, who):
        return (await self.press(who, "Play")).response

    async def race(self, who, *losses):
        """A hand of `tens` for each loss, where 0 pushes. Returns the table."""
        table = await self.own_table(who)
        for loss in losses:
            await who.submit_modal(await who.click(table, label="Bet"), {"answer": str(loss or 10)})
            await who.click(table, label="Hit" if loss else "Stand")
        return table

    async def run_out(self, most_seconds=3600):
        """With nobody pressing anything."""
        for _ in range(0, most_seconds, 30):
            if "Final standings" in buttons(public(self.club.channel)[-1]):
                return
            await self.club.wait(30)
        raise AssertionError("The tournament did not end.")


def public(channel):
    return [each for each in channel.history() if not each.flags.ephemeral]


def pings(club):
    """The users whom each message that the bot sent could notify."""
    sent = [each.json for each in club.env.http_requests if each.method == "POST" and each.json]
    return [
        sorted(map(int, users)) for each in sent if (users := each.get("allowed_mentions", {}).get("users"))
    ]


def stacks(table):
    """(sign, name, stack), as the table lists them between hands."""
    found = re.findall(r"^([🟢🟡⚪🥇🥈🥉]) ([\w ]+) ([\d,.]+)", said(table), re.MULTILINE)
    return [(sign, name, float(stack.replace(",", ""))) for sign, name, stack in found]


async def balances(club, *players):
    return [await club.balance(each) for each in players]
