"""`/stats`."""

from bot.messages import Message, layout, msg, plural
from bot.place import Player
from bot.records.stats import stats
from bot.store.standings import Totals
from bot.ui.casino import Casino
from bot.ui.layout import Panel, picture, text
from bot.ui.pictures.bankroll import captions_for, describe_bankroll, draw_bankroll
from bot.ui.reply import Reply
from bot.ui.wording import small


async def show(casino: Casino, reply: Reply, player: Player) -> None:
    await casino.grader.catch_up(reply.server)
    found = await casino.bank.read(reply.server, stats, player.id)
    heading = [
        layout("## {member:name}", member=player.name),
        small(msg("Season {season} · {balance:amount}", season=found.season, balance=found.balance)),
    ]
    if not found.bankroll:
        await reply.send(Panel(text(*heading, msg("No rounds played this season yet."))), public=True)
        return
    captions = captions_for(found.bankroll, await reply.voice())
    chart = await casino.quick.run_for(reply.asker, draw_bankroll, found.bankroll, captions)
    panel = Panel(
        text(*heading, *_record(found.totals)),
        picture("bankroll.png", describe_bankroll(found.bankroll)),
        text(msg("### Luck and skill"), *_skill(found.totals)),
    )
    await reply.send(panel, {"bankroll.png": chart}, public=True)


def _record(totals: Totals) -> list[Message]:
    run = msg("{run} won", run=totals.streak) if totals.streak >= 0 else msg("{run} lost", run=-totals.streak)
    return [
        plural(
            "**{count} round** · net **{net:signed}**",
            "**{count} rounds** · net **{net:signed}**",
            count=totals.rounds,
            net=totals.net,
        ),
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


def _skill(totals: Totals) -> list[Message]:
    worth, right = round(totals.worth), totals.decisions - totals.mistakes
    accuracy = msg("Accuracy: no decisions to grade yet")
    if totals.decisions:
        accuracy = msg(
            "Accuracy **{share:.1%}** ({right} of {decisions})",
            share=right / totals.decisions,
            right=right,
            decisions=totals.decisions,
        )
    return [
        accuracy,
        msg("Result **{net:signed}**", net=totals.net),
        msg("Play was worth **{worth:signed}**", worth=worth),
        msg("Luck **{luck:signed}**", luck=totals.net - worth),
        small(
            msg(
                "Worth is the average result of such play. Mistakes and timeouts took {cost:chips} off it.",
                cost=totals.cost,
            )
        ),
    ]
