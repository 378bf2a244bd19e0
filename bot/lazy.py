"""NumPy and Pillow, imported at first use: `from bot.lazy import np`.

Only worker processes compute and draw, so the main process can name their functions without loading either.
Use them inside functions only. A module that has them in annotations needs `from __future__ import
annotations`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["Image", "ImageDraw", "ImageFont", "ImageOps", "np"]


class _LazyModule:
    """Unlike `importlib.util.LazyLoader` on Python 3.11, this is safe in threads."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("_"):  # Tools such as `inspect` probe for these.
            raise AttributeError(attribute)
        value = getattr(import_module(self._name), attribute)
        setattr(self, attribute, value)
        return value


if TYPE_CHECKING:
    import numpy as np
    from PIL import Image, ImageDraw, ImageFont, ImageOps
else:
    np = _LazyModule("numpy")
    Image, ImageDraw = _LazyModule("PIL.Image"), _LazyModule("PIL.ImageDraw")
    ImageFont, ImageOps = _LazyModule("PIL.ImageFont"), _LazyModule("PIL.ImageOps")
