"""Everything that members and admins do away from the table, and the mix of all actions."""

import asyncio

from bot.bank import admin, configure, economy
from bot.dealer.table_admin import TableAdmin
from bot.features.community.role_sync import RoleSync
from bot.features.privacy import member_data
from bot.features.records import standings
from bot.store.postgres.pool import RECONNECT_WAITS
from tests.simulation.clicks import Request, named
from tests.simulation.model import CEILING, CHIP, DAY
from tests.simulation.shop import WARES
from tests.simulation.tournaments import ADMIN, Entrants

# For an erased member to be taken out of their seats, even if PostgreSQL has to reconnect meanwhile.
FORGETTING_SECONDS = 0.1 + sum(RECONNECT_WAITS)
STRANGERS = range(10**17 + 1000, 10**17 + 1130)  # known only from imports

RULES = {
    "decks": [1, 1, 2, 6, 8],
    "penetration": [10, 60, 85],
    "hit_soft_17": [True, False],
    "peek": [True, True, False],
    "blackjack_pays": ["3:2", "6:5", "1:1", "2:1"],
    "double": ["9-11", "10-11", "any", "any"],
    "double_after_split": [True, False],
    "split": ["rank", "value", "value"],
    "max_hands": [1, 2, 4, 4],
    "insurance": ["half", "full", "off"],
    "surrender": [True, False],
    "resplit_aces": [True, False],
    "hit_split_aces": [True, False],
    "charlie": [0, 5, 5, 6, 7],
}
TABLE = {
    "min_bet": [CHIP, CHIP, 10 * CHIP],
    "max_bet": [50 * CHIP, 500 * CHIP, 10_000 * CHIP, 10**8 * CHIP],
    "seats": [1, 3, 7, 7],
    "bet_seconds": [5, 15, 90],
    "insurance_seconds": [5, 15],
    "turn_seconds": [10, 30, 120],
    "solo_seconds": [10, 300],
    "pace": ["in order", "together"],
    "hints": [True, True, False],
    "side_bets": [True, True, True, False],
    "solo": [True, True, True, False],
}
ECONOMY = {
    "starting_chips": [0, 1000 * CHIP, 1000 * CHIP, 50_000 * CHIP],
    "daily": [0, 200 * CHIP, 999 * CHIP],
    "streak_bonus": [0, 25 * CHIP],
    "bailout": [0, 100 * CHIP, 100 * CHIP],
    "gift_cap": [0, 1000 * CHIP, 10**6 * CHIP],
}
SETTINGS = {"rules": RULES, "table": TABLE, "economy": ECONOMY}

SEASON_ENDED = object()


def end_season_telling_the_model(*args, close_the_books=TableAdmin._close_the_books):
    close_the_books(*args)
    return SEASON_ENDED


class Actions(Entrants):
    def pick(self, table):
        if self.random.random() < 0.15:
            return self.tournament(table)
        if self.random.random() < 0.8:
            return self.play(table)
        [action] = self.random.choices(list(_WEIGHTS), _WEIGHTS.values())
        return action(self, table)

    def play(self, table):
        view = table.shown
        for user in table.regulars if not view or not view.playing else ():
            if table.server.balance(user) < 25 * CHIP and self.random.random() < 0.05:
                return self.adjust(table, user, 3000 * CHIP)  # or the tables would run dry
        return super().play(table)

    def daily(self, table):
        user = self._anybody(table)
        call = self._write(table, economy.claim_daily, named(user))
        return Request("daily", call, lambda _, at: table.server.daily(user, at))

    def bailout(self, table):
        user = min(self.random.sample(self.world.users, 6), key=table.server.balance)
        call = self._write(table, economy.claim_bailout, named(user))
        return Request("bailout", call, lambda _, at: table.server.bailout(user, at))

    def gift(self, table):
        giver, taker, amount = (
            self._seated(table),
            self._anybody(table),
            self.random.choice([1, 40, 600, 5000]),
        )
        call = self._write(table, economy.give, named(giver), named(taker), str(amount), self._id())
        return Request("gift", call, lambda _, at: table.server.gift(giver, taker, amount * CHIP, at))

    def adjust(self, table, user=None, amount=None):
        how = "give" if user else self.random.choice(["give", "take", "set"])
        user, server = user or self._seated(table), table.server
        brim = max(CEILING - server.staked[user] - 150, 0)
        amount = amount or self.random.choice([0, 1, 1050, 700 * CHIP, 3000 * CHIP, brim, CEILING])

        def effect(_, at):
            server.enter(user)
            had = server.balance(user)
            server.set(user, {"give": had + amount, "take": had - amount, "set": amount}[how])

        text = f"{amount // CHIP}.{amount % CHIP:02}"
        call = self._write(table, admin.adjust, ADMIN, named(user), how, text, "", self._id())
        return Request(f"admin {how}", call, effect)

    def buy(self, table):
        user, offer, nonce, server = self._seated(table), self.random.choice(WARES), self._id(), table.server

        async def call():
            has_role = (server.id, user, offer.role) in self.world.port.held
            await self.world.core.service(RoleSync).buy(
                server.id, named(user), offer, nonce, has_role=has_role
            )

        def effect(_, at):
            if self.world.attempt.commits == 1:  # The second has Discord's answer.
                self.world.tills[server.id].pay(user, offer, nonce, at)

        return Request("buy", call, effect)

    def ban(self, table):
        banned = table.server.banned
        user, ban = (min(banned), False) if banned else (self._seated(table), True)
        call = self._write(table, admin.set_ban, ADMIN, named(user), ban, "")

        def effect(_, at):
            (banned.add if ban else banned.remove)(user)
            for event in table.server.events.values() if ban else ():
                event.bar(user, at, for_good=True)

        return Request("ban" if ban else "unban", call, effect)

    def take_break(self, table):
        user, until = self._anybody(table), table.server.break_until

        def effect(_, at):
            until[user] = max(until[user], at + DAY)
            for event in table.server.events.values():
                event.bar(user, at, for_good=user in table.server.banned)

        return Request("break", self._write(table, member_data.take_break, user, 1), effect)

    def go_away(self, table):
        user = self._anybody(table)
        call = self._write(table, standings.save_presence, {user: None})
        return Request("quit the server", call, lambda *_: table.server.absent.add(user))

    def erase(self, table, user=None):
        user, request, server = user or self._anybody(table), self._id(), table.server
        erased = []

        async def call():
            try:
                await member_data.erase_member(self.world.core, server.id, user, request)
            finally:
                if erased:  # A commit that is reported as failed may have gone through.
                    with self.world.closing(server):
                        await asyncio.sleep(FORGETTING_SECONDS)

        def effect(result, at):
            if result is not True:  # The grader's commit comes first.
                return
            erased.append(at)
            assert all(buyer != user for buyer, _ in self.world.tills[server.id].orders), (
                "An order was erased."
            )
            server.erase(user, at)
            query = "SELECT 1 FROM erasures WHERE server = ? AND user = ?"
            unfinished = self.world.tx.execute(query, (server.id, user)).fetchall()
            self.world.counts["delete data", "finished later"] += bool(unfinished)

        return Request("delete data", call, effect)

    def configure(self, table):
        section = self.random.choice(list(SETTINGS))
        names = self.random.sample(list(SETTINGS[section]), len(SETTINGS[section]) // 2)
        values = {name: self.random.choice(SETTINGS[section][name]) for name in names}
        here = section != "economy" and self.random.random() < 0.5
        change = ADMIN, table.place, section, values

        async def call():
            await self.world.bank.write(
                table.server.id, configure.change, *change, channel_only=here, reset=here
            )

        def effect(_, at):
            if section == "economy":
                table.server.economy.update(values)

        return Request("settings", call, effect)

    def close(self, table):
        async def call():
            with self.world.closing(table.server):
                await self.world.table_admin.close_tables(table.place, ADMIN)

        def effect(view, at):
            assert not view or not (view.seats or view.playing), "A closed table goes on."

        return Request("close table", call, effect)

    def lose_channel(self, table):
        async def call():
            with self.world.closing(table.server):
                await self.world.table_admin.close_lost_tables(table.server.id, table.place.channel)

        return Request("lose channel", call)

    def end_season(self, table):
        server, season, keep_wallets = table.server, table.server.season, self.random.random() < 0.5

        async def call():
            with self.world.closing(server):
                await self.world.table_admin.end_season(server.id, ADMIN, season, keep_wallets)

        def effect(result, at):
            if result is SEASON_ENDED:  # Its other commits check that it can end, and score the members.
                for event in list(server.events.values()):
                    event.before_season_end(keep_wallets)
                server.end_season(season, keep_wallets)
                self.world.tills[server.id].end_season(keep_wallets)
                for event in server.events.values():
                    event.after_season_end()
                self.world.counts["end season", "wallets kept"] += keep_wallets

        return Request("end season", call, effect)

    def confirm_old_prompt(self, table):
        """One that asked about a season which has ended."""
        server, season = table.server, table.server.season - 1

        def effect(result, at):
            raise AssertionError("An old prompt changed the books.")

        return Request(
            "old prompt", lambda: self.world.table_admin.end_season(server.id, ADMIN, season), effect
        )

    def stage_import(self, table):
        users = [*self.random.sample(self.world.users, 8), *STRANGERS[: self.random.choice([3, 130])]]
        rows = {
            user: self.random.choice([0, 500, 500, 1001, 1002, 80_000, CEILING // CHIP]) for user in users
        }
        data = "".join(
            ["user id,balance\n", *(f"{user},{amount}\n" for user, amount in rows.items())]
        ).encode()

        def effect(result, at):
            attempt = self.world.attempt
            if attempt.commits == 1:
                attempt.first_result = result
            elif attempt.commits == 2:  # It has the rows. A member's deletion may come before the next.
                table.server.staged[attempt.first_result] = {user: rows[user] * CHIP for user in rows}

        return Request(
            "stage import", lambda: self.world.importer.stage(table.server.id, ADMIN, data), effect
        )

    def finish_import(self, table):
        server = table.server
        if not server.staged:
            return self.stage_import(table)
        chosen = max(server.staged)
        if self.random.random() < 0.25:
            return Request(
                "cancel import",
                lambda: self.world.importer.cancel(server.id, chosen),
                lambda *_: server.staged.pop(chosen),
            )

        async def call():
            await self.world.importer.confirm(server.id, ADMIN, chosen)

        def effect(_, at):
            for user, balance in server.staged.pop(chosen).items():
                server.set(user, balance)

        return Request("confirm import", call, effect, once=True)


_WEIGHTS = {
    Actions.bet: 30,
    Actions.bet_again: 6,
    Actions.withdraw: 8,
    Actions.open_form: 3,
    Actions.deal: 4,
    Actions.move: 8,
    Actions.leave: 8,
    Actions.look: 3,
    Actions.hint: 10,
    Actions.add_words: 2,
    Actions.daily: 8,
    Actions.bailout: 6,
    Actions.gift: 10,
    Actions.adjust: 18,
    Actions.buy: 10,
    Actions.ban: 3,
    Actions.take_break: 1,
    Actions.go_away: 2,
    Actions.erase: 3,
    Actions.configure: 10,
    Actions.close: 2,
    Actions.lose_channel: 1,
    Actions.end_season: 3,
    Actions.confirm_old_prompt: 1,
    Actions.take_offer: 8,
    Actions.finish_import: 14,
}
