from bot.bank import channels, language
from bot.bank.books import Books
from bot.bank.configure import channel_layer
from bot.place import Place
from bot.text import languages
from bot.text.messages import Message, joined, layout, msg
from bot.text.refusal import Refusal
from bot.ui.cog import FeatureCog, choices, command, describe
from bot.ui.options import Channel, describe_scope, scope_of
from bot.ui.reply import Reply
from bot.ui.wording import small

NAMES = {code: layout("{name}", name=languages.own_name(code)) for code in languages.codes()}
IN_PRIVATE = msg("Private answers and solo tables follow each member's own Discord language.")
_SERVERS = "server"  # the choice that makes a channel follow the server
MOST_CHANNELS_LISTED = 10


class LanguageCommands(FeatureCog):
    @command(msg("Set the language of tables and other public messages."), name="language")
    @describe(language=msg("Leave it out to see what is set"))
    @describe_scope
    @choices(language=NAMES | {_SERVERS: msg("The server's (for a channel)")})
    async def set_language(
        self,
        reply: Reply,
        language: str | None = None,
        channel_only: bool = False,
        channel: Channel | None = None,
    ) -> None:
        only = scope_of(reply, channel, channel_only)
        if language:
            await self.casino.bank.write(reply.server, _set, reply.player.id, only, language)
        await reply.say(await self.casino.bank.read(reply.server, _as_set))


def spoken(code: str) -> Message:
    return msg("Public messages are in **{language}**.", language=languages.own_name(code))


def _set(books: Books, admin: int, only: Place | None, code: str) -> None:
    if only:
        language.set_for_channel(books, admin, only, "" if code == _SERVERS else code)
    elif code == _SERVERS:
        raise Refusal("That choice is for a channel. Give `channel` or `channel_only` too.")
    else:
        language.set_for_server(books, admin, code)


def _as_set(books: Books) -> Message:
    own = [
        layout("- {channel:channel}: {language}", channel=place.channel, language=languages.own_name(code))
        for place in channels.with_settings(books)
        if (code := channel_layer(books, place.channel).get("language"))
    ]
    more = layout("…") if len(own) > MOST_CHANNELS_LISTED else None
    return joined("\n", spoken(books.terms.language), *own[:MOST_CHANNELS_LISTED], more, small(IN_PRIVATE))
