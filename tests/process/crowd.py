"""Tables of players who go by what the message shows, and press buttons at random."""

import asyncio

from tests.process.witness import picture, tables_in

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
        self.seen_alone = []  # the pictures of solo tables

    def table(self, table_id):
        """The most up-to-date message of one of the channel's shared tables, or None."""
        return self._tables().get(table_id)

    def _tables(self):
        copies = sorted(tables_in(self.channel), key=lambda message: picture(message).revision)
        return {picture(message).table: message for message in copies}

    def bet(self, player):
        return player.slash(self.channel, "blackjack", bet=str(self.random.randint(1, 99)))

    def act(self):
        """One moment's actions: those of several players, where several may act."""
        return self._act_at(self.channel.table)

    def _act_at(self, message):
        chance = self.random.random()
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
        elif "Deal" in message.buttons and chance < 0.6:
            clicks = [(anyone, "Deal")]
        elif "Same bet" in message.buttons:
            clicks = [(player, self._size(message)) for player in waited_for or self.players.values()]
        else:
            return [self.bet(player) for player in self.players.values()]
        double_tap = clicks[:1] if chance > 0.9 else []
        return [player.click(message, label) for player, label in clicks + double_tap]

    def _size(self, message):
        size = self.random.choices(["Same bet", "×2", "½"], [8, 1, 1])[0]
        return size if size in message.buttons else "Same bet"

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


class BusyParty(Party):
    """More players than seats, who take up the offer of another table, and play solo hands meanwhile."""

    SEATS, PLAYERS = 2, 5

    def __init__(self, channel, players, random):
        super().__init__(channel, players, random)
        self._asked = []  # (player, answer) of the last moment
        self._solo = {}  # by player: the message

    def bet(self, player):
        return self._ask(player, super().bet(player))

    def act(self):
        asked, self._asked, answers = self._asked, [], []
        for player, answer in asked:
            if answer.private and "Another table" in answer.shown.buttons:
                choice = self.random.choice(["Another table", "Another table", "Solo hand"])
                answers.append(self._ask(player, player.click(answer.message, choice)))
            elif answer.private and (shown := picture(answer.shown, player.name)):
                self.seen_alone.append(shown)
                self._solo[player] = answer.message
        for message in list(self._tables().values()) or [None]:
            answers += self._act_at(message)
        anyone, other = self.random.sample(list(self.players.values()), 2)
        return [*answers, self._ask(anyone, self._act_alone(anyone)), self.bet(other)]

    def _ask(self, player, answer):
        self._asked.append((player, answer))
        return answer

    def _act_alone(self, player):
        message = self._solo.get(player)
        if message is None or self.random.random() < 0.1:
            return player.slash(self.channel, "solo", bet=str(self.random.randint(1, 99)))
        moves = [label for label in message.buttons if label in MOVES]
        return player.click(message, self.random.choice(moves) if moves else self._size(message))


async def gather_parties(guilds, tables, random, *, busy_every=None):
    """Alone and in company, at both paces, with every move allowed and chips that last."""
    admins = {guild: guild.member("admin", manage_server=True) for guild in guilds}
    parties = []
    for number in range(tables):
        guild = guilds[number % len(guilds)]
        channel, admin = guild.channel(), admins[guild]
        pace = "together" if number % 4 > 1 else "in order"
        busy = busy_every and number % busy_every == busy_every - 1
        seats = {"seats": BusyParty.SEATS} if busy else {}
        for answer in (
            admin.slash(channel, "casino economy", starting_chips=1_000_000),
            admin.slash(channel, "casino table", pace=pace, channel_only=True, **CLOCKS, **seats),
        ):
            await answer.settled()
        count = BusyParty.PLAYERS if busy else SEATS[number % len(SEATS)]
        players = [guild.member(f"p{number}s{seat}") for seat in range(count)]
        parties.append((BusyParty if busy else Party)(channel, players, random))
    for party in parties[: len(guilds)]:
        rules = {"double": "any", "split": "value", "surrender": True}
        await admins[party.channel.guild].slash(party.channel, "casino rules", **rules).settled()
    return parties
