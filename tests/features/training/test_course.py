"""`/practice`, from the first hard total to the last index."""

import io
import json
from random import Random

import pytest
from PIL import Image

from bot.coach.indices import indices
from bot.engine import PRESETS, Rules
from bot.ui.pictures.mastery import MASTERED, MISSED
from tests.club import buttons, refused, said
from tests.features.privacy.helpers import choose, tables_naming
from tests.features.training.student import Student, cards_in, spot_in


@pytest.fixture(autouse=True)
def _seeded(monkeypatch):
    chance = Random(1)
    monkeypatch.setattr("bot.features.training.asking.Random", lambda: chance)


async def start(club, **options):
    page = (await club.slash(club.ana, "practice", **options)).response
    assert page.ephemeral
    return Student(club.ana, page, PRESETS[options.get("rules", "classic")], club.wait)


async def test_a_beginner_is_led_through_the_whole_course(club_with, monkeypatch):
    plays = indices(Rules())
    monkeypatch.setattr("bot.features.training.sets.PASS_MARK", 5)
    for module in ("bot.features.training.sets", "bot.features.training.asking", "cogs.training.buttons"):
        monkeypatch.setattr(f"{module}.QUESTIONS", 5)
    monkeypatch.setattr("cogs.training.buttons.PASS_MARK", 5)
    async with club_with() as club:
        student, course = await start(club), []
        student.plays = plays
        for _ in range(7):
            if lesson := student.text.startswith("## "):
                await student.press("Next")
            course.append((student.text.removeprefix("-# ").split(" · ")[0], lesson))
            for _ in range(5):
                assert "✅ Right" in await student.answer()
            assert "## 5 of 5\nBest 5" in student.text
            await student.press("Go on")
        assert course == [
            *((topic, False) for topic in ("Hard totals", "Soft totals", "Pairs", "Insurance")),
            *((topic, True) for topic in ("Running count", "True count", "Playing by the count")),
        ]
        assert await club.balance(club.ana) == 1000


async def test_a_set_has_twenty_questions_a_best_and_a_streak(club_with):
    async with club_with() as club:
        student = await start(club, topic="true-count")
        await student.press("Next")
        for number in range(20):
            assert ("❌" in await student.answer(right=number > 2)) == (number <= 2)
        assert "17 of 20\nBest 17 · 🔥\xa017 in a row\nIt takes 18 to pass." in student.text


async def test_a_missed_spot_comes_back_at_growing_intervals(club_with):
    async with club_with() as club:
        student = await start(club, topic="hard")
        missed, came_back = spot_in(student.text), []
        await student.answer(right=False)
        for number in range(1, 52):
            if "Again" in buttons(student.page):
                await student.press("Again")
            if spot_in(student.text) == missed:
                assert "Missed before" in student.text
                came_back.append(number)
            await student.answer()
        assert came_back == [4, 15, 46]


async def test_a_mistake_at_the_table_is_asked_first_but_not_in_another_topic(club_with):
    async with club_with("Ts 6d Kh Tc Ks") as club:
        await club.deal()
        await club.press(club.ana, "Hit")
        assert "Missed before" not in (await start(club, topic="soft")).text
        assert spot_in((await start(club)).text) == ((20, False), 6)


async def test_a_preset_teaches_soft_doubles_and_a_missing_move_is_refused(club_with):
    async with club_with() as club:
        student = await start(club, topic="soft", rules="casino")
        assert any(["Right: Double" in await student.answer() for _ in range(19)])
        assert "rules:vegas-strip" in refused(await club.slash(club.ana, "practice", topic="surrender"))
        assert "Surrender" in buttons((await start(club, topic="surrender", rules="vegas-strip")).page)


async def test_a_question_outlasts_a_restart_and_new_rules_and_counts_once(club_with):
    async with club_with() as club:
        student = await start(club, topic="pairs")
        asked, label = student.page.message, await student.work_out()
        await club.restart()
        assert cards_in((await start(club, topic="pairs")).text) == cards_in(student.text)
        await club.admin("rules", max_hands=1)
        for tapped in (label, *buttons(asked)):
            await club.press_old(club.ana, asked, tapped)
        assert "1/20\n" in student.text and f"Right: {label}" in student.text
        marked = student.page.message
        await student.press("Next")
        second = student.text
        await club.press_old(club.ana, marked, "Next")
        assert student.text == second and "2/20" in second


async def test_the_chart_shows_what_is_mastered_under_these_rules(club_with, monkeypatch):
    def colours(png):
        found = {colour for _, colour in Image.open(io.BytesIO(png)).getcolors(1 << 20)}
        return [tuple(bytes.fromhex(fill[1:])) in found for fill, _ in (MASTERED, MISSED)]

    async def my_chart(student):
        await student.press(await student.work_out())
        return await student.press("My chart")

    async with club_with() as club:
        monkeypatch.setattr("bot.coach.questions.useful_spots", lambda rules: ["soft 18 v 4"])
        page = await my_chart(await start(club, topic="soft"))
        assert "mastered 1 of" in said(page) and "👉 Hard totals" in said(page)
        assert colours(await club.download(page)) == [True, False]

        monkeypatch.setattr("bot.coach.questions.useful_spots", lambda rules: ["hard 16 v 7"])
        student = await start(club, topic="hard", rules="casino")  # There, soft 18 against a 4 doubles.
        await student.press("Stand")
        page = await student.press("My chart")
        assert "mastered 0 of" in said(page) and colours(await club.download(page)) == [False, True]


async def test_its_records_are_downloaded_and_deleted(club_with, database):
    async with club_with() as club:
        student = await start(club, topic="hard")
        await student.answer()
        data = json.loads(await club.download(await choose(club, club.ana, "Download my data")))
        assert data["practice"][0]["answers"] == 1 and data["weak_spots"][0]["learnt"]
        await choose(club, club.ana, "Delete my data", "Yes, delete it")
        assert "`/practice`" in refused(await student.press("Hit"))
        assert not {"practice", "weak_spots"} & tables_naming(database, club.ana.id)


async def test_a_mistake_at_the_table_comes_back_beyond_the_chart_too(club_with):
    async with club_with("Ts 6d Kh Tc Ks") as club:
        for topic in ("hard", "soft", "pairs"):
            student = await start(club, topic=topic)
            for _ in range(20):
                await student.answer()
        await club.deal()
        await club.press(club.ana, "Hit")

        student = await start(club)
        for _ in range(4):
            assert "insurance?" in student.text
            await student.answer()
        assert "Missed before" in student.text and spot_in(student.text) == ((20, False), 6)


async def test_the_bare_command_resumes_a_set_under_a_preset(club_with):
    async with club_with() as club:
        student = await start(club, topic="hard", rules="casino")
        await student.answer()
        assert "2/20" in student.text and (await start(club)).text == student.text
        assert "1/20" in (await start(club, topic="hard")).text
