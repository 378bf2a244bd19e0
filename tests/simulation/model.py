"""What one server's books should hold. It shares no arithmetic with the bot, and never reads the file."""

from collections import Counter, defaultdict
from copy import copy, deepcopy
from typing import NamedTuple

CHIP = 100
CEILING = 10**12
DAY = 86_400


class Played(NamedTuple):
    season: int
    at: int
    outcomes: tuple[str, ...]
    wagered: int
    net: int


class Server:
    def __init__(self, server):
        self.id = server
        self.season = 1
        self.economy = {
            "starting_chips": 1000 * CHIP,
            "daily": 200 * CHIP,
            "streak_bonus": 25 * CHIP,
            "bailout": 100 * CHIP,
            "gift_cap": 1000 * CHIP,
        }
        self.wallets = defaultdict(dict)  # season -> user -> balance
        self.staked = Counter()
        self.house = Counter()  # for each season
        self.history = defaultdict(list)
        self.unlisted = set()  # (season, user): deleted their data, and has had no chips since
        self.finals = {}  # season -> a copy of this model as it was at that season's end
        self.anonymous = set()  # (season, user): deleted their data after it had ended
        self.wiped = defaultdict(list)  # user -> each run of rounds that they deleted in this season
        self.absent = set()
        self.banned = set()
        self.break_until = Counter()
        self.dailies = {}  # user -> (when, streak)
        self.bailout_at = Counter()
        self.gave_at = Counter()
        self.gifts = Counter()  # (day, user, direction)
        self.staged = {}  # import -> user -> balance
        self.events = {}  # tournaments, by number
        self.spent_offers = {}  # offer -> user
        self.closing = 0  # requests under way that may close any of its tables
        self.touched = set()  # members whose balance has not been compared since it changed

    def balance(self, user):
        return self.wallets[self.season].get(user, self.economy["starting_chips"])

    def set(self, user, balance):
        assert 0 <= balance <= CEILING, f"Member {user} was allowed a balance of {balance}."
        self.wallets[self.season][user] = balance
        self.touched.add(user)
        if balance:
            self.unlisted.discard((self.season, user))

    def add(self, user, amount):
        self.set(user, self.balance(user) + amount)

    def enter(self, user):
        self.add(user, 0)
        self.absent.discard(user)

    def is_barred(self, user, at):
        return user in self.banned or self.break_until[user] > int(at)

    def admit(self, user, at):
        assert user not in self.banned, f"Member {user} got past a ban."
        assert self.break_until[user] <= at, f"Member {user} got past a break."
        self.enter(user)

    def daily(self, user, at):
        self.admit(user, at)
        last, streak = self.dailies.get(user, (0, 0))
        assert last // DAY < at // DAY, f"Member {user} had two dailies in a day."
        streak = streak + 1 if at - last < 2 * DAY else 1
        self.dailies[user] = at, streak
        self.add(user, self.economy["daily"] + self.economy["streak_bonus"] * min(streak - 1, 6))

    def bailout(self, user, at):
        self.admit(user, at)
        assert not self.staked[user], f"Member {user} was bailed out with chips on a table."
        assert at >= self.bailout_at[user] + 3600, f"Member {user} was bailed out twice in an hour."
        assert at >= self.gave_at[user] + DAY, f"Member {user} was bailed out after a gift."
        self.bailout_at[user] = at
        self.add(user, self.economy["bailout"])

    def gift(self, giver, taker, amount, at):
        for user, direction in ((giver, -1), (taker, 1)):
            self.admit(user, at)
            self.add(user, direction * amount)
            self.gifts[at // DAY, user, direction] += amount
            assert self.gifts[at // DAY, user, direction] <= self.economy["gift_cap"], (
                "A gift passed the cap."
            )
        self.gave_at[giver] = at

    def refund(self, user, amount):
        self.set(user, min(self.balance(user) + amount, CEILING))

    def erase(self, user, at):
        assert not self.staked[user], f"Member {user} deleted their data with chips on a table."
        if user in self.wallets[self.season]:
            self.set(user, 0)
            self.unlisted.add((self.season, user))
        for season in range(1, self.season):
            self.wallets[season].pop(user, None)
            self.anonymous.add((season, user))
        for event in self.events.values():
            event.erase(user, at)
        for rows in self.staged.values():
            rows.pop(user, None)
        # The ledger's keys are erased too, so the member could tap an old offer of theirs once more.
        self.spent_offers = {offer: by for offer, by in self.spent_offers.items() if by != user}
        self.wiped[user].append(self.history.pop(user, []))
        self.dailies[user] = self.dailies.get(user, (0, 0))[0], 0

    def end_season(self, season, keep_wallets):
        assert season == self.season, f"Season {season} ended twice."
        assert not any(self.staked.values()), "A stake leaked into the next season."
        self.finals[season] = final = copy(self)
        for name in ("wallets", "history", "unlisted", "absent", "banned"):
            setattr(final, name, deepcopy(getattr(self, name)))
        self.wiped = defaultdict(list)
        self.season += 1
        for user, balance in self.wallets[season].items() if keep_wallets else ():
            if (season, user) not in self.unlisted:
                self.set(user, balance)
