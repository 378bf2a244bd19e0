"""The settings on which "saved before it is shown" rests. No test here can cut the power."""

from contextlib import closing

import pytest

from bot.store.sqlite.schema import open_for_writing


@pytest.mark.sqlite
def test_every_commit_is_flushed_past_the_drives_cache(database):
    with closing(open_for_writing(database)) as db:
        assert db.execute("PRAGMA synchronous").fetchone() == (2,)  # This is FULL.
        assert db.execute("PRAGMA fullfsync").fetchone() == (1,)  # Only macOS needs it.
