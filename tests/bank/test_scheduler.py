"""A scheduled job runs when it falls due, whatever happens in between."""

from collections import Counter
from typing import ClassVar

import pytest

from bot.bank.books import Books
from bot.bank.events import JobScheduled
from bot.bank.scheduler import RETRY_SECONDS, Scheduler
from bot.bank.stored import Job
from bot.store.queries import jobs
from bot.text.messages import msg
from bot.text.refusal import Refusal
from tests.waiting import until


class Update(Job, frozen=True):
    kind: ClassVar[str] = "update"


@pytest.fixture
def attempts(monkeypatch):
    """The servers that the job was tried for. Every bot that starts can run one. The first try fails."""
    servers, start = [], Scheduler.start

    async def run_job(server, update):
        servers.append(server)
        if len(servers) == 1:
            raise RuntimeError("The first try fails.")

    def start_with_the_job(scheduler):
        scheduler.handle(Update, run_job)
        start(scheduler)

    monkeypatch.setattr(Scheduler, "start", start_with_the_job)
    return servers


def schedule_in_an_hour(books):
    books.schedule(Update(), books.now + 3600)


async def test_it_outlives_a_restart_and_a_failure_and_is_then_done_once(club_with, attempts, logged_errors):
    async with club_with() as club:
        await club.env.bot.casino.bank.write(club.guild.id, schedule_in_an_hour)
        await club.env.bot.close()
        await club.restart()

        await club.wait(3000)
        assert attempts == []
        await club.wait(600 + 2 * RETRY_SECONDS)
        assert attempts == [club.guild.id] * 2
        assert "is tried again" in logged_errors.pop().getMessage()
        await club.wait(7200)
        assert len(attempts) == 2


async def test_an_action_that_is_undone_schedules_nothing(club_with, attempts):
    def schedule_and_refuse(books):
        schedule_in_an_hour(books)
        raise Refusal(msg("No."))

    async with club_with() as club:
        with pytest.raises(Refusal):
            await club.env.bot.casino.bank.write(club.guild.id, schedule_and_refuse)

        await club.wait(7200)

        assert attempts == []


@pytest.mark.sqlite
async def test_each_server_that_is_due_costs_the_same_however_many_are(club_with, attempts, monkeypatch):
    """Counted in SQLite's own steps, which do not depend on the machine."""
    steps, due = Counter(), jobs.due

    def counting_steps(tx, *arguments):
        tx.set_progress_handler(lambda: steps.update([servers]), 100)
        try:
            return due(tx, *arguments)
        finally:
            tx.set_progress_handler(None, 0)

    def schedule_in_each(books):
        for server in range(1, servers + 1):
            Books(books.tx, server, books.now).schedule(Update(), books.now)
        books.emit(JobScheduled(0))

    async with club_with() as club:
        attempts.append("no failure")
        monkeypatch.setattr(jobs, "due", counting_steps)
        for servers in (100, 800):
            attempts[1:] = []
            await club.env.bot.casino.bank.write(0, schedule_in_each)
            await until(lambda due=servers: len(attempts) > due)

    assert steps[800] / 800 < 2 * steps[100] / 100
