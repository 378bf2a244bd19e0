import os
import signal
import sys
from contextlib import closing

import pytest

from bot.place import Requester
from bot.runtime import memory
from bot.runtime.worker_process import WorkerDied, WorkerProcess
from bot.runtime.workers import Worker
from bot.text.refusal import Refusal

ANYBODY = Requester()


async def test_results_errors_and_deaths_come_back_and_the_next_job_runs():
    with closing(Worker(WorkerProcess())) as worker:
        first = await worker.run_for(ANYBODY, os.getpid)
        assert await worker.run_for(ANYBODY, os.write, 1, b"stray output") == 12
        with pytest.raises(ValueError, match="ace"):
            await worker.run_for(ANYBODY, int, "ace")
        assert await worker.run_for(ANYBODY, os.getpid) == first != os.getpid()
        with pytest.raises(WorkerDied, match="code 3"):
            await worker.run_for(ANYBODY, os._exit, 3)
        assert await worker.run_for(ANYBODY, bytes, 2**20) == bytes(2**20)


@pytest.mark.skipif(sys.platform != "linux", reason="The limit and the kernel's killer are Linux's.")
async def test_a_job_that_memory_cannot_hold_is_refused():
    import resource

    with closing(Worker(WorkerProcess(single_use=True))) as worker:
        limit, _ = await worker.run_for(ANYBODY, resource.getrlimit, resource.RLIMIT_DATA)
        assert limit != resource.RLIM_INFINITY
        for job in ((bytes, 2**50), (signal.raise_signal, signal.SIGKILL)):
            with pytest.raises(Refusal, match="more memory"):
                await worker.run_for(ANYBODY, *job)


@pytest.mark.parametrize(
    ("line", "top", "limit", "used"),
    [
        ("0::/pod/bot", "", "memory.max", "anon"),
        ("4:memory:/pod/bot", "memory", "memory.limit_in_bytes", "total_rss"),
    ],
)
def test_a_containers_limit_is_found_above_its_own_group(monkeypatch, tmp_path, line, top, limit, used):
    for group, most in (("pod", "1000"), ("pod/bot", "max")):
        (folder := tmp_path / top / group).mkdir(parents=True)
        (folder / limit).write_text(f"{most}\n")
        (folder / "memory.stat").write_text(f"file 600\n{used}_huge 1\n{used} 300\n")
    monkeypatch.setattr(memory, "CGROUPS", tmp_path)
    assert list(memory._free_in_cgroups(f"1:cpu:/\n{line}\n")) == [700]
