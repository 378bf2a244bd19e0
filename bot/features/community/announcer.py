"""Posts a server's announcements, in order and each once.

A post is marked as tried before it is sent. So after a crash or a lost answer, `DiscordPort.post` looks for
it in the channel before sending it again.
"""

from bot.bank.books import DAY_SECONDS, Books
from bot.features import Core
from bot.features.community import admin_alerts, big_wins, podiums, settings
from bot.features.community.news import News, Post, PostNews
from bot.features.discord_port import Obstacle
from bot.place import Player
from bot.store.queries import announcements
from bot.store.queries.announcements import Saved


async def post_news(core: Core, server: int, _: PostNews) -> int | None:
    bank = core.bank
    post = await bank.write(server, _claim_next)
    if post is None:
        return await bank.write(server, _delete_old)
    posted = await core.discord.post(server, post.channel, post, post.key, post.tried_at)
    obstacle = posted if isinstance(posted, Obstacle) else None
    await bank.write(server, _save_outcome, post, obstacle)
    return int(bank.clock()) + (obstacle.wait_seconds if obstacle else 0)


def _claim_next(books: Books) -> Post | None:
    for saved in announcements.recent(books.tx, books.server):
        if saved.done:
            continue
        news = News.from_row(saved.kind, saved.details)
        if not _is_wanted(books, saved, news):
            announcements.mark_done(books.tx, books.server, saved.key)
            continue
        announcements.mark_tried(books.tx, books.server, saved.key, saved.tried_at or books.now)
        about = Player(saved.user, books.member(saved.user).name)
        podium = podiums.frozen(books, news.podium_of)
        return Post(
            saved.key,
            saved.tried_at,
            news,
            about,
            podium,
            books.terms.community,
            books.row.season_ends_at,
            news.look_up(books),
        )
    return None


def _is_wanted(books: Books, saved: Saved, news: News) -> bool:
    if saved.user and not big_wins.may_be_named(books, saved.user):
        return False
    is_fresh = books.now < saved.at + news.fresh_seconds
    return (
        bool(books.terms.community.announcements or news.own_channel) and is_fresh and news.still_holds(books)
    )


def _save_outcome(books: Books, post: Post, obstacle: Obstacle | None) -> None:
    channel = post.settings.announcements
    # With no announcements channel there is nothing for an admin to fix, so drop the post.
    if obstacle is None or (not channel and obstacle is not Obstacle.NO_ANSWER):
        announcements.mark_done(books.tx, books.server, post.key)
        admin_alerts.drop(books, channel)
    elif obstacle is not Obstacle.NO_ANSWER:
        announcements.mark_tried(books.tx, books.server, post.key, post.tried_at)
        if obstacle is Obstacle.CHANNEL_GONE:
            settings.lose_channel(books, channel)
        elif obstacle.needs_an_admin:
            admin_alerts.add(books, channel, obstacle)


def _delete_old(books: Books) -> int | None:
    """Delete old announcements, and return when the next one can be deleted."""
    announcements.remove_done(books.tx, books.server, books.now - DAY_SECONDS)
    return min((each.at + DAY_SECONDS for each in announcements.recent(books.tx, books.server)), default=None)
