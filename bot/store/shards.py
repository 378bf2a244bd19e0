"""Which servers a process runs. Every row belongs to one server, and so to one shard."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shards:
    count: int = 0  # of the whole bot; or 0 for as many as Discord advises, all in this process
    ids: tuple[int, ...] = (0,)

    @property
    def share(self) -> float:
        return len(self.ids) / (self.count or 1)

    @property
    def leads(self) -> bool:
        """Whether this process does the bot-wide tasks, such as registering commands."""
        return 0 in self.ids

    @property
    def own_rows(self) -> str:
        """A SQL condition for this process's servers, by Discord's sharding formula."""
        return f"(server >> 22) % {self.count or 1} IN ({', '.join(map(str, self.ids))})"


EVERY_SHARD = Shards()
