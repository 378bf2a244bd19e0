"""How announcements look. They name members and never mention them, so nobody is pinged."""

from bot.features.community.news import (
    BigWin,
    Post,
    SeasonEnding,
    SeasonGoesOn,
    SeasonWon,
    WeekWon,
)
from bot.features.records.boards import CHIPS, PROFIT
from bot.features.records.standings import Period
from bot.text.messages import Message, joined, layout, msg, plural
from bot.ui.layout import GOLD, Panel, Renderers, button, row, text
from bot.ui.play_button import PLAY_BUTTON
from bot.ui.podium import names, podium_lines, with_its_picture
from bot.ui.wording import period_name, small
from cogs.community.hall_of_fame import open_hall
from cogs.records.leaderboard import NO_OWNER, turn_page


def _week(post: Post) -> Panel:
    podium = post.podium
    assert podium is not None
    verdict = msg("Nobody beat the house, so there is no new champion.")
    if winners := names(podium.winners):
        verdict = plural(
            "👑 **{winners:and}** is the champion.",
            "👑 **{winners:and}** share the crown.",
            len(winners),
            winners=winners,
        )
    return with_its_picture(
        podium,
        lambda picture: Panel(
            text(
                msg("## 🏆 The week's podium"),
                small(msg("{week}, by profit", week=period_name(podium.period))),
            ),
            picture,
            text(*podium_lines(podium)) if podium.honours else None,
            text(verdict),
            row(PLAY_BUTTON, button(msg("Hall of fame"), open_hall.id())),
            colour=GOLD,
        ),
    )


def _season(post: Post) -> Panel:
    podium = post.podium
    assert podium is not None
    season = podium.period.season
    board = PROFIT if podium.period.kept_wallets else CHIPS
    if board is PROFIT:
        measure = msg("By profit")
        fresh = msg("Season {season} has begun, and everybody keeps their {currency}.", season=season + 1)
    else:
        measure = msg("By final balance, less gifts")
        fresh = msg("Season {season} has begun, and everybody starts afresh.", season=season + 1)
    return with_its_picture(
        podium,
        lambda picture: Panel(
            text(
                msg("## 🏁 Season {season} is over", season=season), small(measure) if podium.places else None
            ),
            picture,
            text(None if podium.places else msg("Nobody beat the house."), *podium_lines(podium)),
            text(joined(" ", fresh, _next_end(post) if post.season_ends_at else None)),
            row(
                PLAY_BUTTON,
                button(msg("Final standings"), turn_page.id(NO_OWNER, board.key, Period.SEASON, season, 0)),
            ),
            colour=GOLD,
        ),
    )


def _next_end(post: Post) -> Message:
    if post.season_ends_at:
        return msg("It ends {at:date}.", at=post.season_ends_at)
    return msg("No end is set for it.")


def _notice(notice: SeasonEnding, keep_wallets: bool) -> Panel:
    after = msg("Everybody then starts afresh, so this is the last day to spend or to climb.")
    if keep_wallets:
        after = msg("Everybody keeps their {currency}, and the standings start afresh.")
    return Panel(
        text(
            msg("### ⏳ Season {season} ends {at:when}", season=notice.season, at=notice.ends_at),
            joined(
                " ", msg("The tables close {at:date}, and any open hand stands.", at=notice.ends_at), after
            ),
        ),
        colour=GOLD,
    )


def _big_win(win: BigWin, name: str) -> Panel:
    title = msg("🎉 A server record") if win.is_record else msg("💰 A big win")
    if win.blackjack:
        won = msg(
            "**{member:name}** won **{amount:amount}** with a blackjack.", member=name, amount=win.amount
        )
    else:
        won = msg("**{member:name}** won **{amount:amount}** in one round.", member=name, amount=win.amount)
    beaten = msg("The record was {amount:chips}.", amount=win.beaten) if win.beaten else None
    way_out = small(msg("`/privacy` keeps your own wins out of this channel."))
    return Panel(text(layout("### {title}", title=title), joined(" ", won, beaten), way_out), colour=GOLD)


RENDERERS: Renderers = {
    WeekWon: _week,
    SeasonWon: _season,
    SeasonEnding: lambda post: _notice(post.news, post.settings.keep_wallets),
    SeasonGoesOn: lambda post: Panel(
        text(msg("### Season {season} goes on", season=post.news.season), _next_end(post))
    ),
    BigWin: lambda post: _big_win(post.news, post.about.name),
}
