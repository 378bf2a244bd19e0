"""The Play button, which any page can show. `cogs/table/commands.py` answers it."""

from discord import ButtonStyle

from bot.text.messages import msg
from bot.ui.layout import button

PLAY_ID = "floor:play"
PLAY_BUTTON = button(msg("Play"), PLAY_ID, ButtonStyle.primary)
