"""Files on a slow uplink."""

import pytest

from tests.process.house import anything_of, told

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_member_gets_one_download_at_a_time_and_others_still_get_theirs(running):
    house = running
    ana, menu = house.ana, (await told(house.ana.slash(house.channel, "privacy"))).message
    first = ana.click(menu, "Download")
    slow_upload = house.faults.hold("*", anything_of(first))
    await slow_upload.struck()

    second, *more = (ana.click(menu, "Download") for _ in range(9))

    assert all("earlier requests" in answer.text for answer in await told(*more))
    house.move_to_a_new_server()
    elsewhere = (await told(house.ben.slash(house.channel, "privacy"))).message
    assert (await told(house.ben.click(elsewhere, "Download"))).files
    assert not second.files
    slow_upload.remove()
    assert all(answer.files for answer in await told(first, second))


async def test_a_file_is_never_the_first_response_which_has_three_seconds(running):
    house = running
    menu = (await told(house.ana.slash(house.channel, "privacy"))).message

    for answer in await told(
        house.ana.click(menu, "Download"), house.admin.slash(house.channel, "casino export")
    ):
        (first,) = (
            each
            for each in house.discord.requests
            if each.path.endswith(f"{answer.interaction.token}/callback")
        )
        assert first.body["type"] in (5, 6) and answer.files  # the two ways to defer
