"""Guilds and members, and what a member can do.

Each action is on the gateway by the time it returns its `Answer`, so actions overlap unless awaited:

    first, second = ana.click(table, "Hit"), ana.click(table, "Hit")
    await first, await second
"""

import time

from tests.loopback import wire
from tests.loopback.channels import Channel, VoiceChannel
from tests.loopback.forms import command_data, modal_data
from tests.loopback.wire import (
    AUTOCOMPLETE,
    BUTTON,
    COMMAND,
    COMPONENT,
    EVERYONE,
    MANAGE_ROLES,
    MANAGE_SERVER,
    MODAL_SUBMIT,
    SELECT,
    ApiError,
    prebuilt,
    snowflake,
    timestamp,
    user_payload,
)


class Guild:
    def __init__(self, discord, name, shard):
        self.discord, self.name, self.shard = discord, name, shard
        # An id's milliseconds decide its shard, so go back to the last one that gives this shard.
        fresh = snowflake()
        self.id = fresh - (((fresh >> 22) - shard) % discord.gateway.shards << 22)
        self.channels, self.members, self.roles = {}, {}, {}
        self.managers = Role(self, "Managers", MANAGE_ROLES, position=2)  # The bot has it, and so do admins.
        self.has_bot = False  # Without its user, a bot still gets interactions, and nothing else.
        self.available = True

    def channel(self, name="casino"):
        return self._add(Channel(self, snowflake(), name))

    def voice_channel(self, name="lounge", *, connect=True):
        """Its text chat is closed to a bot that lacks Connect."""
        return self._add(VoiceChannel(self, snowflake(), name, connect))

    def member(self, name="ana", *, manage_server=False):
        member = Member(self, name, EVERYONE | (MANAGE_SERVER if manage_server else 0))
        self.members[member.id] = member
        if manage_server:
            member.wear(self.managers)
        return member

    def role(self, name="Gold"):
        role = Role(self, name, 0, position=1)
        self.dispatch("GUILD_ROLE_CREATE", {"guild_id": str(self.id), "role": role.payload})
        return role

    def invite_bot(self):
        self.has_bot = True
        self.dispatch("GUILD_CREATE", self.payload())

    def remove_bot(self):
        """Kick it. A bot that is not connected is never told, and only misses the server at its READY."""
        self.dispatch("GUILD_DELETE", {"id": str(self.id)})
        self.has_bot = False

    def go_unavailable(self):
        """An outage at Discord: members can do nothing, and requests about the server fail."""
        self.dispatch("GUILD_DELETE", {"id": str(self.id), "unavailable": True})
        self.available = False

    def come_back(self):
        self.available = True
        self.announce()

    def announce(self):
        """Send the whole server to a bot that knows of it only as unavailable."""
        self.dispatch("GUILD_CREATE", self.payload() | {"unavailable": False})

    def require(self, without_bot):
        """Refuse a request about this server, with the given error if the bot is not in it."""
        if not self.has_bot:
            raise without_bot
        if not self.available:
            raise ApiError(503, 0, "Service Unavailable")

    def dispatch(self, event, data):
        if self.has_bot and self.available:
            self.discord.gateway.dispatch(self.id, event, data)

    def payload(self):
        bot = {
            "user": self.discord.user,
            "roles": [str(self.managers.id)],
            "flags": 0,
            "joined_at": timestamp(),
        }
        everyone = {"id": str(self.id), "name": "@everyone", "permissions": str(EVERYONE), "position": 0}
        threads = [thread for channel in self.channels.values() for thread in channel.threads]
        return {
            "id": str(self.id),
            "name": self.name,
            "owner_id": self.discord.owner["id"],
            "preferred_locale": "en-US",
            "roles": [everyone, *(role.payload for role in self.roles.values())],
            "channels": [channel.payload for channel in self.channels.values()],
            "threads": [each.payload_for_bot for each in threads if each.visible and not each.archived],
            # Without the members intent, Discord lists the bot alone.
            "members": [bot],
            "member_count": len(self.members) + 1,
        }

    def _add(self, channel):
        self.channels[channel.id] = channel
        self.dispatch("CHANNEL_CREATE", channel.payload)
        return channel


class Role:
    def __init__(self, guild, name, permissions, position):
        self.id = wire.snowflake()  # A benchmark patches the plain name, to fix the id of a guild.
        self.holders = set()
        self.payload = {
            "id": str(self.id),
            "name": name,
            "permissions": str(permissions),
            "position": position,
        }
        guild.roles[self.id] = self


class Member:
    def __init__(self, guild, name, permissions):
        self.id = snowflake()
        self.discord, self.name, self.permissions = guild.discord, name, permissions
        self.present = True  # Clear it for one who has left. The bot lacks the intent to be told.
        self._acted_at = 0
        self.user = user_payload(self.id, name)
        self._list_roles([])

    def wear(self, role):
        role.holders.add(self)
        self._list_roles(sorted({*self.membership["roles"], str(role.id)}))

    def shed(self, role):
        role.holders.discard(self)
        self._list_roles([each for each in self.membership["roles"] if each != str(role.id)])

    def _list_roles(self, ids):
        self.membership = {"roles": ids, "flags": 0, "nick": None, "joined_at": timestamp()}
        self.interaction_payload = prebuilt(
            self.membership | {"user": self.user, "permissions": str(self.permissions)}
        )

    def slash(self, channel, command, /, **options):
        """Run a command such as "casino rules". An option is a value, Member, Role, Channel or Upload."""
        return self._send(COMMAND, channel, command_data(self.discord, command, options))

    def autocomplete(self, channel, command, /, **options):
        """Ask for suggestions for the last option given."""
        data = command_data(self.discord, command, options, focused=list(options)[-1])
        return self._send(AUTOCOMPLETE, channel, data)

    def click(self, message, label=None, *, custom_id=None, at=None, overtaken=False):
        """Press the enabled button whose label begins so, or send any `custom_id`.

        The message that is given is the picture on the member's screen, so a snapshot makes a click from a
        screen that is behind. The interaction carries the message as Discord stores it now, unless the
        click is `overtaken`: taken before an edit and delivered after it, and so carrying the snapshot.
        `at` is the time in the interaction's id, in Unix seconds. See also `Answer.at`.
        """
        data = {"component_type": BUTTON, "custom_id": custom_id or message.custom_id(label)}
        return self._send(COMPONENT, message.channel, data, message if overtaken else message.live, at)

    def select(self, message, *values):
        """Choose from the enabled menu that offers these values."""
        for menu in message.enabled(SELECT):
            if set(values) <= {option["value"] for option in menu["options"]}:
                data = {"component_type": SELECT, "custom_id": menu["custom_id"], "values": values}
                return self._send(COMPONENT, message.channel, data, message.live)
        raise LookupError(f"No enabled menu offers {values} in {message!r}")

    def submit(self, answer, *values):
        """Fill in the modal that `answer` opened: one value for each input, in order."""
        if answer.modal is None:
            raise LookupError(f"{answer!r} opened no modal")
        opener = answer.interaction
        return self._send(MODAL_SUBMIT, opener.channel, modal_data(answer.modal, values), opener.source)

    def _send(self, interaction_type, channel, data, message=None, at=None):
        if not channel.guild.available:
            raise LookupError("Nobody can open a server that is unavailable")
        if at is None:
            at = time.time()
            if self.discord.seconds_between_actions:
                at = max(at, self._acted_at + self.discord.seconds_between_actions)
        self._acted_at = at
        return self.discord.interactions.send(interaction_type, self, channel, data, message, at)
