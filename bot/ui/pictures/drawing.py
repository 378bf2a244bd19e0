"""The function that a worker runs to draw a scene."""

from bot.ui.pictures.scenes import ChanceScene, PodiumScene, Scene, TableScene


def draw(scene: Scene) -> bytes:
    """Return the scene as a JPEG."""
    # Imported here, so that only a worker loads Pillow.
    from bot.ui.pictures import canvas, chances, moments, table

    if isinstance(scene, TableScene):
        return canvas.as_jpeg(table.draw_table(scene))
    if isinstance(scene, ChanceScene):
        return canvas.as_jpeg(chances.draw_chances(scene))
    if isinstance(scene, PodiumScene):
        return canvas.as_jpeg(moments.draw_podium(scene))
    return canvas.as_jpeg(moments.draw_player(scene))
