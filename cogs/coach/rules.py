from collections.abc import Iterator

from bot.bank.books import Books
from bot.coach import house_edge
from bot.text.descriptions import explained, sentence
from bot.text.messages import joined, msg
from bot.ui.casino import Casino
from bot.ui.layout import FirstThatFits, Panel, divider, text
from bot.ui.reply import Reply
from bot.ui.wording import bullets, rules_line, small
from cogs.coach.basics import CARDS, GOAL, HIT, STAND, THE_DEAL
from cogs.coach.pay_tables import pay_tables


async def show_rules(casino: Casino, reply: Reply) -> None:
    terms = await casino.bank.read(reply.server, Books.terms_at, reply.place)
    edge = await casino.workers.slow.run_for(reply.requester, house_edge, terms.rules)
    if edge < 0:
        summary = msg(
            "These rules favour you: perfect play wins **{edge:.3%}** of each bet on average, "
            "so the house edge is {house:.3%}. `/strategy` shows how.",
            edge=-edge,
            house=edge,
        )
    else:
        summary = msg(
            "With perfect play you lose **{edge:.3%}** of each bet on average: that is the house edge. "
            "`/strategy` shows how.",
            edge=edge,
        )
    under_way = None
    if (old := casino.dealer.rules_in_play(reply.place, reply.player.id)) and old != terms.rules:
        under_way = small(
            msg("These begin with the next round. The one under way keeps: {rules}", rules=rules_line(old))
        )
    title, basics = msg("## The rules at this table"), bullets(GOAL, THE_DEAL, CARDS, joined(" ", HIT, STAND))
    clocks = text(msg("### Bets and clocks"), *bullets(*explained(terms.table)))

    def forms() -> Iterator[Panel]:
        """In a wordy language, leave out what `/help` and the table itself also say."""
        for with_basics, with_clocks in ((True, True), (False, True), (False, False)):
            yield Panel(
                text(title, *(basics if with_basics else ())),
                text(msg("### House rules"), *bullets(*explained(terms.rules)), under_way),
                clocks
                if with_clocks
                else text(sentence(terms.table, "min_bet"), sentence(terms.table, "max_bet")),
                divider(),
                text(summary),
                text(*pay_tables(terms.rules.decks)) if terms.table.side_bets else None,
            )

    await reply.send(FirstThatFits(forms))
