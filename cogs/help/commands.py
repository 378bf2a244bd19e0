from bot.text.messages import msg
from bot.ui.cog import FeatureCog, command
from bot.ui.reply import Reply
from bot.ui.router import routes_in
from cogs.help import pages


class HelpCog(FeatureCog):
    routes = routes_in(pages)

    @command(msg("How to play, and every command."), name="help")
    async def show_help(self, reply: Reply) -> None:
        await pages.show_page(self.casino, reply, "play")
