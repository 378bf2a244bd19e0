"""Files on their way in or out, when the disk has no room for them."""

import errno
import pickle

import pytest

from bot.features.imports.importer import Importer
from bot.store.errors import FULL, StorageError
from bot.text.refusal import Refusal
from tests.club import refused


def no_room(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("failing", ["tempfile.mkdtemp", "bot.features.privacy.download._Parts.write"])
async def test_a_download_names_the_cause(club_with, monkeypatch, failing):
    async with club_with() as club:
        menu = await club.slash(club.ana, "privacy")
        with monkeypatch.context() as patch:
            patch.setattr(failing, no_room)
            answer = await club.ana.click(menu.response.message, label="Download my data")

        assert "the bot's disk is full" in refused(answer)


async def test_an_import_names_the_cause(club_with, monkeypatch):
    async with club_with() as club:
        monkeypatch.setattr("pathlib.Path.write_bytes", no_room)
        importing = club.env.bot.casino.core.service(Importer).stage(
            club.guild.id, 1, b"id,balance\n%d,5" % club.ana.id
        )

        with pytest.raises(Refusal, match="the bot's disk is full"):
            await importing


def test_the_cause_comes_whole_from_a_worker_process():
    assert str(pickle.loads(pickle.dumps(error := StorageError(FULL)))) == str(error)
