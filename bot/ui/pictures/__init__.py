"""Pictures drawn with Pillow and its built-in font, so that they look the same on every host."""
