"""What the bot's host has to say to members: where the privacy policy is, and how to get in touch."""

from bot.text.messages import Message, msg
from bot.ui.casino import Casino


def host_lines(casino: Casino) -> list[Message]:
    lines = []
    if casino.ui.privacy_url:
        lines.append(msg("Privacy policy: <{link:raw}>", link=casino.ui.privacy_url))
    if casino.ui.contact:
        # The host wrote it. Escaping would put an invisible mark in an email address, which a copy keeps.
        lines.append(msg("Contact the bot's host: {contact:raw}", contact=casino.ui.contact))
    return lines
