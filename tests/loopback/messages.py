"""A message as Discord stores it, and as a player reads it."""

import time
from typing import NamedTuple

from tests.loopback.limits import check_message, flatten
from tests.loopback.wire import (
    BUTTON,
    COMPONENTS_V2,
    EPHEMERAL,
    LOADING,
    MEDIA_GALLERY,
    TEXT_DISPLAY,
    invalid,
    prebuilt,
    snowflake,
    timestamp,
    unknown_message,
)


class Upload(NamedTuple):
    """A file, sent by the bot or given to a slash command's attachment option."""

    filename: str
    data: bytes


class Message:
    """Always the newest version. Fields are replaced and never changed, so a snapshot can share them."""

    def __init__(self, channel, flags, origin):
        self.id = snowflake()
        self.channel = channel
        self.live = self  # In a snapshot, the message that it was taken of.
        self.flags = flags
        self.content, self.embeds, self.components = "", [], []
        self.allowed_mentions = None  # Of the latest write alone: Discord forgets earlier ones.
        self.deleted = False
        self.written_at = time.monotonic()
        self.payload = None
        self._attachments = []
        self._fixed_fields = {
            "id": str(self.id),
            "channel_id": str(channel.id),
            "author": channel.discord.user,
            "timestamp": timestamp(),
            "type": 0,
            "mentions": [],
            "mention_roles": [],
            "mention_everyone": False,
            "pinned": False,
            "tts": False,
            **origin,
        }

    def __repr__(self):
        return f"<Message {self.text!r} {self.buttons}>"

    @property
    def private(self):
        return bool(self.flags & EPHEMERAL)

    @property
    def text(self):
        displays = [part["content"] for part in flatten(self.components) if part["type"] == TEXT_DISPLAY]
        return "\n".join(displays) or self.content

    @property
    def buttons(self):
        """The labels of the enabled buttons."""
        return [button.get("label", "") for button in self.enabled(BUTTON)]

    @property
    def files(self):
        """The attachments' bytes, by name."""
        uploads = self.channel.discord.uploads
        return dict(uploads[attachment["id"]] for attachment in self._attachments)

    @property
    def history(self):
        return [version for version in self.channel.history if version.id == self.id]

    def enabled(self, component_type):
        parts = flatten(self.components)
        return [part for part in parts if part["type"] == component_type and not part.get("disabled")]

    def custom_id(self, label):
        """The id of the first enabled button whose label begins so."""
        for button in self.enabled(BUTTON):
            if button.get("label", "").startswith(label):
                return button["custom_id"]
        raise LookupError(f"No enabled button begins {label!r} in {self!r}")

    def snapshot(self):
        # copy.copy takes several times as long, and this is on the path of every click.
        frozen = object.__new__(Message)
        frozen.__dict__.update(self.__dict__)
        return frozen

    def delete(self):
        """Also how a test plays a moderator. The bot is not told: it lacks the intent for messages."""
        self.live.deleted = True
        self.channel.messages.pop(self.id, None)

    def edit(self, body, uploads):
        """A write that is not an interaction's first response or a new message."""
        # An open bug at Discord: github.com/discord/discord-api-docs/issues/7529.
        uploaded = {f"attachment://{upload.filename}" for upload in uploads}
        if self._attachments and self.channel.discord.edits_replace_pictures:
            uploaded = set()  # The report is about adding a picture, so replacing one may well work.
        for part in flatten(body.get("components") or ()):
            if part["type"] == MEDIA_GALLERY and uploaded & {item["media"]["url"] for item in part["items"]}:
                raise invalid("the attachment of a gallery that is added by an edit was not found")
        self.write(body, uploads)

    def write(self, body, uploads):
        """Apply the body of a create or an edit, wholly or not at all."""
        if self.deleted:
            raise unknown_message()
        content = body.get("content", self.content) or ""
        embeds = body.get("embeds", self.embeds) or []
        components = body.get("components", self.components) or []
        # Components V2 can be switched on and never off, and privacy is fixed at creation.
        flags = self.flags & ~LOADING | (body.get("flags") or 0) & COMPONENTS_V2
        attachments = self._attachments
        if "attachments" in body:
            kept = {str(attachment["id"]) for attachment in body["attachments"] or ()}
            attachments = [attachment for attachment in attachments if attachment["id"] in kept]
        attachments = attachments + [self.channel.discord.store(upload) for upload in uploads]
        check_message(content, embeds, components, flags, [each["filename"] for each in attachments])

        self.content, self.embeds, self.components, self.flags = content, embeds, components, flags
        self._attachments = attachments
        self.allowed_mentions = body.get("allowed_mentions")
        self.publish()

    def publish(self):
        self.written_at = time.monotonic()
        changing_fields = {
            "content": self.content,
            "embeds": self.embeds,
            "components": self.components,
            "attachments": self._attachments,
            "flags": self.flags,
            "edited_timestamp": None if self.payload is None else timestamp(),
        }
        self.payload = prebuilt(self._fixed_fields | changing_fields)
        if not self.private:
            self.channel.messages[self.id] = self
            if self.channel.discord.record:
                self.channel.history.append(self.snapshot())
