"""Fills in slash commands and modals as Discord's client does, refusing what it would not let through."""

from tests.loopback.wire import LABEL, ROW, TEXT_INPUT

SUBCOMMAND, GROUP, USER, CHANNEL, ROLE, ATTACHMENT = 1, 2, 6, 7, 8, 11
OPTION_TYPES = {3: (str,), 4: (int,), 5: (bool,), 10: (int, float)}


def command_data(discord, name, values, focused=None):
    """An interaction's `data` for a command such as "casino rules", typed by what the bot has synced."""
    top, *subcommands = name.split()
    spec = _named(discord.commands, top, "synced command")
    data = level = {"id": spec["id"], "name": top, "type": 1}
    for subcommand in subcommands:
        spec = _named(spec.get("options", ()), subcommand, "subcommand")
        level["options"] = [{"name": subcommand, "type": spec["type"]}]
        level = level["options"][0]

    specs = spec.get("options", ())
    for each in specs:
        needed = each.get("required") and each["name"] not in values and not focused
        if needed or each["type"] in (SUBCOMMAND, GROUP):
            raise ValueError(f"/{name} is incomplete without {each['name']!r}")
    level["options"], resolved = [], {}
    for key, value in values.items():
        option_spec = _named(specs, key, "option")
        option = {"name": key, "type": option_spec["type"]}
        if key == focused:
            if not option_spec.get("autocomplete"):
                raise ValueError(f"The option {key!r} of /{name} has no autocomplete")
            option |= {"value": str(value), "focused": True}
        else:
            option["value"] = _option_value(discord, option_spec, value, resolved)
        level["options"].append(option)
    if resolved:
        data["resolved"] = resolved
    return data


def modal_data(modal, values):
    """An interaction's `data` for a modal, given a value for each of its inputs in order."""
    inputs = sum(part["type"] in (LABEL, ROW) for part in modal["components"])
    if len(values) != inputs:
        raise ValueError(f"The modal has {inputs} inputs, and {len(values)} values were given")
    unused = iter(values)

    def fill(part):
        filled = {"type": part["type"], "id": part.get("id", 0)}
        if part["type"] == LABEL:
            filled["component"] = fill(part["component"])
        elif part["type"] == ROW:
            filled["components"] = [fill(part["components"][0])]
        elif "custom_id" in part:
            value = next(unused)
            if part["type"] == TEXT_INPUT and len(value) > part.get("max_length", 4000):
                raise ValueError(f"{value!r} does not fit the input {part['custom_id']!r}")
            filled |= {
                "custom_id": part["custom_id"],
                "values" if isinstance(value, list) else "value": value,
            }
        return filled

    return {"custom_id": modal["custom_id"], "components": [fill(part) for part in modal["components"]]}


def _option_value(discord, spec, value, resolved):
    def resolve(group, key, payload):
        resolved.setdefault(group, {})[str(key)] = payload
        return str(key)

    if spec["type"] == USER:
        if value.present:
            resolve("members", value.id, value.membership | {"permissions": str(value.permissions)})
        return resolve("users", value.id, value.user)
    if spec["type"] == CHANNEL:
        return resolve("channels", value.id, value.payload | {"permissions": str(value.bot_permissions)})
    if spec["type"] == ROLE:
        return resolve("roles", value.id, value.payload)
    if spec["type"] == ATTACHMENT:
        attachment = discord.store(value)
        return resolve("attachments", attachment["id"], attachment)

    allowed = type(value) in OPTION_TYPES[spec["type"]]
    if allowed and spec.get("choices"):
        allowed = value in [choice["value"] for choice in spec["choices"]]
    if allowed and isinstance(value, str):
        allowed = spec.get("min_length", 0) <= len(value) <= spec.get("max_length", 6000)
    elif allowed:
        allowed = spec.get("min_value", value) <= value <= spec.get("max_value", value)
    if not allowed:
        raise ValueError(f"Discord would not send {value!r} for the option {spec}")
    return value


def _named(specs, name, what):
    for spec in specs:
        if spec["name"] == name:
            return spec
    raise LookupError(f"No {what} {name!r} among {[spec['name'] for spec in specs]}")
