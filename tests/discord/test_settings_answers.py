"""What the answer to a change of settings tells the admin."""

from tests.club import said


async def test_solo_play_is_on_until_the_server_or_a_channel_turns_it_off(club_with):
    async with club_with() as club:
        other = club.guild.create_text_channel("other")
        assert "`/solo` deals" in said(await club.slash(club.ana, "rules"))

        assert "`solo` false (was true)" in said(await club.admin("table", solo=False))
        await club.admin("table", solo=True, channel=other)

        assert "Solo play is turned off" in said(await club.slash(club.ana, "rules"))
        assert "`/solo` deals" in said(await club.ana.slash(other, "rules"))
