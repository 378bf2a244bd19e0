"""Which servers a process deals in. Every row belongs to one server, and so to one shard."""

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
        """Whether this process does what one must do for all."""
        return 0 in self.ids

    @property
    def own_rows(self) -> str:
        """A condition for a query. It is Discord's own formula."""
        return f"(server >> 22) % {self.count or 1} IN ({', '.join(map(str, self.ids))})"


EVERY_SHARD = Shards()
