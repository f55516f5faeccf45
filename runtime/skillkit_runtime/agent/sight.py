"""Where the tree tells what is on the screen, and where only a picture does."""

from skillkit.ui.element import Element
from skillkit.ui.screen import Screen

_SELF_DRAWN = ("WebView", "SurfaceView", "TextureView")


def control_at(screen: Screen, point: tuple[int, int]) -> Element | None:
    """What a touch there means. None on a canvas, a web view or an empty tree."""
    hit = screen.at(*point)
    return hit if hit and (hit.role == "field" or not screen.is_backdrop(hit)) else None


def is_opaque(screen: Screen) -> bool:
    """Whether the tree says nothing about most of what the app shows, as with a game."""
    if not screen.texts and all(e.role != "field" and screen.is_backdrop(e) for e in screen.numbered):
        return True
    canvases = (e for e in screen.elements if e.class_name.endswith(_SELF_DRAWN) and screen.is_backdrop(e))
    return any(
        not any(part.own_texts or part.role == "field" for child in canvas.children for part in child.walk())
        for canvas in canvases
    )
