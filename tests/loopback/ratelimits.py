"""Discord's limits on the bot's own routes. Routes that use an interaction's token are exempt."""

import time

from tests.loopback.wire import TooManyRequests


class RateLimits:
    """Each limit is (requests, seconds): one for the whole bot, and one for edits in each channel."""

    def __init__(self, *, overall=(50, 1.0), edits=(5, 5.0)):
        self._overall = Window(*overall)
        self._edit_limit = edits
        self._edits = {}

    def admit(self, kind, path_ids):
        """Count a request and return the headers for its response, or raise the 429."""
        if not self._overall.take():
            raise TooManyRequests(self._overall.seconds_left, is_global=True, violation=True)
        if kind != "edit_message":
            return {}
        window = self._edits.setdefault(path_ids["channel"], Window(*self._edit_limit))
        admitted = window.take()
        headers = {
            "X-RateLimit-Bucket": "message-edits",
            "X-RateLimit-Limit": str(window.requests),
            "X-RateLimit-Remaining": str(window.remaining),
            "X-RateLimit-Reset": f"{time.time() + window.seconds_left:.3f}",
            "X-RateLimit-Reset-After": str(window.seconds_left),
        }
        if not admitted:
            raise TooManyRequests(window.seconds_left, is_global=False, headers=headers, violation=True)
        return headers


class Window:
    """An allowance that opens with the first request and is renewed in full when it ends."""

    def __init__(self, requests, seconds):
        self.requests, self.seconds = requests, seconds
        self.remaining, self.ends_at = 0, float("-inf")

    def take(self):
        now = time.monotonic()
        if now >= self.ends_at:
            self.remaining, self.ends_at = self.requests, now + self.seconds
        if not self.remaining:
            return False
        self.remaining -= 1
        return True

    @property
    def seconds_left(self):
        # Rounded up, so that a client that waits exactly this long is admitted.
        return round(max(self.ends_at - time.monotonic(), 0) + 0.001, 3)
