"""Components V2 messages, built as the JSON that Discord reads.

discord.py's component objects take far longer to build than a click takes to play, and exist to hold
callbacks. Here a button holds only a `custom_id`, which the router reads, so plain dicts do.
"""

from collections.abc import Mapping
from typing import Any

import discord
from discord import ButtonStyle

Component = dict[str, Any]

LONGEST_TEXT = 4000  # summed over a message

GREEN, GOLD, RED, GREY = 0x1F8B4C, 0xF1C40F, 0xD64545, 0x80848E


class Panel(discord.ui.LayoutView):
    """A message of one container. discord.py sends it and, since it is finished, keeps nothing of it."""

    timeout = None

    def __init__(self, *parts: Component, colour: int = GREEN, container_id: int | None = None) -> None:
        # The base class's set-up is all for callbacks, and costs a system call.
        self._container = {"type": 17, "accent_color": colour, "components": list(parts)}
        if container_id is not None:
            self._container["id"] = container_id

    def to_components(self) -> list[Component]:
        return [self._container]

    def has_components_v2(self) -> bool:
        return True

    def is_dispatchable(self) -> bool:
        return False

    def is_finished(self) -> bool:
        return True


def route(*parts: object) -> str:
    """A `custom_id`: the handler's name in the router, then its arguments."""
    return ":".join(map(str, parts))


def length(content: str) -> int:
    """In UTF-16 units, the larger of the ways to count."""
    return len(content.encode("utf-16-le", "replace")) // 2


def text(*lines: str) -> Component:
    return {"type": 10, "content": "\n".join(line for line in lines if line)}


def divider() -> Component:
    return {"type": 14}


def row(*items: Component) -> Component:
    return {"type": 1, "components": list(items)}


def button(
    label: str, custom_id: str, style: ButtonStyle = ButtonStyle.secondary, *, enabled: bool = True
) -> Component:
    return {"type": 2, "label": label, "custom_id": custom_id, "style": style.value, "disabled": not enabled}


def select(custom_id: str, options: Mapping[str, str], *, chosen: str = "", prompt: str = "") -> Component:
    """A row with one menu. `options` maps values to labels."""
    listed = [
        {"value": value, "label": label, "default": value == chosen} for value, label in options.items()
    ]
    menu = {"type": 3, "custom_id": custom_id, "options": listed, "min_values": 1, "max_values": 1}
    return row(menu | {"placeholder": prompt} if prompt else menu)


def pager(prefix: str, page: int, *, more: bool, back: str = "Newer", on: str = "Older") -> Component:
    """Buttons to the neighbouring pages. Their last argument is the page."""
    return row(
        button(back, route(prefix, max(page - 1, 0)), enabled=page > 0),
        button(on, route(prefix, page + 1), enabled=more),
    )


def picture(filename: str, description: str) -> Component:
    return {"type": 12, "items": [{"media": {"url": f"attachment://{filename}"}, "description": description}]}


def download(filename: str) -> Component:
    return {"type": 13, "file": {"url": f"attachment://{filename}"}}


def question(custom_id: str, title: str, label: str, description: str, longest: int) -> discord.ui.Modal:
    """A modal with one line to type."""
    modal = discord.ui.Modal(title=title, custom_id=custom_id)
    field = discord.ui.TextInput[discord.ui.Modal](custom_id="answer", max_length=longest)
    modal.add_item(discord.ui.Label(text=label, description=description, component=field))
    modal.stop()  # or discord.py would keep it until it is submitted, which may be never
    return modal
