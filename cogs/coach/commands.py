"""`/rules` and `/strategy`."""

from bot.text.messages import msg
from bot.ui.cog import FeatureCog, command
from bot.ui.reply import Reply
from bot.ui.router import routes_in
from cogs.coach import counting
from cogs.coach.rules import show_rules
from cogs.coach.strategy import show_strategy


class CoachCog(FeatureCog):
    routes = routes_in(counting)

    @command(msg("This table's rules in plain words, and the house edge."))
    async def rules(self, reply: Reply) -> None:
        await show_rules(self.casino, reply)

    @command(msg("The basic strategy chart for this table's rules."))
    async def strategy(self, reply: Reply) -> None:
        await show_strategy(self.casino, reply)
