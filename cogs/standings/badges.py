"""A member's badges: a few lines in `/stats`, and the page that lists them all."""

from bot.messages import Message, joined, layout, msg
from bot.records import badges
from bot.records.badges import BADGES, GROUPS, Badge, Collection
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, Panel, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, small

BAR_LENGTH = 10


@route("badges:{user}")
async def show_all(casino: Casino, reply: Reply, user: int) -> None:
    await casino.grader.catch_up(reply.server)
    owned = await casino.bank.read(reply.server, badges.collection, user)
    count = msg("{user:member} has {earned} of {all}.", user=user, earned=len(owned.earned), all=len(BADGES))
    groups = [
        text(layout("### {title}", title=title), *(_entry(owned, badge) for badge in group))
        for title, group in GROUPS
    ]
    rules = msg(
        "Badges outlast seasons and pay nothing. A decision made after a hint does not count as right."
    )
    await reply.send(Panel(text(msg("## Badges"), count), *groups, text(small(rules)), colour=GOLD))


def summary(owned: Collection) -> list[Message]:
    earned = owned.earned
    lines = [msg("### Badges: {earned} of {all}", earned=len(earned), all=len(BADGES))]
    if earned:
        lines.append(layout("{emojis:raw}", emojis=" ".join(badge.emoji for badge in earned)))
        lines.append(msg("Newest: {badge}", badge=_title(earned[-1])))
    if nearest := owned.nearest:
        lines += [msg("Next: {badge}", badge=_title(nearest)), small(nearest.task)]
        if nearest.goal > 1:
            lines.append(dotted(_bar(owned, nearest), _count(owned, nearest)))
    return lines


def _entry(owned: Collection, badge: Badge) -> Message:
    if owned.progress(badge).earned_at:
        title = layout("{title} ✅", title=_title(badge))
    else:
        title = dotted(layout("🔒 {name}", name=badge.name), _count(owned, badge) if badge.goal > 1 else None)
    return joined("\n", title, small(badge.task))


def _title(badge: Badge) -> Message:
    return layout("{emoji:raw} **{name}**", emoji=badge.emoji, name=badge.name)


def _count(owned: Collection, badge: Badge) -> Message:
    return msg("{reached} of {goal}", reached=owned.progress(badge).reached, goal=badge.goal)


def _bar(owned: Collection, badge: Badge) -> Message:
    filled = BAR_LENGTH * owned.progress(badge).reached // badge.goal
    return layout("{bar:raw}", bar="▰" * filled + "▱" * (BAR_LENGTH - filled))
