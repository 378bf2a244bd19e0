"""Bugs that the audit cannot see, to show that the kill tests' own checks can fail."""

from bot.features.community.news import Post
from bot.features.tournaments import pool, ranking
from bot.store.queries.ledger import Account
from bot.ui.discord_port import LiveDiscordPort
from bot.ui.screens.thread import ThreadScreen


def pay_twice():
    pay_prize = pool.pay_prize

    def pay_again(books, tournament, entrant):
        pay_prize(books, tournament, entrant)
        # The ledger would refuse the same key, and the audit would miss the chips in the pool.
        key = f"again:{tournament.number}:{entrant.ticket}"
        books.season_bankroll.pay_out(key, "bonus", entrant.user, Account.TREASURY, entrant.prize)

    pool.pay_prize = pay_again


def share_wrongly():
    ranking._SHARES = ((0, (60, 40)),)


def announce_twice():
    post = LiveDiscordPort.post

    async def post_again(port, server, channel, content, key, tried_at=0):
        if isinstance(content, Post):
            await post(port, server, channel, content, f"{key} again")
        return await post(port, server, channel, content, key, tried_at)

    LiveDiscordPort.post = post_again


def ping_nobody():
    ThreadScreen._pinged_by_a_post = property(lambda screen: [])


# By the subject of the fault that each must cause.
BUGS = {"wallet": pay_twice, "shares": share_wrongly, "podium": announce_twice, "pings": ping_nobody}


def come_back_without_the_lock():
    from bot.store.postgres import locks

    locks.claim_again = lambda *_: True


# For the failover run.
OWNERS_BUGS = {"unlocked": come_back_without_the_lock}
