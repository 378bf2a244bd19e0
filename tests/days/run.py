"""The days themselves: sittings at the table, with other things happening before, during and after."""

from collections import Counter
from random import Random
from unittest.mock import patch

from tests.club import open_club, refused
from tests.days import model, pages
from tests.days.model import HANDS, HOLE_CARDS, Member
from tests.features.privacy.helpers import choose
from tests.shoes import fixed

DAY, TURN_SECONDS = 24 * 60 * 60, 30
BOARDS = ("chips", "profit", "hands_won", "blackjacks", "biggest_win", "streak", "skill")


class Shoes:
    """Each new shoe has the cards of one sitting on top."""

    def __init__(self):
        self.next_cards, self._cards = "", {}

    def __call__(self, secret, salt, decks):
        return fixed(self._cards.setdefault(secret, self.next_cards))(secret, salt, decks)


class Days:
    def __init__(self, club, shoes, seed):
        self.club, self.shoes, self.random = club, shoes, Random(seed)
        self.members = {who: Member(who.name) for who in club.players[:4]}
        self.season, self.finals, self.seen = 1, {}, Counter()

    @property
    def today(self):
        return self.club.env.now().date()

    async def play(self, days):
        await self.club.admin("table", turn_seconds=TURN_SECONDS, solo_seconds=TURN_SECONDS)
        await self._open_wallets()
        for _ in range(days):
            await self._meanwhile(3)
            await self._sitting()
            if self.random.random() < 0.3:
                await self._start_afresh()
            if self.random.random() < 0.15:
                await self._end_season()
            await self.club.wait(DAY * self.random.choice([1, 1, 1, 3, 12]))
        for who in self.members:
            await self._check(who)

    async def _open_wallets(self):
        for who, member in self.members.items():
            await self.club.slash(who, "balance")
            member.wallet = 0
            member.add(1000)

    async def _check(self, who):
        """One member's pages, the chips board, two other boards, a finished one, and the export."""
        club, members, random = self.club, self.members.values(), self.random
        await pages.check_member(club, who, self.members[who], self.season)
        await pages.check_export(club, members)
        periods = random.choices(["week", "month", "season"], k=2)
        for by, period in zip(
            ("chips", "profit", random.choice(BOARDS[2:])), ("season", *periods), strict=True
        ):
            due = model.board(members, by, self.season, period, self.today)
            await pages.check_board(club, due, by=by, period=period)
        if self.finals:
            season, by = random.choice(list(self.finals))
            await pages.check_board(club, self.finals[season, by], by=by, season=season)
        self.seen["check with a stake" if self.members[who].staked else "check"] += 1

    async def _start_afresh(self):
        """Whoever has lost most this season deletes their data and plays on."""
        rounds = {who: model.within(member.rounds, self.season) for who, member in self.members.items()}
        who = min(rounds, key=lambda who: sum(each.net for each in rounds[who]))
        await self._delete(who, self.members[who])
        await self._grant(who, self.members[who])
        await self._sitting([who])
        self.seen["fresh start"] += 1

    async def _sitting(self, among=()):
        """A few rounds with the same seats, each booked during the one before."""
        random = self.random
        able = [who for who in among or self.members if _can_bet(self.members[who])]
        if not able:
            return
        # Two seats, of which only one can split, since a table with more hands gives its results in brief.
        seats = random.sample(able, random.randint(1, min(len(able), 2)))
        rounds = [(random.choice(list(HOLE_CARDS)), random.sample(list(HANDS), len(seats))) for _ in range(3)]
        self.shoes.next_cards = " ".join(_cards(dealer, names) for dealer, names in rounds)
        bets = await self._bet(seats)
        for dealer, names in rounds:
            await self.club.press(seats[0], "Deal")
            self.seen.update(names)
            bets = await self._round(bets, dict(zip(seats, map(HANDS.get, names), strict=True)), dealer)
            if len(bets) < len(seats):
                break
        await self._check(random.choice(seats))
        await self.club.admin("close")
        for who, bet in bets.items():
            self.members[who].stake(-bet)

    async def _bet(self, seats):
        bets = {}
        for who in seats:
            member = self.members[who]
            if _can_bet(member):
                bets[who] = self.random.randint(1, min(_spare(member) // 4, 10_000))
                await self.club.bet(who, bets[who])
                member.stake(bets[who])
        return bets

    async def _round(self, bets, hands, dealer):
        """Returns the bets that were booked for the next."""
        booked = {}
        if not all(hand.is_blackjack for hand in hands.values()):
            await self._meanwhile(1)
            booked = await self._bet([who for who in hands if self.random.random() < 0.9])
            self.seen["booking"] += len(booked)
        for who, hand in hands.items():
            if hand.times_out:
                await self.club.wait(TURN_SECONDS)
            for move in hand.moves:
                await self.club.press(who, move)
                if move in ("Double", "Split"):
                    self.members[who].stake(bets[who])
        for who, hand in hands.items():
            self.members[who].settle(self.season, self.today, hand, bets[who], dealer)
        due = [(self.members[who].rounds[-1].net, self.members[who].chips) for who in hands]
        assert pages.table_results(self.club) == due, f"{due} is due in\n{self.club.text}"
        return booked

    async def _meanwhile(self, count):
        weights = {self._daily: 4, self._gift: 3, self._grant: 1, self._ban: 1, self._delete: 1}
        for happening in self.random.choices(list(weights), list(weights.values()), k=count):
            await happening(*self.random.choice(list(self.members.items())))

    async def _daily(self, who, member):
        await self.club.slash(who, "daily")
        member.claim_daily(self.today)
        self.seen["daily"] += 1

    async def _gift(self, who, member):
        other, taker = self.random.choice([pair for pair in self.members.items() if pair[1] is not member])
        amount = self.random.randint(1, max(_spare(member) // 2, 1))
        await self.club.slash(who, "give", member=other, amount=str(amount))
        if (
            amount <= member.wallet
            and member.can_pass(self.today, -amount)
            and taker.can_pass(self.today, amount)
        ):
            for party, change in ((member, -amount), (taker, amount)):
                party.add(change)
                party.gifts.append((self.today, change))
            self.seen["gift"] += 1

    async def _grant(self, who, member):
        wallet = member.staked + self.random.randint(1, 2000)
        await self.club.grant(who, wallet)
        member.add(wallet - member.wallet)
        self.seen["grant"] += 1

    async def _ban(self, who, member):
        """One member is banned at a time, so that the table is not left empty."""
        who, member = next((pair for pair in self.members.items() if pair[1].banned), (who, member))
        command = "unban" if member.banned else "ban"
        await self.club.admin(command, member=who)
        member.banned = not member.banned
        self.seen[command] += 1

    async def _delete(self, who, member):
        if member.staked:
            assert "on a table" in refused(await choose(self.club, who, "Delete my data"))
            return
        await choose(self.club, who, "Delete my data", "Yes, delete it")
        member.delete()
        for key, rows in self.finals.items():
            self.finals[key] = [
                (rank, "A player" if name == member.name else name, score) for rank, name, score in rows
            ]
        self.seen["deletion"] += 1

    async def _end_season(self):
        prompt = (await self.club.admin("end-season")).response
        await self.club.boss.click(prompt, label="Yes, end the season")
        for by in BOARDS:
            self.finals[self.season, by] = model.board(self.members.values(), by, self.season)
        self.season += 1
        await self._open_wallets()
        self.seen["season"] += 1


def _spare(member):
    """What is left once every stake could be doubled."""
    return int(member.wallet - member.staked)


def _can_bet(member):
    return not member.banned and _spare(member) >= 4


def _cards(dealer, names):
    hands = [HANDS[name] for name in names]
    firsts, seconds = zip(*(hand.cards.split() for hand in hands), strict=True)
    return " ".join([*firsts, "9d", *seconds, HOLE_CARDS[dealer], *(hand.draws for hand in hands)])


async def play_days(database, seed, days):
    """Returns how often each thing happened."""
    shoes = Shoes()
    with patch("bot.features.records.boards.FEWEST_DECISIONS", model.FEWEST_DECISIONS):
        async with open_club(database, shuffle=shoes) as club:
            run = Days(club, shoes, seed)
            try:
                await run.play(days)
            except AssertionError as fault:
                fault.add_note(f"Replay it with: python -m tests.days --days {days} --seed {seed}")
                raise
    return run.seen
