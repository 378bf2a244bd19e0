"""A member's badges: in brief for `/stats`, and all of them on a page of their own."""

from bot.features.records import badges
from bot.features.records.badges import BadgeProgress
from bot.features.records.grader import Grader
from bot.text.messages import Message, joined, layout, msg
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, Panel, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, small

BAR_LENGTH = 5  # A longer one would not share a phone's line with the name.
MOST_SYMBOLS = 4  # Nor would more share one with the count.


@route("badges:{user}")
async def show_all(casino: Casino, reply: Reply, user: int) -> None:
    """Answer in private, since `/stats` is public."""
    await casino.core.service(Grader).catch_up(reply.server)
    found = await casino.bank.read(reply.server, badges.collection, user)
    earned = [_in_full(each) for each in found if each.earned_at]
    others = [_in_full(each) for each in found if not each.earned_at]
    await reply.send(
        Panel(
            text(msg("## Badges"), small(dotted(layout("{user:member}", user=user), _count(found)))),
            text(msg("### Earned"), *earned) if earned else None,
            text(msg("### Still to earn"), *others) if others else None,
            text(small(msg("Badges outlast seasons and pay nothing. A hinted decision counts neither way."))),
            colour=GOLD,
        )
    )


def in_brief(found: list[BadgeProgress]) -> list[Message]:
    """The newest badges' symbols, and the one that is nearest to being earned."""
    newest_first = sorted((each for each in found if each.earned_at), key=lambda each: -each.earned_at)
    symbols = [layout("{emoji:raw}", emoji=each.badge.emoji) for each in newest_first[:MOST_SYMBOLS]]
    lines = [joined(" ", msg("Badges **{count}**", count=_count(found)), *symbols)]
    if following := badges.nearest(found):
        lines.append(small(msg("Next: {badge}", badge=joined(" ", _name(following), _progress(following)))))
    return lines


def _count(found: list[BadgeProgress]) -> Message:
    return msg("{earned} of {all}", earned=sum(1 for each in found if each.earned_at), all=len(found))


def _name(standing: BadgeProgress) -> Message:
    return layout("{emoji:raw}\N{NO-BREAK SPACE}{name}", emoji=standing.badge.emoji, name=standing.badge.name)


def _in_full(standing: BadgeProgress) -> Message:
    title = layout("**{name}**", name=_name(standing))
    return joined("\n", joined(" ", title, _progress(standing)), small(standing.badge.how))


def _progress(standing: BadgeProgress) -> Message | None:
    goal = standing.badge.goal
    if standing.earned_at or goal == 1:
        return None
    filled = BAR_LENGTH * standing.progress // goal
    bar = "▰" * filled + "▱" * (BAR_LENGTH - filled)
    return layout("{bar:raw}\N{NO-BREAK SPACE}{done}/{goal}", bar=bar, done=standing.progress, goal=goal)
