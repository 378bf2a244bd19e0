"""`/challenge`."""

from functools import partial

from bot.features.challenge.results import ChallengeOver
from bot.text.messages import msg
from bot.ui.cog import FeatureCog, command
from bot.ui.layout import Renderers
from bot.ui.reply import Reply
from bot.ui.router import routes_in
from cogs.challenge import buttons, yesterday


class ChallengeCog(FeatureCog):
    routes = routes_in(buttons)

    def renderers(self) -> Renderers:
        return {ChallengeOver: partial(yesterday.results_post, self.casino.ui.emojis)}

    @command(msg("Five hands a day, the same for everybody. Decisions score, and luck does not."))
    async def challenge(self, reply: Reply) -> None:
        await buttons.open_challenge(self.casino, reply)
