"""`last-hand`: each seat's chance of winning a tournament with one hand to play."""

import json
import re
from decimal import Decimal
from typing import Annotated

import typer

from bot.bank.terms import MOST_SEATS
from bot.chips import CEILING, CHIP, chips
from bot.cli.coach import AsJson
from bot.cli.rule_options import fail, number_option, takes_rules
from bot.engine.rules import Rules

app = typer.Typer()


@app.command()
@takes_rules
def last_hand(
    rules: Rules,
    stacks: Annotated[str, typer.Option(help="Each seat's stack before its bet, such as 1200,1000.")],
    bets: Annotated[str, typer.Option(help="Each seat's bet, such as 190,500.")],
    places: Annotated[int, number_option(help="Also give the chance of finishing this high.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Show each seat's chance of finishing first after a tournament's last hand. Ties are shared."""
    from bot.coach.last_hand import each_seats_chance

    held, staked = _amounts("stacks", stacks), _amounts("bets", bets)
    if len(held) != len(staked):
        fail(f"Each seat needs a stack and a bet, but the counts are {len(held)} and {len(staked)}.")
    if not 2 <= len(held) <= MOST_SEATS:
        fail(f"A table has 2 to {MOST_SEATS} seats, not {len(held)}.")
    if not 1 <= places <= len(held):
        fail(f"places must be from 1 to {len(held)}, not {places}.")
    for seat, (stack, bet) in enumerate(zip(held, staked, strict=True), 1):
        if bet % CHIP or bet > stack:
            fail(f"Seat {seat} can bet whole chips up to {chips(stack)}, not {chips(bet)}.")
    chances = {"first": each_seats_chance(rules, held, staked)}
    if places > 1:
        chances["placed"] = each_seats_chance(rules, held, staked, places)
    if as_json:
        typer.echo(json.dumps(chances))
        return
    typer.echo(f"Seat{'Stack':>12}{'Bet':>12}" + "".join(f"{name.title():>8}" for name in chances))
    for seat, (stack, bet, *own) in enumerate(zip(held, staked, *chances.values(), strict=True), 1):
        typer.echo(f"{seat:<4}{chips(stack):>12}{chips(bet):>12}" + "".join(f"{each:8.1%}" for each in own))


def _amounts(name: str, text: str) -> list[int]:
    """A leading zero is refused, since `1,000` would otherwise be read as two seats."""
    words = [word.strip() for word in text.split(",")]
    for word in words:
        if not re.fullmatch(r"[1-9][0-9]{0,14}(\.[0-9]{1,2})?", word) or Decimal(word) * CHIP > CEILING:
            fail(
                f"{name} takes amounts from 1 to {CEILING // CHIP}, with commas only between them, "
                f"such as 1200,1007.5. {word[:20]!r} is not one."
            )
    return [int(Decimal(word) * CHIP) for word in words]
