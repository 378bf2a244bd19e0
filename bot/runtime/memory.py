"""Keeping a worker process within the host's memory, so that a job fails instead of the bot. Linux only."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

RESERVE_BYTES = 24 * 2**20  # for the bot to go on playing in
CGROUPS = Path("/sys/fs/cgroup")


def be_killed_first() -> None:
    """If memory runs out all the same, the kernel should choose this process."""
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def limit_to_free_memory() -> None:
    """From now on, taking more memory than is free raises `MemoryError` in this process."""
    if sys.platform == "linux":
        import resource

        with suppress(OSError, ValueError):  # There is no /proc, or the host has set a lower limit.
            in_cgroups = _free_in_cgroups(Path("/proc/self/cgroup").read_text())
            free = min([_figure(Path("/proc/meminfo"), "MemAvailable"), *in_cgroups])
            limit = _figure(Path("/proc/self/status"), "VmData") + max(free - RESERVE_BYTES, 0)
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))


def _free_in_cgroups(membership: str) -> Iterator[int]:
    """What is left under each limit of a container or a service. Cached files count as free."""
    for line in membership.splitlines():
        _, controller, group = line.split(":", 2)
        if controller == "":
            top, limit, used = CGROUPS, "memory.max", "anon"
        elif controller == "memory":  # cgroup v1
            top, limit, used = CGROUPS / "memory", "memory.limit_in_bytes", "total_rss"
        else:
            continue
        own = Path(group.lstrip("/"))
        for folder in (top / each for each in (own, *own.parents)):
            with suppress(OSError, ValueError):  # It is not visible from here, or its limit is "max".
                yield int((folder / limit).read_text()) - _figure(folder / "memory.stat", used)


def _figure(file: Path, name: str) -> int:
    """In bytes, from a line like `VmData: 12 kB` or `anon 12288`."""
    if not (found := re.search(rf"^{name}:?\s+(\d+)( kB)?$", file.read_text(), re.MULTILINE)):
        raise ValueError(f"{file} has no {name}.")
    return int(found[1]) * (1024 if found[2] else 1)
