from bot.bank.books import Books
from bot.text.localizer import ENGLISH
from bot.text.messages import layout, msg
from bot.ui.casino import Casino
from bot.ui.layout import Panel, button, picture, row, text
from bot.ui.pictures.strategy import describe_chart, describe_near_charlie, key_to, picture_and_chart
from bot.ui.reply import Reply
from bot.ui.wording import bullets, rules_line, small
from cogs.coach.counting import show_indices


async def show_strategy(casino: Casino, reply: Reply) -> None:
    rules = (await casino.bank.read(reply.server, Books.terms_at, reply.place)).rules
    localizer = await reply.localizer()
    with_words = localizer.language is ENGLISH
    png, chart = await casino.workers.slow.run_for(reply.requester, picture_and_chart, rules, with_words)
    heading = text(msg("## Basic strategy for this table"), small(rules_line(rules)))
    alt_text = layout("{words}", words=describe_chart(chart, localizer))
    charlie = None
    if chart.by_cards:
        why = msg(
            "A {cards}-card Charlie wins whatever its total, so you hit more often as you come close to one:",
            cards=rules.charlie,
        )
        charlie = text(why, *bullets(*describe_near_charlie(chart)))
    key = None if with_words else text(*key_to(chart))
    more = row(button(msg("With a count"), show_indices.id()))
    panel = Panel(heading, picture("strategy.png", alt_text), key, charlie, more)
    await reply.send(panel, {"strategy.png": png})
