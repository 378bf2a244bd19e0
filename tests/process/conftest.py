import sys

import pytest
import pytest_asyncio

pytest.register_assert_rewrite("tests.process.house", "tests.process.witness")

from tests.process.house import open_house  # noqa: E402


def pytest_pycollect_makemodule():
    """Skip before a module is imported, since some import what Windows lacks."""
    if sys.platform == "win32":
        pytest.skip("Process tests need fork, process groups and POSIX signals.")


@pytest.fixture
async def house(request):
    """A bot of the test's own, not started yet."""
    async with open_house() as house:
        if not request.node.get_closest_marker("worker_processes"):
            (house.bot.directory / "worker-threads").touch()
        yield house
        print(house.bot.output)  # pytest shows it if the test has failed.


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def _shared_house():
    async with open_house(shards=2) as house:
        await house.start()
        yield house


@pytest_asyncio.fixture(loop_scope="module")
async def running(_shared_house):
    """A new server on a bot that the module shares. Whatever happens, its books balance and it has no bug."""
    house = _shared_house
    house.move_to_a_new_server()
    house.discord.requests.clear()
    earlier = len(house.bot.output)
    yield house
    house.faults.clear()
    print(output := house.bot.output[earlier:])
    assert "Traceback" not in output
    house.audit()
