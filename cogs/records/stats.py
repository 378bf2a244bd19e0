"""`/stats`: one phone screen, with the details behind a button."""

from functools import partial

from bot.bank import economy
from bot.features.records import boards
from bot.features.records.badges import collection
from bot.features.records.grader import Grader
from bot.features.records.stats import Stats, stats
from bot.place import Player
from bot.store.queries.standings import Totals
from bot.text.messages import Message, layout, msg, msg_in, plural
from bot.ui import wording
from bot.ui.casino import Casino
from bot.ui.layout import Component, Panel, button, illustrated, picture, row, text
from bot.ui.pictures.bankroll import describe_bankroll, draw_bankroll, key_to_bankroll
from bot.ui.play_button import PLAY_BUTTON
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, small
from cogs.records.badges import in_brief, show_all
from cogs.records.history import open_costliest
from cogs.records.player_card import player_card
from cogs.wallet.bailout import bailout_button


async def show(casino: Casino, reply: Reply, player: Player) -> None:
    await casino.core.service(Grader).catch_up(reply.server)
    found = await casino.bank.read(reply.server, stats, player.id)
    own = player.id == reply.player.id
    bailout_offer = await casino.bank.read(reply.server, economy.bailout_offer, player.id) if own else None
    heading = [
        layout("## {member:name}", member=player.name),
        small(msg("Season {season} · {held}", season=found.season, held=wording.held(found.holding))),
    ]
    actions = row(
        bailout_button(bailout_offer.bailout, public=True)
        if bailout_offer and bailout_offer.bailout
        else PLAY_BUTTON,
        button(msg("Details"), show_details.id(player.id)) if found.results else None,
        button(msg("All badges"), show_all.id(player.id)),
    )
    badges = await casino.bank.read(reply.server, collection, player.id)
    summary = [_result(found.totals), _accuracy(found.totals)] if found.results else [_no_rounds(found)]

    def build(card: Component | None) -> Panel:
        return Panel(card, text(*heading, *summary), text(*in_brief(badges)), actions)

    alt_text = describe_bankroll(found.results, found.holding.total) if found.results else summary[0]
    panel = illustrated(build, partial(player_card, player, found, badges), alt_text)
    await reply.send(*await casino.ui.painter.paint_for(reply, panel, public=True), public=True)


@route("stats:{user}")
async def show_details(casino: Casino, reply: Reply, user: int) -> None:
    """Answer in private, since `/stats` is public."""
    await casino.core.service(Grader).catch_up(reply.server)
    found = await casino.bank.read(reply.server, stats, user)
    whose = dotted(layout("{user:member}", user=user), msg("Season {season}", season=found.season))
    heading = layout("## {title}", title=msg("Details")), small(whose)
    if not found.results:  # The season may have ended since the button was posted.
        await reply.send(Panel(text(*heading, _no_rounds(found))))
        return
    other_income = msg(
        "Not from play: {amount:signed} (starting {currency}, dailies, gifts and the like)",
        amount=found.not_from_play,
    )
    has_own_mistakes = user == reply.player.id and found.totals.cost
    locale = str((await reply.localizer()).language.locale)
    chart = await casino.workers.quick.run_for(reply.requester, draw_bankroll, found.results, locale)
    await reply.send(
        Panel(
            text(*heading, *_record(found.totals), small(other_income)),
            picture("bankroll.png", describe_bankroll(found.results, found.holding.total)),
            text(small(key_to_bankroll(found.results))),
            text(msg("### Luck and skill"), *_skill(found.totals)),
            row(button(msg("My costliest mistakes"), open_costliest.id())) if has_own_mistakes else None,
        ),
        {"bankroll.png": chart},
    )


def _no_rounds(found: Stats) -> Message:
    if not found.tournament_hands:
        return msg("No rounds played this season yet.")
    return plural(
        "{count} tournament hand in all, and no ordinary round this season yet.",
        "{count} tournament hands in all, and no ordinary round this season yet.",
        count=found.tournament_hands,
    )


def _result(totals: Totals) -> Message:
    return plural(
        "**{count} round** · net **{net:signed}**",
        "**{count} rounds** · net **{net:signed}**",
        count=totals.rounds,
        net=totals.net,
    )


def _accuracy(totals: Totals) -> Message:
    if not totals.decisions:
        return msg("Accuracy: no decisions to grade yet")
    return msg(
        "Accuracy **{share}** ({right} of {decisions})",
        share=boards.accuracy(totals.accuracy),
        right=totals.right,
        decisions=totals.decisions,
    )


def _record(totals: Totals) -> list[Message]:
    run = msg_in("a streak", "none")
    if totals.streak > 0:
        run = msg("{run} won", run=totals.streak)
    elif totals.streak < 0:
        run = msg("{run} lost", run=-totals.streak)
    return [
        _result(totals),
        msg("Wagered {wagered:chips}", wagered=totals.wagered),
        msg(
            "Wins {wins} · pushes {pushes} · losses {losses}",
            wins=totals.wins,
            pushes=totals.pushes,
            losses=totals.losses,
        ),
        msg(
            "Blackjacks {blackjacks} · biggest win {win:chips}",
            blackjacks=totals.blackjacks,
            win=totals.biggest_win,
        ),
        msg(
            "Streak: {run} · best {best} · worst {worst}",
            run=run,
            best=totals.best_streak,
            worst=totals.worst_streak,
        ),
    ]


def _skill(totals: Totals) -> list[Message | None]:
    worth = round(totals.worth)
    cost = msg("Mistakes and timeouts took {cost:chips} off it.", cost=totals.cost)
    sides = msg("The house's edge on side bets took {cost:chips} off it.", cost=round(totals.side_cost))
    return [
        _accuracy(totals),
        msg("Result **{net:signed}**", net=totals.net),
        msg("Luck **{luck:signed}**", luck=totals.net - worth),
        msg("With average luck **{worth:signed}**", worth=worth),
        small(cost) if totals.cost else None,
        small(sides) if totals.side_cost else None,
    ]
