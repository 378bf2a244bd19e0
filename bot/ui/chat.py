"""Whether chat has buried a message, worked out without reading any chat.

Every interaction names its channel's newest message. That needs no intent, but gives no count, so one message
is enough to bury a table. The dealer's own tables, pings and private answers bury nothing.
"""

from collections import OrderedDict, deque

MOST_CHANNELS = 10_000
MOST_OWN_MESSAGES = 10_000
# Keep a few, since a table that was just posted may be seen before it is known to be the dealer's own.
_KEPT_FOR_A_CHANNEL = 4


class ChatTracker:
    def __init__(self) -> None:
        self._newest: OrderedDict[int, deque[int]] = OrderedDict()  # by channel
        self._own: OrderedDict[int, None] = OrderedDict()

    def record_newest(self, channel: int, message: int) -> None:
        if message in self._own:
            return
        if channel not in self._newest:
            self._newest[channel] = deque(maxlen=_KEPT_FOR_A_CHANNEL)
            if len(self._newest) > MOST_CHANNELS:
                self._newest.popitem(last=False)
        if message not in self._newest[channel]:
            self._newest[channel].append(message)

    def record_own(self, message: int) -> None:
        self._own[message] = None
        if len(self._own) > MOST_OWN_MESSAGES:
            self._own.popitem(last=False)

    def has_buried(self, channel: int, message: int) -> bool:
        return any(seen > message and seen not in self._own for seen in self._newest.get(channel, ()))
