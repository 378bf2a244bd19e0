"""Announcements as they are posted. They name members and never mention them, so nobody is pinged."""

from bot.features.community.news import (
    BigWin,
    Post,
    SeasonEnding,
    SeasonGoesOn,
    SeasonWon,
    TournamentWon,
    WeekWon,
)
from bot.features.community.podiums import Podium
from bot.features.records.standings import Board, Period
from bot.text.messages import Message, joined, layout, msg, plural
from bot.ui.layout import GOLD, Panel, button, row, text
from bot.ui.wording import period_name, small
from cogs.community.hall_of_fame import open_hall
from cogs.community.podium import names, podium_lines
from cogs.records.leaderboard import NOBODYS, turn_page
from cogs.tournaments.standings import open_standings


def news_panel(post: Post) -> Panel:
    match post.news, post.podium:
        case WeekWon(), Podium() as podium:
            return _week(podium)
        case SeasonWon(), Podium() as podium:
            return _season(post, podium)
        case TournamentWon(number=number), Podium() as podium:
            return Panel(
                text(msg("## 🏆 The podium of tournament {number}", number=number)),
                text(*podium_lines(podium)),
                row(button(msg("Final standings"), open_standings.id(number))),
                colour=GOLD,
            )
        case SeasonEnding() as notice, _:
            return _notice(notice, post.settings.keep_wallets)
        case SeasonGoesOn(season), _:
            return Panel(text(msg("### Season {season} goes on", season=season), _next_end(post)))
        case BigWin() as win, _:
            return _big_win(win, post.about.name)
    raise TypeError(f"{post.news} has no panel.")


def _week(podium: Podium) -> Panel:
    verdict = msg("Nobody beat the house, so there is no new champion.")
    if winners := names(podium.winners):
        verdict = plural(
            "👑 **{winners:and}** is the champion.",
            "👑 **{winners:and}** share the crown.",
            len(winners),
            winners=winners,
        )
    return Panel(
        text(
            msg("## 🏆 The week's podium"), small(msg("{week}, by profit", week=period_name(podium.period)))
        ),
        text(*podium_lines(podium)) if podium.honours else None,
        text(verdict),
        row(button(msg("Hall of fame"), open_hall.id())),
        colour=GOLD,
    )


def _season(post: Post, podium: Podium) -> Panel:
    season = podium.period.season
    board = Board.PROFIT if podium.period.kept_wallets else Board.CHIPS
    if board is Board.PROFIT:
        measure = msg("By profit")
        fresh = msg("Season {season} has begun, and everybody keeps their {currency}.", season=season + 1)
    else:
        measure = msg("By final balance")
        fresh = msg("Season {season} has begun, and everybody starts afresh.", season=season + 1)
    return Panel(
        text(msg("## 🏁 Season {season} is over", season=season), small(measure) if podium.places else None),
        text(None if podium.places else msg("Nobody beat the house."), *podium_lines(podium)),
        text(joined(" ", fresh, _next_end(post) if post.season_ends_at else None)),
        row(button(msg("Final standings"), turn_page.id(NOBODYS, board, Period.SEASON, season, 0))),
        colour=GOLD,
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
