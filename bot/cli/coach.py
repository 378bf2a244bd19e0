"""The coach's commands. Each imports the coach itself, so that other commands start without numpy."""

import json
import secrets
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import asdict

from bot.cli.rule_options import fail, number_option, takes_rules
from bot.engine.cards import RANKS, SUITS, VALUE, Card, total
from bot.engine.round import INSURANCE_MOVES, Move, hand_moves
from bot.engine.rules import Rules

app = typer.Typer()

MOST_ROUNDS = 10**12

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command()
@takes_rules
def advise(
    rules: Rules,
    hand: Annotated[str, typer.Argument(help="Your cards, such as A,7 or 10,6 or 'Ks Qh'.")],
    upcard: Annotated[str, typer.Argument(help="The dealer's card, such as 9 or A.")],
    hands: Annotated[
        int, number_option(help="After a split (split card first): how many hands you have.")
    ] = 1,
    unseen: Annotated[
        str | None,
        typer.Option(metavar="COUNTS", help="Ten counts of unseen cards, aces first, hole card included."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the best move in a position, and what each move is worth."""
    from bot.coach import advice, expected_values
    from bot.coach.chart import chart_move

    cards, dealer = _cards(hand), _cards(upcard)
    if len(dealer) != 1:
        fail(f"The dealer shows one card, not {upcard!r}.")
    counts = None if unseen is None else _counts(unseen)
    try:
        # This refuses a hand that the shoe cannot hold, which a table, with its refills, has to accept.
        expected_values(rules, [VALUE[card] for card in cards], VALUE[dealer[0]], hands=hands)
        position = advice.Position(cards, dealer[0], tuple(hand_moves(rules, cards, hands)), hands)
        answer = advice.advise(rules, position, counts)
        insurance = None
        if rules.offers_insurance(VALUE[dealer[0]]) and len(cards) == 2 and hands == 1:
            question = advice.Position(cards, dealer[0], INSURANCE_MOVES)
            insurance = advice.advise(rules, question, counts)
    except ValueError as error:
        fail(str(error))

    if as_json:
        _print_json(rules, {**asdict(answer), "insurance": insurance and asdict(insurance)})
        return
    points, soft = total(cards)
    typer.echo(
        f"{'Soft' if soft else 'Hard'} {points} against {dealer[0][0].replace('T', '10')}: {answer.best}."
    )
    typer.echo(answer.why)
    if (by_chart := chart_move(rules, position)) and by_chart is not answer.best:
        behind = answer.values[answer.best] - answer.values[by_chart]
        typer.echo(
            f"The chart goes by totals. Its {by_chart} is {behind:.4f} behind, and is graded right too."
        )
    _print_values("Full shoe", answer.values)
    if answer.live_values:
        _print_values(f"With these unseen cards: {answer.live_best}", answer.live_values)
    if insurance:
        values = insurance.live_values or insurance.values
        typer.echo(
            f"\nInsurance is worth {values[Move.INSURE]:+.4f}: {insurance.live_best or insurance.best}."
        )


@app.command()
@takes_rules
def edge(rules: Rules, as_json: AsJson = False) -> None:
    """Show the house edge of a rule set against perfect play."""
    from bot.coach import house_edge

    if as_json:
        _print_json(rules, {"house_edge": house_edge(rules)})
    else:
        typer.echo(f"House edge: {house_edge(rules):.3%} of the first bet")


@app.command()
@takes_rules
def chart(
    rules: Rules,
    png: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the picture too.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the strategy chart for a rule set."""
    from rich.console import Console
    from rich.text import Text

    from bot.coach.chart import UPCARDS, Row, card_name, strategy_chart
    from bot.ui.pictures.chart_page import COLOURS
    from bot.ui.pictures.strategy import draw_strategy

    if png:
        try:
            png.write_bytes(draw_strategy(rules))
        except OSError as error:
            fail(f"Cannot write {png}: {error.strerror}.")
    found = strategy_chart(rules)
    upcards = [card_name(upcard) for upcard in UPCARDS]
    legend = {cell.code: cell.meaning for cell in found.legend()}

    def codes(rows: Mapping[int, Row], label: Callable[[int], str] = str) -> dict[str, list[str]]:
        return {label(key): [cell.code for cell in row] for key, row in rows.items()}

    if as_json:
        tables = {
            "hard": codes(found.hard),
            "soft": codes(found.soft),
            "pairs": codes(found.pairs, card_name),
        }
        by_cards = {
            cards: {"hard": codes(hands.hard), "soft": codes(hands.soft)}
            for cards, hands in found.by_cards.items()
        }
        _print_json(rules, {"upcards": upcards, **tables, "by_cards": by_cards, "legend": legend})
        return
    console = Console(highlight=False)

    def show(sections: Mapping[str, Mapping[str, Row]]) -> None:
        for title, section in sections.items():
            console.print(f"{title:<6}" + "".join(f" {upcard:<3}" for upcard in upcards), style="bold")
            for label, row in section.items():
                cells = ((f" {cell.code:<3}", "{1} on {0}".format(*COLOURS[cell.move])) for cell in row)
                console.print(Text.assemble(f"{label:<6}", *cells))
            console.print()

    show(found.sections())
    for cards, hands in found.by_cards.items():
        console.print(f"With {cards} cards, {rules.charlie - cards} short of a Charlie", style="bold")
        show(hands.sections())
    console.print("\n".join(f"{code:<3}{meaning}" for code, meaning in legend.items()))


@app.command()
@takes_rules
def indices(rules: Rules, as_json: AsJson = False) -> None:
    """Show the Hi-Lo true count at which each play changes, the most valuable first."""
    from bot.coach.chart import card_name
    from bot.coach.indices import indices as index_plays

    plays = index_plays(rules)
    if as_json:
        fields = ("hand", "upcard", "move", "instead_of", "index")
        # These fields cannot say "unless you can surrender", so such plays are left out.
        listed = [
            asdict(play) | {"upcard": card_name(play.upcard)} for play in plays if not play.without_surrender
        ]
        typer.echo(json.dumps([{field: play[field] for field in fields} for play in listed], indent=2))
        return
    typer.echo("Hand   Up   From  Play       Instead of Units gained in 10,000 rounds")
    for play in plays:
        typer.echo(
            f"{play.hand:<7}{card_name(play.upcard):<4}{play.index:+5.1f}  {play.move:<11}"
            f"{play.instead_of:<11}{play.gain * 10_000:.2f}"
            f"{'  if you can no longer surrender' * play.without_surrender}"
        )


@app.command()
@takes_rules
def simulate(
    rules: Rules,
    rounds: Annotated[int, number_option(help="How many rounds to play.")] = 1_000_000,
    seed: Annotated[int | None, number_option(help="Repeat a run. The default is a new seed.")] = None,
    fresh_shoe: Annotated[
        bool,
        typer.Option(
            "--fresh-shoe/--to-penetration",
            help="Shuffle before every round, as the house edge assumes, or play each shoe as a table does.",
        ),
    ] = True,
    workers: Annotated[int | None, number_option(help="Processes to use. The default is one a core.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play the real engine with the coach's strategy, and report the return."""
    for name, value, least in (("rounds", rounds, 2), ("seed", seed, 0), ("workers", workers, 1)):
        if value is not None and value < least:
            fail(f"{name} must be {least} or more, not {value}.")
    if rounds > MOST_ROUNDS:
        fail(f"rounds must be {MOST_ROUNDS:,} or fewer.")

    from bot.cli.simulate import run_simulation
    from bot.coach import house_edge

    seed = secrets.randbits(32) if seed is None else seed
    tally = run_simulation(rules, rounds, seed, fresh_shoe=fresh_shoe, workers=workers)
    low, high = tally.mean - tally.margin, tally.mean + tally.margin
    if as_json:
        run = {"rounds": tally.rounds, "seed": seed, "fresh_shoe": fresh_shoe}
        _print_json(
            rules, {**run, "return": tally.mean, "interval": [low, high], "house_edge": house_edge(rules)}
        )
        return
    shoe = "a fresh shoe each round" if fresh_shoe else f"each shoe dealt to {rules.penetration}%"
    typer.echo(f"{tally.rounds:,} rounds, {shoe}, seed {seed}")
    typer.echo(f"Return: {tally.mean:+.3%} of the first bet (95% interval {low:+.3%} to {high:+.3%})")
    typer.echo(f"Computed for a fresh shoe: {-house_edge(rules):+.3%}")


def _cards(text: str) -> tuple[Card, ...]:
    """Read cards with or without suits, which mean nothing here."""
    cards = []
    for word in text.replace(",", " ").split():
        rank = word[:-1] if word[-1].lower() in SUITS else word
        rank = {"1": "A", "10": "T"}.get(rank, rank.upper())
        if len(rank) != 1 or rank not in RANKS:
            fail(f"{word!r} is not a card. Write A, 2 to 10, J, Q or K, with commas between cards.")
        cards.append(rank + SUITS[0])
    return tuple(cards)


def _counts(text: str) -> list[int]:
    try:
        return [int(word) for word in text.replace(",", " ").split()]
    except ValueError:
        fail(f"unseen must be ten whole numbers with commas between them, not {text!r}.")


def _print_values(title: str, values: Mapping[Move, float]) -> None:
    typer.echo(f"\n{title} (average gain per unit bet)")
    for move, value in values.items():
        typer.echo(f"  {move:<10}{value:+.4f}")


def _print_json(rules: Rules, figures: Mapping[str, object]) -> None:
    typer.echo(json.dumps({"rules": asdict(rules), **figures}, indent=2))
