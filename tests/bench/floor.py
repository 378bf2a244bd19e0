"""The floor: discord.py answering each click with one prebuilt table, and doing nothing else.

BENCH_TABLE may name a JSON file that holds a real table message's list of components.
"""

import json
import os
from pathlib import Path

import discord
from discord import ui
from discord.ext import commands

CARD = "<:card_As:1234567890123456789>"
TEXTS = [
    "-# 6 decks · dealer stands on soft 17 · blackjack pays 3:2 · double after split · late surrender",
    f"**Dealer** shows 9, and has checked for blackjack\n# {CARD}{CARD}",
    f"<@1234567890123456789> bets 100 · soft 17\n# {CARD * 3}\n"
    f"<@1234567890123456789> bets 250 · hard 12\n# {CARD * 2}",
    "<@1234567890123456789> to play, and stands <t:1700000000:R>\n"
    "-# 287 cards left in the shoe · shuffled <t:1700000000:R>",
]
ROWS = [["Hit", "Stand", "Double", "Split", "Surrender"], ["Hint", "Leave"]]


def table_components():
    if path := os.environ.get("BENCH_TABLE"):
        return json.loads(Path(path).read_bytes())
    texts = [{"type": 10, "content": text} for text in TEXTS]
    rows = [{"type": 1, "components": [_button(label) for label in row]} for row in ROWS]
    return [{"type": 17, "id": 1, "accent_color": 0x1F8B4C, "components": texts + rows}]


def _button(label):
    return {"type": 2, "style": 2, "label": label, "custom_id": f"table:1234567890123456789:12:3:{label}"}


def build_view(components):
    view = ui.LayoutView(timeout=None)
    for component in components:
        view.add_item(_item(component))
    # A stopped view is sent but not stored, so neither baseline pays for discord.py's view store.
    view.stop()
    return view


def _item(part):
    children = [_item(child) for child in part.get("components", ())]
    match part["type"]:
        case 1:
            return ui.ActionRow(*children)
        case 2:
            return ui.Button(
                style=discord.ButtonStyle(part["style"]),
                label=part.get("label"),
                emoji=discord.PartialEmoji.from_dict(part["emoji"]) if part.get("emoji") else None,
                custom_id=part["custom_id"],
                disabled=part.get("disabled", False),
            )
        case 9:
            return ui.Section(*children, accessory=_item(part["accessory"]))
        case 10:
            return ui.TextDisplay(part["content"])
        case 14:
            return ui.Separator(visible=part.get("divider", True))
        case 17:
            return ui.Container(*children, accent_colour=part.get("accent_color"), id=part.get("id"))
    raise ValueError(f"The baselines cannot build a component of type {part['type']}.")


class Baseline(commands.AutoShardedBot):
    """Set up as the real bot is, with a /blackjack that shows the table."""

    def __init__(self):
        super().__init__(
            command_prefix=commands.when_mentioned,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
        )
        self.components = table_components()

    async def setup_hook(self):
        self.table = build_view(self.components)

        @self.tree.command(description="Show the table.")
        async def blackjack(interaction, bet: str | None = None):
            await interaction.response.send_message(view=self.table)

        await self.tree.sync()


class Floor(Baseline):
    async def on_interaction(self, interaction):
        if interaction.type is discord.InteractionType.component:
            await interaction.response.edit_message(view=self.table)


def main():
    Floor().run(os.environ["DISCORD_TOKEN"])
