"""The game, with no I/O, clock or randomness: a round and a move give a new round."""

from bot.engine.rules import PRESETS, Rules
from bot.engine.shoe import stacked

__all__ = ["PRESETS", "Rules", "stacked"]
