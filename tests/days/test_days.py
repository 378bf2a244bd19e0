from tests.days.model import HANDS
from tests.days.run import play_days

HAPPENINGS = {
    "booking",
    "gift",
    "daily",
    "grant",
    "ban",
    "unban",
    "deletion",
    "fresh start",
    "season",
    "check with a stake",
}


async def test_every_page_agrees_with_the_model_through_random_days(database, logged_errors):
    seen = await play_days(database, seed=1, days=7)
    assert set(+seen) >= {*HANDS, *HAPPENINGS}
