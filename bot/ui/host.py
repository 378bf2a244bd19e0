"""The host's privacy policy and contact, as lines for members."""

from bot.text.messages import Message, msg
from bot.ui.casino import Casino


def host_lines(casino: Casino) -> list[Message]:
    lines = []
    if casino.ui.privacy_url:
        lines.append(msg("Privacy policy: <{link:raw}>", link=casino.ui.privacy_url))
    if casino.ui.contact:
        # Not escaped: that would put an invisible mark in an email address, and copying would keep it.
        lines.append(msg("Contact the bot's host: {contact:raw}", contact=casino.ui.contact))
    return lines
