"""`/practice`."""

from bot.coach.questions import Topic
from bot.engine.rules import PRESETS
from bot.features.records.grader import Grader
from bot.features.training.sets import TABLES_RULES
from bot.text.messages import layout, msg
from bot.ui.cog import FeatureCog, choices, command, describe
from bot.ui.reply import Reply
from bot.ui.router import routes_in
from cogs.training import buttons
from cogs.training.wording import TOPICS


class TrainingCog(FeatureCog):
    routes = routes_in(buttons)

    @command(msg("Private drills, from the chart to counting cards. Nothing is at stake."))
    @describe(
        topic=msg("The next thing to learn, if left out"),
        rules=msg("This table's, if left out"),
    )
    @choices(topic=TOPICS, rules={name: layout("{name:raw}", name=name) for name in PRESETS})
    async def practice(self, reply: Reply, topic: str = "", rules: str = "") -> None:
        await self.casino.core.service(Grader).catch_up(reply.server)  # for mistakes just made at a table
        await buttons.begin(self.casino, reply, Topic(topic) if topic else None, rules or TABLES_RULES)
