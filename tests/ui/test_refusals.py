"""Refusals that come with buttons."""

from tests.club import said


async def test_a_refusal_whose_buttons_cannot_be_drawn_is_still_answered(
    club_with, monkeypatch, logged_errors
):
    monkeypatch.setattr("cogs.wallet.bailout.with_bailout", lambda *_: 1 / 0)
    async with club_with() as club:
        await club.grant(club.ana, 0)

        assert "Something went wrong" in said(await club.slash(club.ana, "solo", bet="10"))
        assert logged_errors.pop().exc_info[0] is ZeroDivisionError
