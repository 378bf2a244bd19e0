"""Tables of players who go by what the message shows, and press buttons at random."""

import asyncio

from tests.process.witness import picture

SEATS = (1, 3, 1, 2, 1, 7, 4, 2)
MOVES = ("Hit", "Stand", "Double", "Split", "Surrender", "Insure", "No insurance")
# The longest that an admin can set, so that a slow machine times nobody out.
CLOCKS = {"bet_seconds": 60, "insurance_seconds": 60, "turn_seconds": 300, "solo_seconds": 300}


class Party:
    """The players of one channel."""

    def __init__(self, channel, players, random):
        self.channel, self.random = channel, random
        self.players = {player.name: player for player in players}
        self.actions = 0

    def bet(self, player):
        return player.slash(self.channel, "blackjack", bet=str(self.random.randint(1, 99)))

    def act(self):
        """One moment's actions: those of several players, where several may act."""
        message, chance = self.channel.table, self.random.random()
        anyone = self.random.choice(list(self.players.values()))
        if message is None or chance < 0.04:
            return [self.bet(anyone)]
        if chance < 0.05:
            return [anyone.click(message, "Leave")]
        shown = picture(message)
        waited_for = [self.players[name] for name in shown.waiting_for]
        if moves := [label for label in message.buttons if label in MOVES]:
            if chance < 0.052:
                return [waited_for[0].click(message, "Hint")]
            clicks = [(player, self.random.choice(moves)) for player in waited_for]
        elif "Same bet" in message.buttons:
            clicks = [(player, "Same bet") for player in waited_for or self.players.values()]
        elif "Deal" in message.buttons and chance < 0.6:
            clicks = [(anyone, "Deal")]
        else:
            return [self.bet(player) for player in self.players.values()]
        double_tap = clicks[:1] if chance > 0.9 else []
        return [player.click(message, label) for player, label in clicks + double_tap]

    async def play(self, moments, patience_seconds=None):
        for _ in range(moments):
            answers = self.act()
            self.actions += len(answers)
            waits = [asyncio.ensure_future(answer) for answer in answers]
            try:
                await asyncio.wait(waits, timeout=patience_seconds)
            finally:
                for wait in waits:
                    wait.cancel()


async def gather_parties(guilds, tables, random):
    """Alone and in company, at both paces, with every move allowed and chips that last."""
    admins = {guild: guild.member("admin", manage_server=True) for guild in guilds}
    parties = []
    for number in range(tables):
        guild = guilds[number % len(guilds)]
        channel, admin = guild.channel(), admins[guild]
        pace = "together" if number % 4 > 1 else "in order"
        for answer in (
            admin.slash(channel, "casino economy", starting_chips=1_000_000),
            admin.slash(channel, "casino table", pace=pace, channel_only=True, **CLOCKS),
        ):
            await answer.settled(60)
        players = [guild.member(f"p{number}s{seat}") for seat in range(SEATS[number % len(SEATS)])]
        parties.append(Party(channel, players, random))
    for party in parties[: len(guilds)]:
        rules = {"double": "any", "split": "value", "surrender": True}
        await admins[party.channel.guild].slash(party.channel, "casino rules", **rules).settled(120)
    return parties
