"""What a table says is true of that table."""

from tests.club import said
from tests.dealer.helpers import PAIR


async def test_a_certain_charlie_is_offered_advised_and_paid(club_with):
    async with club_with("As Td 2h Tc 3d 5c Kc") as club:
        await club.admin("rules", charlie=5)
        await club.deal()
        await club.press(club.ana, "Hit", "Hit")
        await club.restart()

        assert "soft 21" in club.text
        assert "a hit wins 100% of the time" in said(await club.press(club.ana, "Hint"))
        await club.press(club.ana, "Hit")
        assert "Charlie" in club.text and await club.balance(club.ana) == 1100
        first = (await club.slash(club.ana, "help")).response
        for page in (
            await club.ana.click(first, label="Cards and moves"),
            await club.slash(club.ana, "rules"),
        ):
            text = said(page)
            assert "is a Charlie" in text and "as often as you like" not in text


async def test_a_player_who_was_not_waited_for_is_not_called_late(club_with):
    async with club_with(PAIR) as club:
        await club.deal(club.ana, club.ben)
        await club.press(club.ana, "Stand")
        await club.wait(31)
        await club.press(club.ana, "Same bet")

        assert "Hit" in club.buttons and "no bet in time" not in club.text


async def test_one_of_a_renamed_currency_is_not_put_in_the_plural(club_with):
    async with club_with() as club:
        await club.admin("economy", currency="gems")
        await club.grant(club.ana, 1)

        assert said(await club.slash(club.ana, "balance")) == "You have 1 × gems."
