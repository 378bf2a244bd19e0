"""Text channels, threads and voice chat, and what the bot may do in each.

An interaction's `app_permissions` tells only part of it. It looks the same in a private thread whether the
bot is in it or not, and the same in a server that the bot has never joined.
"""

from tests.loopback.limits import flatten
from tests.loopback.wire import (
    BUTTON,
    CONNECT,
    EVERYONE,
    MANAGE_THREADS,
    SEND_IN_THREADS,
    SEND_MESSAGES,
    VIEW_CHANNEL,
    ApiError,
    no_access,
    prebuilt,
    snowflake,
    timestamp,
)

TEXT, VOICE, PUBLIC_THREAD, PRIVATE_THREAD = 0, 2, 11, 12


class Channel:
    posting_needs = SEND_MESSAGES

    def __init__(self, guild, channel_id, name, **fields):
        self.id = channel_id
        self.discord, self.guild = guild.discord, guild
        self.bot_permissions = EVERYONE  # Sent as app_permissions, and enforced on the channel's routes.
        self.deleted = False
        self.threads = []
        self.messages = {}  # The public ones that still exist, by id, oldest first.
        self.history = []  # A snapshot of every version of every public message, when recording.
        self.nonces = {}
        self.payload = {
            "id": str(self.id),
            "guild_id": str(guild.id),
            "type": TEXT,
            "name": name,
            "position": 0,
            "parent_id": None,
            "permission_overwrites": [],
            **fields,
        }
        self.interaction_fields = {
            "application_id": str(self.discord.application_id),
            "version": 1,
            "guild_id": str(guild.id),
            # discord.py builds a guild with no channels from this, if it has none in its cache.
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
        self.discord.channels[self.id] = self

    @property
    def table(self):
        """The newest public message with buttons, or None."""
        for message in reversed(self.messages.values()):
            if any(part["type"] == BUTTON for part in flatten(message.components)):
                return message
        return None

    @property
    def visible(self):
        """Whether the bot can read the channel itself."""
        return bool(self.bot_permissions & VIEW_CHANNEL)

    def deny(self, permissions):
        """Take these from the bot by an overwrite, which it is told of. Threads follow their channel."""
        for channel in (self, *self.threads):
            channel.bot_permissions &= ~permissions
        denied = EVERYONE & ~self.bot_permissions
        denial = {"id": str(self.discord.application_id), "type": 1, "allow": "0", "deny": str(denied)}
        self.payload["permission_overwrites"] = [denial]
        self.interaction_fields["channel"] = prebuilt(self.payload)
        self.guild.dispatch("CHANNEL_UPDATE", self.payload)

    def thread(self, name="thread", *, private=False, by_bot=False, archive_minutes=1440):
        """The bot is not in a member's private one until `add_bot()`, even if a command is used there."""
        thread = Thread(self, name, private, by_bot, archive_minutes)
        self.threads.append(thread)
        if thread.visible:
            self.guild.dispatch("THREAD_CREATE", thread.payload_for_bot | {"newly_created": True})
        return thread

    def delete(self):
        self._vanish()
        del self.guild.channels[self.id]
        self.guild.dispatch("CHANNEL_DELETE", self.payload)

    def require(self, needs):
        """Refuse a request for this channel's messages as Discord would."""
        if not self.visible:
            raise no_access()
        if needs & ~self.bot_permissions:
            raise ApiError(403, 50013, "Missing Permissions")

    def before_post(self):
        self.require(self.posting_needs)

    def before_edit(self):
        self.require(0)

    def _vanish(self):
        self.deleted = True
        for message in list(self.messages.values()):
            message.delete()
        for thread in self.threads:
            thread._vanish()
        del self.discord.channels[self.id]


class VoiceChannel(Channel):
    def __init__(self, guild, channel_id, name, connect):
        denial = {"id": str(guild.discord.application_id), "type": 1, "allow": "0", "deny": str(CONNECT)}
        overwrites = [] if connect else [denial]
        fields = {"type": VOICE, "bitrate": 64_000, "user_limit": 0, "permission_overwrites": overwrites}
        super().__init__(guild, channel_id, name, **fields)
        if not connect:
            self.bot_permissions &= ~CONNECT  # View Channel and Send Messages stay in app_permissions.

    def require(self, needs):
        if not self.bot_permissions & CONNECT:
            raise no_access()
        super().require(needs)


class Thread(Channel):
    posting_needs = SEND_IN_THREADS

    def __init__(self, parent, name, private, by_bot, archive_minutes):
        self.parent, self.private, self.archive_minutes = parent, private, archive_minutes
        self.has_bot = by_bot
        self.archived = self.locked = False
        super().__init__(
            parent.guild,
            snowflake(),
            name,
            type=PRIVATE_THREAD if private else PUBLIC_THREAD,
            parent_id=str(parent.id),
            owner_id=str(parent.discord.application_id) if by_bot else parent.discord.owner["id"],
            message_count=0,
            member_count=1,
            thread_metadata=self._metadata(),
        )
        self.bot_permissions = parent.bot_permissions

    @property
    def visible(self):
        admitted = self.has_bot or not self.private or self.bot_permissions & MANAGE_THREADS
        return super().visible and bool(admitted)

    @property
    def bot_membership(self):
        bot_id = str(self.discord.application_id)
        return {"id": str(self.id), "user_id": bot_id, "join_timestamp": timestamp(), "flags": 0}

    @property
    def payload_for_bot(self):
        return self.payload | {"member": self.bot_membership} if self.has_bot else self.payload

    def add_bot(self):
        """What a member does by mentioning the bot here."""
        self.has_bot = True
        self.guild.dispatch("THREAD_CREATE", self.payload_for_bot)

    def archive(self, *, locked=False):
        self._set(archived=True, locked=locked)

    def delete(self):
        self._vanish()
        self.parent.threads.remove(self)
        if self.visible:
            fields = ("id", "guild_id", "parent_id", "type")
            self.guild.dispatch("THREAD_DELETE", {field: self.payload[field] for field in fields})

    def before_post(self):
        super().before_post()
        if self.locked and not self.bot_permissions & MANAGE_THREADS:
            raise ApiError(403, 160005, "Thread is locked")
        if self.archived:
            self._set(archived=False, locked=self.locked)
        self.has_bot = True

    def before_edit(self):
        super().before_edit()
        if self.archived:
            raise ApiError(400, 50083, "Thread is archived")

    def _set(self, *, archived, locked):
        self.archived, self.locked = archived, locked
        self.payload["thread_metadata"] = self._metadata()
        self.interaction_fields["channel"] = prebuilt(self.payload)
        if self.visible:
            self.guild.dispatch("THREAD_UPDATE", self.payload)

    def _metadata(self):
        return {
            "archived": self.archived,
            "locked": self.locked,
            "auto_archive_duration": self.archive_minutes,
            "archive_timestamp": timestamp(),
        }
