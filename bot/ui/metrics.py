"""What the bot counts about its answers, for the health endpoint."""

from prometheus_client import CollectorRegistry, Counter, Histogram


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self.answer_seconds = Histogram(
            "blackjack_answer_seconds",
            "From an interaction's arrival until it had been answered.",
            buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3),
            registry=self.registry,
        )
        self.errors = Counter(
            "blackjack_errors", "Interactions that went wrong, by cause.", ["cause"], registry=self.registry
        )
        for cause in ("bug", "discord", "storage"):
            self.errors.labels(cause)
