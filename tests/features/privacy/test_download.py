"""Downloading a long history."""

import gzip
import json
import tracemalloc
from contextlib import closing

import pytest

from bot.features.privacy import download
from bot.store.queries import personal
from tests.club import refused, said
from tests.databases import backend_of, connect, is_file
from tests.features.privacy.helpers import choose, repeat_history

WIN = "Ts 9d Kh 8c"


async def play_rounds(club, database, rounds):
    await club.deal(club.ana)
    await club.press(club.ana, "Stand")
    await club.slash(club.ana, "history")  # which has it graded
    repeat_history(database, club.guild.id, club.ana.id, rounds)


async def files_of(answer):
    messages = answer.followups if answer.response is None else [answer.response, *answer.followups]
    return {file.filename: await file.read() for message in messages for file in message.attachments}


async def test_a_small_file_is_laid_out_as_in_the_first_release(club_with):
    async with club_with() as club:
        files = await files_of(await choose(club, club.ana, "Download my data"))

    lists = ("member", "wallets", "stakes", "totals", "weak_spots", "admin_changes", "ledger", "rounds")
    about = '"about": "Amounts are in hundredths: 100 is one chip. Times are Unix seconds."'
    parts = [about, *(f'"{name}": [\n\n]' for name in lists)]
    assert files == {"my-data.json": ("{\n" + ",\n".join(parts) + "\n}\n").encode()}


@pytest.mark.parametrize(("limit", "first_name"), [(50_000, "my-data.json.gz"), (2000, "my-data-1.json.gz")])
async def test_a_long_history_is_compressed_and_then_split(
    club_with, database, monkeypatch, limit, first_name
):
    async with club_with(WIN) as club:
        await play_rounds(club, database, 300)
        whole = json.loads(await club.download(await choose(club, club.ana, "Download my data")))
        monkeypatch.setattr(download, "LARGEST_FILE_BYTES", limit)

        answer = await choose(club, club.ana, "Download my data")

        files, together = await files_of(answer), {}
        assert next(iter(files)) == first_name
        assert max(map(len, files.values())) <= limit
        for packed in files.values():
            for name, records in json.loads(gzip.decompress(packed)).items():
                together[name] = records if name == "about" else together.get(name, []) + records
        assert together == whole
        assert len(whole["rounds"]) == 300
        assert len(files) == 1 or f"part {len(files)} of {len(files)}" in said(answer)


async def test_past_the_limit_it_is_refused(club_with, database, monkeypatch):
    async with club_with(WIN) as club:
        await play_rounds(club, database, 10)  # of four entries each
        monkeypatch.setattr(download, "MOST_ENTRIES", 40)
        assert await files_of(await choose(club, club.ana, "Download my data"))

        monkeypatch.setattr(download, "MOST_ENTRIES", 39)

        assert "more than 39 ledger entries" in refused(await choose(club, club.ana, "Download my data"))


async def test_memory_does_not_grow_with_the_history(club_with, database, tmp_path):
    async with club_with(WIN) as club:
        await play_rounds(club, database, 40)
    repeat_history(database, club.guild.id, club.ana.id, 150)
    tracemalloc.start()
    try:
        (file,) = download.write_for_upload(backend_of(database), club.guild.id, club.ana.id, tmp_path, 10**7)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert peak_bytes < 1_500_000 < file.stat().st_size / 2


async def test_it_is_of_one_moment_and_lets_the_log_be_emptied_meanwhile(club_with, database, monkeypatch):
    async with club_with(f"{WIN} {WIN}") as club:
        await play_rounds(club, database, 10)
        whole = await club.download(await choose(club, club.ana, "Download my data"))
        monkeypatch.setattr(personal, "ROWS_A_PAGE", 3)
        with backend_of(database).snapshot() as tx:
            pieces, begun = download.document(tx, club.guild.id, club.ana.id), b""
            while b'"kind"' not in begun:
                begun += next(pieces)

            await club.press(club.ana, "Same bet", "Stand")

            if is_file(database):
                with closing(connect(database)) as db:
                    assert db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall() == [(0, 0, 0)]
            assert begun + b"".join(pieces) == whole
