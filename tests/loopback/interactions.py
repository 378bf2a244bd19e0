"""An interaction's life: dispatched, acknowledged once and in time, then edited through its token."""

import asyncio
import time
from collections import deque

from tests.loopback.limits import check_choices, check_modal
from tests.loopback.messages import Message
from tests.loopback.wire import (
    AUTOCOMPLETE,
    COMMAND,
    COMPONENT,
    EPHEMERAL,
    LOADING,
    MODAL_SUBMIT,
    ApiError,
    invalid,
    snowflake,
    time_of,
    unknown_message,
)
from tests.waiting import PATIENCE_SECONDS

KINDS = {4: "message", 5: "thinking", 6: "deferred", 7: "update", 8: "choices", 9: "modal"}
ALLOWED_KINDS = {
    COMMAND: {"message", "thinking", "modal"},
    COMPONENT: {"message", "thinking", "deferred", "update", "modal"},
    AUTOCOMPLETE: {"choices"},
    MODAL_SUBMIT: {"message", "thinking", "deferred", "update"},
}
DEFERS = ("thinking", "deferred")


class Answer:
    """What came of an interaction that is already on its way. Await it for the callback or the deadline."""

    def __init__(self, interaction):
        self.interaction = interaction
        self.kind = None  # One of KINDS, or None with no callback.
        self.missed = False  # The deadline passed first.
        self.seconds = None  # From dispatch to callback.
        self.settled_seconds = None  # From dispatch to something to read, which a defer puts off.
        self.shown = None  # A snapshot of the message as this answer left it.
        self.modal = None
        self.choices = None
        self._answered, self._settled = asyncio.Event(), asyncio.Event()

    def __repr__(self):
        return f"<Answer {'missed' if self.missed else self.kind} private={self.private} {self.text!r}>"

    def __await__(self):
        yield from self._answered.wait().__await__()
        return self

    async def settled(self, seconds=PATIENCE_SECONDS):
        """Wait, if the bot defers, for the edit or followup that then becomes this answer's message."""
        if (await self).kind in DEFERS:
            async with asyncio.timeout(seconds):
                await self._settled.wait()
        return self

    @property
    def at(self):
        """The time in the interaction's id, in Unix seconds."""
        return time_of(self.interaction.id)

    @property
    def message(self):
        return self.shown and self.shown.live

    @property
    def private(self):
        return self.shown is not None and self.shown.private

    @property
    def public(self):
        return self.shown is not None and not self.shown.private

    @property
    def text(self):
        return self.shown.text if self.shown else ""

    @property
    def files(self):
        return self.shown.files if self.shown else {}

    @property
    def followups(self):
        return list(self.interaction.followups)


class Interaction:
    # A benchmark keeps hundreds of thousands of these for as long as their tokens live.
    __slots__ = (
        "acknowledged",
        "answer",
        "channel",
        "deadline",
        "followups",
        "id",
        "member",
        "original",
        "sent_at",
        "source",
        "token",
        "type",
    )

    def __init__(self, interaction_type, member, channel, source, at):
        self.id = snowflake(at)
        self.token = f"interaction-{self.id}"
        self.type, self.member, self.channel = interaction_type, member, channel
        self.source = source  # The message that was clicked.
        self.original = None  # The message that @original names.
        self.followups = ()
        self.acknowledged = False
        self.answer = Answer(self)  # Let go once it is complete, to free its snapshot.
        self.sent_at = time.monotonic()
        self.deadline = asyncio.get_running_loop().call_later(channel.discord.deadline_seconds, self._miss)

    def acknowledge(self, body, uploads):
        if self.acknowledged:
            raise ApiError(400, 40060, "Interaction has already been acknowledged.", violation=True)
        if self.deadline is None:
            raise _unknown_interaction()
        kind, data, answer = KINDS.get(body["type"]), body.get("data") or {}, self.answer
        if kind not in ALLOWED_KINDS[self.type] or (kind in ("deferred", "update") and not self.source):
            raise invalid(f"callback type {body['type']} cannot answer this interaction")
        shown = self._apply(kind, data, uploads)

        self.acknowledged = True
        self.deadline.cancel()
        self.deadline = None
        answer.kind, answer.seconds = kind, time.monotonic() - self.sent_at
        if kind in DEFERS:
            answer.shown = shown and shown.snapshot()
        else:
            self._settle(shown)
        answer._answered.set()

        receipt = {"id": str(self.id), "type": self.type}
        resource = {"type": body["type"]}
        if shown:
            receipt["response_message_id"] = str(shown.id)
            receipt["response_message_loading"] = kind == "thinking"
            receipt["response_message_ephemeral"] = shown.private
            if kind != "thinking":
                resource["message"] = shown.payload
        return {"interaction": receipt, "resource": resource}

    def message(self, name):
        """The message that this token knows as @original or by an id."""
        for message in (self.original, *self.followups):
            if message and not message.deleted:
                is_original = name == "@original" and message is self.original
                if is_original or name == str(message.id):
                    return message
        raise unknown_message()

    def edit(self, name, body, uploads):
        message = self.message(name)
        message.edit(body, uploads)
        if message.text != "…":  # That is nothing to read yet.
            self._settle(message)
        return message

    def follow_up(self, body, uploads):
        if self.original and self.original.flags & LOADING:
            # It takes the place of "thinking", and keeps that message's privacy whatever it asks for.
            # So it fails if that was deleted: discord-api-docs, issue 3087.
            return self.edit("@original", body, uploads)
        message = self._new_message(body)
        message.write(body, uploads)
        self.followups += (message,)
        self._settle(message)
        return message

    def _apply(self, kind, data, uploads):
        """Carry out a callback, and return the message that it shows."""
        if kind == "update":
            self.source.write(data, uploads)
            self.original = self.source
        elif kind == "message":
            message = self._new_message(data)
            message.write(data, uploads)
            self.original = message
        elif kind == "thinking":
            self.original = self._new_message(data)
            self.original.flags |= LOADING
            self.original.publish()
        elif kind == "deferred":
            self.original = self.source
            return None
        elif kind == "modal":
            check_modal(data)
            self.answer.modal = data
        else:
            check_choices(data["choices"])
            self.answer.choices = data["choices"]
        return self.original

    def _new_message(self, body):
        if self.channel.deleted:
            raise ApiError(404, 10003, "Unknown Channel")
        application_id = str(self.channel.discord.application_id)
        origin = {
            "type": 20 if self.type == COMMAND else 19,
            "application_id": application_id,
            "webhook_id": application_id,
            "interaction_metadata": {
                "id": str(self.id),
                "type": self.type,
                "user": self.member.user,
                "authorizing_integration_owners": {"0": str(self.channel.guild.id)},
            },
        }
        return Message(self.channel, (body.get("flags") or 0) & EPHEMERAL, origin)

    def _settle(self, message):
        if answer := self.answer:
            answer.shown = message and message.snapshot()
            answer.settled_seconds = time.monotonic() - self.sent_at
            answer._settled.set()
            self.answer = None

    def _miss(self):
        self.channel.discord.missed += 1
        self.answer.missed = True
        self.answer._answered.set()
        self.answer = self.deadline = None


class Interactions:
    """Sends interactions, and finds them again by token."""

    def __init__(self, discord):
        self._discord = discord
        self._by_token = {}
        self._oldest_first = deque()

    def send(self, interaction_type, member, channel, data, message, at):
        discord = self._discord
        self._forget_expired()
        source = message and message.live
        interaction = Interaction(interaction_type, member, channel, source, at)
        self._by_token[interaction.token] = interaction
        self._oldest_first.append(interaction)
        payload = {
            "id": str(interaction.id),
            "token": interaction.token,
            "type": interaction_type,
            "data": data,
            "member": member.interaction_payload,
            "app_permissions": str(channel.bot_permissions),
            **channel.interaction_fields,
        }
        if message:
            payload["message"] = message.payload
        if not discord.interactions_endpoint_url:
            discord.gateway.dispatch(channel.guild.id, "INTERACTION_CREATE", payload)
        return interaction.answer

    def for_callback(self, token):
        if token not in self._by_token:
            raise _unknown_interaction()
        return self._by_token[token]

    def for_webhook(self, token):
        interaction = self._by_token.get(token)
        if interaction is None or self._expired(interaction):
            raise ApiError(401, 50027, "Invalid Webhook Token", violation=True)
        if not interaction.acknowledged:
            raise ApiError(404, 10015, "Unknown Webhook", violation=True)
        return interaction

    def _expired(self, interaction):
        return time.monotonic() - interaction.sent_at >= self._discord.token_seconds

    def _forget_expired(self):
        waiting = self._oldest_first
        while waiting and waiting[0].deadline is None and self._expired(waiting[0]):
            del self._by_token[waiting.popleft().token]


def _unknown_interaction():
    return ApiError(404, 10062, "Unknown interaction", violation=True)
