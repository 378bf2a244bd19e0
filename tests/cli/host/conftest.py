"""The host's commands are tested on the real process."""

from tests.process.conftest import house, pytest_pycollect_makemodule  # noqa: F401
