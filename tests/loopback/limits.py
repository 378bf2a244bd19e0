"""What Discord demands of a message or a modal. discord.py checks few of these before sending."""

from tests.loopback.wire import COMPONENTS_V2, CONTAINER, ROW, TEXT_DISPLAY, ApiError, invalid


def flatten(components):
    """Every component, nested ones included, in reading order."""
    found = []
    for component in components:
        found.append(component)
        if "components" in component:
            found += flatten(component["components"])
        if "accessory" in component:
            found.append(component["accessory"])
        if "component" in component:
            found.append(component["component"])
    return found


def check_message(content, embeds, components, flags, filenames):
    parts = flatten(components)
    if not (content or embeds or parts or filenames):
        raise ApiError(400, 50006, "Cannot send an empty message", violation=True)
    if flags & COMPONENTS_V2:
        if content or embeds:
            raise invalid("content and embeds cannot be mixed with Components V2")
        if len(parts) > 40:
            raise invalid(f"{len(parts)} components, over 40")
    else:
        if len(components) > 5 or any(component["type"] != ROW for component in components):
            raise invalid("without the Components V2 flag, components are at most five rows")
        if len(content) > 2000:
            raise invalid(f"{len(content)} characters of content, over 2000")
    _check_parts(parts, filenames)


def check_modal(modal):
    check_length("modal title", modal.get("title", ""), 45)
    check_length("custom_id", modal.get("custom_id", ""), 100)
    check_length("modal", modal.get("components", ()), 5)
    _check_parts(flatten(modal["components"]), filenames=())


def check_choices(choices):
    if len(choices) > 25:
        raise invalid(f"{len(choices)} choices, over 25")
    for choice in choices:
        check_length("choice name", choice["name"], 100)


def _check_parts(parts, filenames):
    characters = 0
    custom_ids, ids = set(), set()
    for part in parts:
        kind = part["type"]
        if kind == TEXT_DISPLAY:
            if not part["content"].strip():
                raise invalid("empty text display")
            characters += len(part["content"])
        elif kind == ROW:
            check_length("row", part["components"], 5)
        elif kind == CONTAINER:
            check_length("container", part["components"], 40)
        elif "custom_id" in part:
            check_length("custom_id", part["custom_id"], 100)
            check_unique("custom_id", part["custom_id"], custom_ids)
            if len(part.get("label") or "") > 80:
                raise invalid("label over 80 characters")
            if "options" in part:
                check_length("options", part["options"], 25)
        else:
            _check_media(part, filenames)
        # Zero is the same as leaving the id out.
        if part.get("id"):
            if not 0 < part["id"] < 2**31:
                raise invalid(f"component id {part['id']} is not a positive 32-bit integer")
            check_unique("component id", part["id"], ids)
    if characters > 4000:
        raise invalid(f"{characters} characters of text, over 4000")


def _check_media(part, filenames):
    for holder in part.get("items", [part]):
        url = (holder.get("media") or holder.get("file") or {}).get("url", "")
        if url.startswith("attachment://") and url.removeprefix("attachment://") not in filenames:
            raise invalid(f"{url} is not attached")


def check_length(name, value, most):
    if not 1 <= len(value) <= most:
        raise invalid(f"{name} has length {len(value)}, outside 1 to {most}")


def check_unique(name, value, seen):
    if value in seen:
        raise invalid(f"{name} {value!r} is repeated")
    seen.add(value)
