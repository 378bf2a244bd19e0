from discord.app_commands import Range

from bot.text.messages import msg
from bot.ui.cog import FeatureCog, command, describe
from bot.ui.reply import Reply
from bot.ui.router import routes_in
from cogs.fair import pages


class FairCog(FeatureCog):
    routes = routes_in(pages)

    @command(msg("Check that the shuffles are fair."))
    @describe(words=msg("Your own words, to add to the next shoe's salt"))
    async def fair(self, reply: Reply, words: Range[str, 1, pages.LONGEST_WORDS] | None = None) -> None:
        await pages.show(self.casino, reply, None, 0, words)
