"""Components V2 messages, built from `Message`s and rendered as the JSON that Discord reads.

discord.py's component objects take far longer to build than a click takes to play, and exist to hold
callbacks. Here a button holds only a `custom_id`, which the router reads. A component is a function of a
`Localizer`, so a page can be put together without knowing who will read it.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple

from discord import ButtonStyle, ChannelType, ComponentType

from bot.text.localizer import Localizer
from bot.text.messages import Message, msg
from bot.ui.pictures.scenes import Scene

Json = dict[str, Any]
Component = Callable[[Localizer], Json]

LONGEST_TEXT = 4000  # summed over a message
LONGEST_ALT_TEXT = 1024
ILLUSTRATION = "picture.jpg"

GREEN, GOLD, RED, GREY, BLUE = 0x1F8B4C, 0xF1C40F, 0xD64545, 0x80848E, 0x5865F2

_ROW, _BUTTON = ComponentType.action_row.value, ComponentType.button.value
_TEXT, _DIVIDER = ComponentType.text_display.value, ComponentType.separator.value
_CONTAINER = ComponentType.container.value


class Panel:
    """A message of one container. A part that is None is left out."""

    localizer: Localizer | None = None  # Set it to use one language, whoever clicked.
    illustration: "Illustration | None" = None

    def __init__(
        self, *parts: Component | None, colour: int = GREEN, container_id: int | None = None
    ) -> None:
        self._parts = parts
        self._colour = colour
        self._container_id = container_id

    def render(self, localizer: Localizer) -> Json:
        parts = [part(localizer) for part in self._parts if part]
        container = {"type": _CONTAINER, "accent_color": self._colour, "components": parts}
        if self._container_id is not None:
            container["id"] = self._container_id
        return container


class Illustration(NamedTuple):
    """A panel's version with a picture. `Painter` sends it where it can, and otherwise the panel itself."""

    scene: Callable[[Localizer], Scene]
    panel: Panel  # It shows the file `ILLUSTRATION`.


Renderers = dict[type, Callable[[Any], Panel]]


class FirstThatFits(Panel):
    """Several versions of a panel, richest first. Each is built only if the ones before it are too long."""

    def __init__(self, forms: Callable[[], Iterable[Panel]]) -> None:
        self._forms = forms

    def render(self, localizer: Localizer) -> Json:
        for form in self._forms():
            container = form.render(localizer)
            if _fits(container):
                break
        return container


class FormField(NamedTuple):
    """An optional extra field of a form."""

    name: str
    label: Message
    description: Message
    default: str | None = None


class Form(NamedTuple):
    """A modal with a text field."""

    custom_id: str
    title: Message
    label: Message
    description: Message
    longest: int
    default: str | None = None  # the field's initial text
    extras: tuple[FormField, ...] = ()


def text(*lines: Message | None) -> Component:
    """A block of text. A line that is None is left out."""
    return lambda localizer: {
        "type": _TEXT,
        "content": "\n".join([localizer.say(line) for line in lines if line]),
    }


def divider() -> Component:
    return lambda localizer: {"type": _DIVIDER}


def row(*items: Component | None) -> Component:
    return lambda localizer: {"type": _ROW, "components": [item(localizer) for item in items if item]}


def rows(buttons: Sequence[Component]) -> list[Component]:
    """More than three words in a row would wrap on a phone."""
    return [row(*buttons[first : first + 3]) for first in range(0, len(buttons), 3)]


def button(
    label: Message, custom_id: str, style: ButtonStyle = ButtonStyle.secondary, *, enabled: bool = True
) -> Component:
    return lambda localizer: {
        "type": _BUTTON,
        "label": localizer.label(label),
        "custom_id": custom_id,
        "style": style.value,
        "disabled": not enabled,
    }


def select(
    custom_id: str,
    options: Mapping[str, Message],
    *,
    chosen: Set[str] = frozenset(),
    prompt: Message | None = None,
    most: int = 1,
) -> Component:
    """A row with one menu. `options` maps values to labels, and `chosen` are selected at first."""

    def menu(localizer: Localizer) -> Json:
        listed = [
            {"value": value, "label": localizer.label(label), "default": value in chosen}
            for value, label in options.items()
        ]
        json = {"type": ComponentType.select.value, "custom_id": custom_id, "options": listed}
        json |= {"min_values": 1, "max_values": min(most, len(listed))}
        return json | {"placeholder": localizer.label(prompt)} if prompt else json

    return row(menu)


def select_channels(
    custom_id: str, kinds: Collection[ChannelType], *, prompt: Message, most: int = 1
) -> Component:
    """A row with a menu that Discord fills with the server's channels."""
    return row(
        lambda localizer: {
            "type": ComponentType.channel_select.value,
            "custom_id": custom_id,
            "channel_types": [kind.value for kind in kinds],
            "min_values": 1,
            "max_values": most,
            "placeholder": localizer.label(prompt),
        }
    )


def select_role(custom_id: str, *, prompt: Message) -> Component:
    """A row with a menu that Discord fills with the server's roles."""
    menu = {"type": ComponentType.role_select.value, "custom_id": custom_id, "min_values": 1, "max_values": 1}
    return row(lambda localizer: menu | {"placeholder": localizer.label(prompt)})


def with_emoji(emoji: str, labelled: Component) -> Component:
    return lambda localizer: labelled(localizer) | {"emoji": {"name": emoji}}


def pager(id_of_page: Callable[[int], str], page: int, *, more: bool, by_date: bool = True) -> Component:
    """Buttons to the neighbouring pages, which count from 0."""
    back, on = (msg("Newer"), msg("Older")) if by_date else (msg("Previous"), msg("Next"))
    return row(
        button(back, id_of_page(max(page - 1, 0)), enabled=page > 0),
        button(on, id_of_page(page + 1), enabled=more),
    )


def picture(filename: str, description: Message) -> Component:
    def gallery(localizer: Localizer) -> Json:
        alt_text = localizer.label(description).encode("utf-16-le", "replace")[: 2 * LONGEST_ALT_TEXT]
        item = {
            "media": {"url": f"attachment://{filename}"},
            "description": alt_text.decode("utf-16-le", "ignore"),
        }
        return {"type": ComponentType.media_gallery.value, "items": [item]}

    return gallery


def illustrated(
    build: Callable[[Component | None], Panel], scene: Callable[[Localizer], Scene], description: Message
) -> Panel:
    """`build` lays the panel out around the picture, which is None where there can be none."""
    panel = build(None)
    panel.illustration = Illustration(scene, build(picture(ILLUSTRATION, description)))
    return panel


def download(filename: str) -> Component:
    return lambda localizer: {"type": ComponentType.file.value, "file": {"url": f"attachment://{filename}"}}


def _fits(container: Json) -> bool:
    """Count in UTF-16 units, the stricter way to count. A character is one or two of them."""
    content = "".join([part["content"] for part in container["components"] if part["type"] == _TEXT])
    return (
        2 * len(content) <= LONGEST_TEXT or len(content.encode("utf-16-le", "replace")) // 2 <= LONGEST_TEXT
    )
