"""What Discord demands of the commands in a sync. One fault refuses them all.

The figures are those of Discord's OpenAPI description and of its page on application commands.
"""

import re

from tests.loopback.forms import CHANNEL, GROUP, SUBCOMMAND
from tests.loopback.limits import check_length, check_unique
from tests.loopback.wire import invalid

# The description lacks 16, a media channel, which discord.py adds wherever a forum is allowed.
CHANNEL_TYPES = frozenset({0, 1, 2, 3, 4, 5, 10, 11, 12, 13, 14, 15})
LARGEST_INTEGER = 2**53 - 1
STRING, INTEGER, NUMBER = 3, 4, 10
# The types of option that each field belongs to.
FIELD_OWNERS = {
    "options": {SUBCOMMAND, GROUP},
    "channel_types": {CHANNEL},
    **dict.fromkeys(("choices", "autocomplete"), frozenset({STRING, INTEGER, NUMBER})),
    **dict.fromkeys(("min_value", "max_value"), frozenset({INTEGER, NUMBER})),
    **dict.fromkeys(("min_length", "max_length"), frozenset({STRING})),
}


def check_commands(discord, commands):
    if len(commands) > 100:
        raise invalid(f"{len(commands)} commands, over 100")
    names = set()
    for command in commands:
        check_unique("command", command["name"], names)
        for field, allowed in (("contexts", {0, 1, 2}), ("integration_types", discord.install_settings)):
            if command.get(field) is not None:
                _check_set(field, command[field], allowed)
        if (characters := _check_part(command, depth=0)) > 8000:
            raise invalid(f"/{command['name']} has {characters} characters, over 8000")


def _check_part(part, depth):
    """Check a command or an option, and return how many characters it counts for."""
    names, descriptions = _versions(part, "name"), _versions(part, "description")
    for name in names:
        if not re.fullmatch(r"[-\w']{1,32}", name) or name != name.lower():
            raise invalid(f"the name {name!r} is not 1 to 32 lower-case letters")
    for description in descriptions:
        check_length(f"the description of {part['name']}", description, 100)
    characters = max(map(len, names)) + max(map(len, descriptions))

    options, seen = part.get("options") or [], set()
    if options:
        check_length(f"the options of {part['name']}", options, 25)
    required = [bool(option.get("required")) for option in options]
    if required != sorted(required, reverse=True):
        raise invalid(f"{part['name']} has a required option after an optional one")
    for option in options:
        check_unique("option", option["name"], seen)
        if (option["type"] == GROUP and depth > 0) or (option["type"] == SUBCOMMAND and depth > 1):
            raise invalid(f"{option['name']} is nested too deeply")
        characters += _check_values(option) + _check_part(option, depth + 1)
    return characters


def _check_values(option):
    for field, owners in FIELD_OWNERS.items():
        if option.get(field) and option["type"] not in owners:
            raise invalid(f"{option['name']} is of a type that has no {field}")
    if option.get("channel_types"):
        _check_set("channel_types", option["channel_types"], CHANNEL_TYPES)
    for field, least, most in (
        ("min_value", -LARGEST_INTEGER, LARGEST_INTEGER),
        ("max_value", -LARGEST_INTEGER, LARGEST_INTEGER),
        ("min_length", 0, 6000),
        ("max_length", 1, 6000),
    ):
        if option.get(field) is not None and not least <= option[field] <= most:
            raise invalid(f"the {field} of {option['name']} is outside {least} to {most}")

    characters = 0
    if choices := option.get("choices"):
        check_length(f"the choices of {option['name']}", choices, 25)
        if option.get("autocomplete"):
            raise invalid(f"{option['name']} has both choices and autocomplete")
        for choice in choices:
            names = _versions(choice, "name")
            for name in names:
                check_length("choice name", name, 100)
            characters += max(map(len, names)) + len(str(choice["value"]))
    return characters


def _versions(part, field):
    return [part.get(field) or "", *(part.get(f"{field}_localizations") or {}).values()]


def _check_set(field, values, allowed):
    if not values or len(set(values)) < len(values) or not set(values) <= set(allowed):
        raise invalid(f"{field} is {values}, and must be some of {sorted(allowed)}, each once")
