"""Each rule and setting has one description, from which its check, its flag and its wording follow."""

import json
from pathlib import Path
from typing import Annotated, get_args, get_type_hints

import pytest
from msgspec import Struct
from msgspec.structs import replace
from typer.testing import CliRunner

from bot.bank.terms import Economy, TableTerms
from bot.cli.coach import app
from bot.engine import PRESETS, Rules
from bot.text.descriptions import (
    BadValue,
    Name,
    Number,
    OneOf,
    Switch,
    described,
    explained,
    labels,
    on_table,
)
from bot.text.localizer import Localizer, english
from bot.text.messages import joined

FIELDS = [(kind, name) for kind in (Rules, TableTerms, Economy) for name in kind.__struct_fields__]
every_field = pytest.mark.parametrize(("kind", "name"), FIELDS, ids=[name for _, name in FIELDS])


def typed_values(description):
    match description:
        case Switch():
            return [True, False]
        case OneOf():
            return list(description.choices)
        case Number():
            return [description.lowest, description.lowest + 1, description.highest]
        case Name():
            return ["gold"]


def other_values(kind, name):
    """Values that the field can have beside the other fields' defaults, less its own default."""
    description, found = described(kind)[name], []
    for value in map(description.stored, typed_values(description)):
        try:
            if kind(**{name: value}) != kind():
                found.append(value)
        except BadValue:
            continue
    assert found
    return found


def test_a_field_with_no_description_is_an_error():
    class Careless(Struct):
        decks: Annotated[int, described(Rules)["decks"]] = 6
        charlie: int = 0

    with pytest.raises(TypeError, match="charlie needs a description"):
        described(Careless)


@every_field
def test_a_description_agrees_with_its_fields_type_and_default(kind, name):
    description, annotation = described(kind)[name], get_type_hints(kind)[name]
    description.check(name, getattr(kind(), name))
    if isinstance(description, OneOf):
        assert tuple(description.choices) == get_args(annotation)
        assert {type(choice) for choice in description.choices} == {description.typed_as}
    else:
        assert description.typed_as is annotation
    assert 0 < len(english(description.help)) <= 100


@every_field
def test_a_value_outside_the_description_is_refused_by_name(kind, name):
    description = described(kind)[name]
    wrong = [None, 1.5, [], "\N{ZERO WIDTH SPACE}", "x" * 21]
    if isinstance(description, Number):
        wrong += [True, *map(description.stored, (description.lowest - 1, description.highest + 1))]
    for value in wrong:
        with pytest.raises(ValueError, match=f"^{name} "):
            description.check(name, value)
        if kind is Rules:
            with pytest.raises(ValueError, match=f"^{name} "):
                Rules(**{name: value})


@every_field
def test_each_value_changes_what_players_read(kind, name):
    def read(values):
        return Localizer(currency=getattr(values, "currency", "chips")).say(joined("\n", *explained(values)))

    variants = [kind(), *(replace(kind(), **{name: value}) for value in other_values(kind, name))]
    variants = [values for values in variants if described(kind)[name].applies(values)]
    assert len({read(values) for values in variants}) == len(variants) > 1
    if kind is Rules:
        assert len({english(labels(rules)[name]) for rules in variants}) == len(variants)


@pytest.mark.parametrize("name", Rules.__struct_fields__)
def test_each_rule_has_a_flag_that_sets_it(name):
    flag = name.replace("_", "-")
    for value in other_values(Rules, name):
        words = {"True": [f"--{flag}"], "False": [f"--no-{flag}"]}.get(str(value), [f"--{flag}", str(value)])
        result = CliRunner().invoke(app, ["advise", "10,7", "9", "--json", *words])
        assert json.loads(result.stdout)["rules"][name] == value


def test_a_table_shows_the_main_rules_and_only_the_unusual_of_the_rest():
    def line(preset):
        return english(joined(" · ", *on_table(PRESETS[preset])))

    assert line("classic") == "6 decks · pays 3:2 · dealer stands on soft 17 · double 9-11"
    assert line("european") == "6 decks · pays 3:2 · dealer stands on soft 17 · no peek · double 9-11"
    assert line("vegas-strip").endswith("double any · surrender")


def test_a_rule_that_does_not_apply_is_not_explained():
    text = english(joined("\n", *explained(Rules(max_hands=1)), *explained(TableTerms(seats=1))))
    assert "There is no splitting." in text
    assert "The table has 1 seat." in text and "in order" not in text
    assert "after a split" not in text


def test_the_admins_page_has_every_rule_and_setting():
    page = (Path(__file__).parents[2] / "docs" / "admins.md").read_text("utf-8")
    assert [name for _, name in FIELDS if f"`{name}`" not in page] == []
