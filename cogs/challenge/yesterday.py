"""The post with yesterday's results. It names members and never mentions them, so nobody is pinged."""

from bot.features.challenge.results import Results
from bot.features.community.news import Post
from bot.text.messages import joined, layout, msg, plural
from bot.ui.cards import Draw
from bot.ui.layout import GOLD, Panel, button, row, text
from bot.ui.wording import dotted, small, told_apart
from cogs.challenge import wording
from cogs.challenge.buttons import show_answers, todays_challenge


def results_post(draw: Draw, post: Post) -> Panel:
    results: Results = post.looked_up
    names = told_apart([each.player for each in results.best])
    best = [
        joined(
            " ",
            layout("{grid:raw} **{score}** {name}", grid=each.grid, score=each.score, name=name),
            layout("👑") if each.score == results.best[0].score else None,
        )
        for each, name in zip(results.best, names, strict=True)
    ]
    streak = plural(
        "The server has played {count} day in a row.",
        "The server has played {count} days in a row.",
        results.streak,
    )
    return Panel(
        text(msg("## Yesterday's challenge"), *best),
        text(
            small(dotted(msg("The hardest hand"), wording.how_many_right(results.record))),
            wording.what_differs(results.puzzles[results.hardest], results.puzzles[0].rules),
            wording.answer(draw, results.puzzles[results.hardest]),
        ),
        text(small(streak)),
        row(todays_challenge(), button(msg("Answers"), show_answers.id(results.day))),
        colour=GOLD,
    )
