"""The kill test's tournaments as a whole: a new one for each that ends, and their part of every check."""

import asyncio

from tests.databases import query
from tests.process.contests import calls_to_play, contest, heats_in
from tests.process.witness import cards_on_show, picture, saved_tables
from tests.soak import payouts
from tests.soak.events import Event, Progress, Terms
from tests.waiting import PATIENCE_SECONDS

# Whatever the seed, a run has two stages and both formats.
FIRST_EVENTS = (Terms("tables", 8, 2, 37, 11, threads=True), Terms("race", 5, 2, 53, 0, threads=False))
MOST_ENTRANTS = 16  # three tables, and one page of standings

_MOMENT = """SELECT DISTINCT CASE
    WHEN phase = 'open' THEN 'a sign-up'
    WHEN phase = 'over' THEN 'the wait for a result to be shown'
    WHEN plan ->> 'format' = 'race' THEN 'a race'
    WHEN NOT EXISTS (SELECT 1 FROM tables WHERE server = t.server AND bankroll = -number AND live)
        THEN 'the wait for a draw or for prizes'
    WHEN (SELECT max(table_number) FROM entrants
          WHERE server = t.server AND tournament = number AND stage = t.stage) > 1 THEN 'heats'
    ELSE 'a final' END
    FROM tournaments AS t WHERE channel = ?"""


class Circuit:
    def __init__(self, discord, database, parties, chance, figures):
        self._discord, self._database, self._chance, self._figures = discord, database, chance, figures
        self._members, self._admins = {}, {}  # by guild
        for party in parties:  # They play their ordinary hands too, from the wallets that pay the buy-ins.
            self._members.setdefault(party.channel.guild, []).extend(party.players.values())
        for guild, members in self._members.items():
            members += [guild.member(f"t{number}") for number in range(MOST_ENTRANTS + 1)]
            self._admins[guild] = guild.member("organiser", manage_server=True)
        self.events = []
        for terms in FIRST_EVENTS:
            self._open(terms)

    @property
    def unended(self):
        return [event for event in self.events if not event.has_ended]

    @property
    def turning_points(self):
        return sum(event.turning_points for event in self.events)

    def fill_up(self, at_once):
        chance = self._chance
        while len(self.unended) < at_once:
            kind = ("tables", "race")[len(self.events) % 2]
            entrants = chance.choice((2, 4, 5, 7, 8, chance.randint(9, MOST_ENTRANTS)))
            buy_in, prize = chance.randint(1, 99), chance.choice((0, chance.randint(1, 99)))
            self._open(Terms(kind, entrants, chance.randint(1, 2), buy_in, prize, chance.random() < 0.6))

    def _open(self, terms):
        guild = self._chance.choice(list(self._members))
        members = self._chance.sample(self._members[guild], terms.entrants + 1)
        self.events.append(Event(self._admins[guild], guild, self._database, terms, members, self._chance))

    async def play_to(self, progress):
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await asyncio.gather(*(event.play(progress) for event in self.unended))
        except TimeoutError:
            stuck = {event.message: heats_in(event.channel) for event in self.unended}
            raise AssertionError(f"a tournament is stuck: {stuck}") from None

    def note_kill(self):
        moments = {row for each in self.unended for row in query(self._database, _MOMENT, each.channel.id)}
        self._figures.update(f"kills during {moment}" for (moment,) in moments)

    def close_races(self, *, at_once=False):
        """While the bot is down. Some close with hands in play, and some just as the next kill falls."""
        for event in self.unended:
            if event.terms.format != "race" or event.is_closing or event.progress < Progress.LAST_STRETCH:
                continue
            if at_once:
                event.close_race(0)
            elif event.progress is Progress.PLAYED or self._chance.random() < 0.3:
                event.close_race(self._chance.uniform(0, 2))

    def live_heats(self):
        """(event, table id, table), as they were saved."""
        saved, events = saved_tables(self._database), {event.channel.id: event for event in self.events}
        rows = query(self._database, "SELECT id, channel FROM tables WHERE live AND kind = 'heat'")
        return [(events[channel], table_id, saved[table_id]) for table_id, channel in rows]

    async def check_resumed(self, event, table_id, table):
        def redrawn():
            message = heats_in(event.channel).get(table_id)
            return message if message and contest(message).revision > table.revision else None

        message = await self._discord.until(redrawn)
        assert contest(message).hand == table.number, f"hand {table.number} came back as {message}"
        if table.playing:
            cards = cards_on_show(table)
            assert picture(message).cards == cards, f"{cards} came back as {message}"
            self._figures["hands resumed at tournament tables"] += 1

    async def results(self):
        """Wait until every event shows its result and its podium, and return each one's places."""
        await self._discord.until(
            lambda: all(event.has_ended and event.posts(payouts.PODIUM) for event in self.events),
            PATIENCE_SECONDS,
        )
        return {event: await payouts.final_places(event) for event in self.events}

    def check(self, results):
        """Once the bot has stopped for good, so that nothing more can be posted or paid."""
        faults = [fault for event, places in results.items() for fault in payouts.faults_of(event, places)]
        faults += payouts.wallet_faults(self._database, results)
        assert not faults, "\n".join(faults)
        phases = query(self._database, "SELECT phase FROM tournaments")
        assert phases == [("over",)] * len(self.events), phases
        for event, places in results.items():
            terms = event.terms
            self._figures[f"tournaments ended: {terms.format}"] += 1
            self._figures["tournaments with two stages"] += terms.format == "tables" and terms.entrants > 7
            self._figures["tournaments with threads"] += bool(event.channel.threads)
            assert len(event.copies) == 1, "a tournament's message was posted twice"
            self._figures["tournament actions"] += event.actions
            self._figures["prizes shown, each paid once"] += sum(each.prize > 0 for each in places)
            pinged = len(calls_to_play(event.versions))
            self._figures["entrants pinged"] += pinged
            self._figures["entrants of a race whose ping a kill lost"] += terms.entrants - pinged
