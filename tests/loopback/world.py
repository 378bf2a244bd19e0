"""Guilds, channels and members, and what a member can do.

Each action is on the gateway by the time it returns its `Answer`, so actions overlap unless awaited:

    first, second = ana.click(table, "Hit"), ana.click(table, "Hit")
    await first, await second
"""

from tests.loopback.forms import command_data, modal_data
from tests.loopback.limits import flatten
from tests.loopback.wire import (
    AUTOCOMPLETE,
    BUTTON,
    COMMAND,
    COMPONENT,
    MODAL_SUBMIT,
    SELECT,
    prebuilt,
    snowflake,
    timestamp,
    user_payload,
)

MANAGE_SERVER, VIEW_CHANNEL, SEND_MESSAGES, SEND_IN_THREADS = 1 << 5, 1 << 10, 1 << 11, 1 << 38
EMBED_LINKS, ATTACH_FILES, READ_HISTORY, USE_COMMANDS = 1 << 14, 1 << 15, 1 << 16, 1 << 31
EVERYONE = (
    VIEW_CHANNEL | SEND_MESSAGES | SEND_IN_THREADS | EMBED_LINKS | ATTACH_FILES | READ_HISTORY | USE_COMMANDS
)


class Guild:
    def __init__(self, discord, name, shard):
        self.discord, self.name, self.shard = discord, name, shard
        # An id's milliseconds decide its shard, so go back to the last one that gives this shard.
        fresh = snowflake()
        self.id = fresh - (((fresh >> 22) - shard) % discord.gateway.shards << 22)
        self.channels, self.members = {}, {}

    def channel(self, name="casino"):
        channel = Channel(self, name)
        self.channels[channel.id] = self.discord.channels[channel.id] = channel
        self.dispatch("CHANNEL_CREATE", channel.payload)
        return channel

    def member(self, name="ana", *, manage_server=False):
        member = Member(self, name, EVERYONE | (MANAGE_SERVER if manage_server else 0))
        self.members[member.id] = member
        return member

    def dispatch(self, event, data):
        self.discord.gateway.dispatch(self.id, event, data)

    def payload(self):
        bot = {"user": self.discord.user, "roles": [], "flags": 0, "joined_at": timestamp()}
        return {
            "id": str(self.id),
            "name": self.name,
            "owner_id": self.discord.owner["id"],
            "preferred_locale": "en-US",
            "roles": [{"id": str(self.id), "name": "@everyone", "permissions": str(EVERYONE), "position": 0}],
            "channels": [channel.payload for channel in self.channels.values()],
            # Without the members intent, Discord lists the bot alone.
            "members": [bot],
            "member_count": len(self.members) + 1,
        }


class Channel:
    def __init__(self, guild, name):
        self.id = snowflake()
        self.discord, self.guild = guild.discord, guild
        self.bot_permissions = EVERYONE  # Sent as app_permissions, and enforced on the channel's routes.
        self.deleted = False
        self.messages = {}  # The public ones that still exist, by id, oldest first.
        self.history = []  # A snapshot of every version of every public message, when recording.
        self.nonces = {}
        self.payload = {
            "id": str(self.id),
            "guild_id": str(guild.id),
            "type": 0,
            "name": name,
            "position": 0,
            "parent_id": None,
            "permission_overwrites": [],
        }
        self.interaction_fields = {
            "application_id": str(self.discord.application_id),
            "version": 1,
            "guild_id": str(guild.id),
            "guild": prebuilt({"id": str(guild.id), "locale": "en-US", "features": []}),
            "channel_id": str(self.id),
            "channel": prebuilt(self.payload),
            "locale": "en-US",
            "guild_locale": "en-US",
            "context": 0,
            "entitlements": [],
            "authorizing_integration_owners": {"0": str(guild.id)},
            "attachment_size_limit": 10 * 2**20,
        }

    @property
    def table(self):
        """The newest public message with buttons, or None."""
        for message in reversed(self.messages.values()):
            if any(part["type"] == BUTTON for part in flatten(message.components)):
                return message
        return None

    def delete(self):
        self.deleted = True
        for message in list(self.messages.values()):
            message.delete()
        del self.guild.channels[self.id], self.discord.channels[self.id]
        self.guild.dispatch("CHANNEL_DELETE", self.payload)


class Member:
    def __init__(self, guild, name, permissions):
        self.id = snowflake()
        self.discord, self.name, self.permissions = guild.discord, name, permissions
        self.present = True  # Clear it for one who has left. The bot lacks the intent to be told.
        self.user = user_payload(self.id, name)
        self.membership = {"roles": [], "flags": 0, "nick": None, "joined_at": timestamp()}
        self.interaction_payload = prebuilt(
            self.membership | {"user": self.user, "permissions": str(permissions)}
        )

    def slash(self, channel, command, /, **options):
        """Run a command such as "casino rules". An option is a plain value, Member, Channel or Upload."""
        return self._send(COMMAND, channel, command_data(self.discord, command, options))

    def autocomplete(self, channel, command, /, **options):
        """Ask for suggestions for the last option given."""
        data = command_data(self.discord, command, options, focused=list(options)[-1])
        return self._send(AUTOCOMPLETE, channel, data)

    def click(self, message, label=None, *, custom_id=None):
        """Press the enabled button whose label begins so, or send any `custom_id`.

        The interaction carries the message that is given. A snapshot therefore makes a click that Discord
        took before an edit and delivered after it; the live message with an old `custom_id` makes a click
        from a screen that is behind.
        """
        data = {"component_type": BUTTON, "custom_id": custom_id or message.custom_id(label)}
        return self._send(COMPONENT, message.channel, data, message)

    def select(self, message, *values):
        """Choose from the enabled menu that offers these values."""
        for menu in message.enabled(SELECT):
            if set(values) <= {option["value"] for option in menu["options"]}:
                data = {"component_type": SELECT, "custom_id": menu["custom_id"], "values": values}
                return self._send(COMPONENT, message.channel, data, message)
        raise LookupError(f"No enabled menu offers {values} in {message!r}")

    def submit(self, answer, *values):
        """Fill in the modal that `answer` opened: one value for each input, in order."""
        if answer.modal is None:
            raise LookupError(f"{answer!r} opened no modal")
        opener = answer.interaction
        return self._send(MODAL_SUBMIT, opener.channel, modal_data(answer.modal, values), opener.source)

    def _send(self, interaction_type, channel, data, message=None):
        return self.discord.interactions.send(interaction_type, self, channel, data, message)
