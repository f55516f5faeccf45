"""A step's screen as a small JPEG: its screenshot where there is one, else a drawing of its tree."""

from base64 import b64encode
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from PIL import Image

from skillkit.ui.element import Bounds, Element
from skillkit.ui.screen import Screen
from skillkit_runtime.traces.recording import file_in
from skillkit_runtime.worlds.drawing import draw

_SIDE = 960


def _scaled(bounds: Bounds, scale: float) -> Bounds:
    return Bounds(*(round(edge * scale) for edge in bounds))


def _drawing(screen: Screen) -> Image.Image:
    """Drawing takes time by the pixel, so a phone's tree is shrunk first. Web lettering has a fixed size."""
    scale = 1 if "://" in screen.package else _SIDE / max(screen.width, screen.height, _SIDE)

    def shrunk(element: Element) -> Element:
        children = [shrunk(child) for child in element.children]
        return replace(element, bounds=_scaled(element.bounds, scale), children=children)

    return Image.open(BytesIO(draw(Screen([shrunk(window) for window in screen.windows]))))


def _screenshot(screen: Screen, folder: Path, name: str) -> Image.Image | None:
    if not (path := file_in(folder, name)):
        return None
    try:
        with Image.open(path, formats=("PNG", "JPEG", "WEBP")) as stored:
            stored.thumbnail((_SIDE, _SIDE))
            image = stored.convert("RGB")
    except (OSError, Image.DecompressionBombError):
        return None
    # Another tool's recording may show a password.
    for element in screen.elements:
        if element.password:
            image.paste("black", _scaled(element.bounds, image.width / max(screen.width, 1)))
    return image


def data_url(screen: Screen, folder: Path, name: str | None) -> str:
    image = (_screenshot(screen, folder, name) if name else None) or _drawing(screen)
    image.thumbnail((_SIDE, _SIDE))
    image.save(output := BytesIO(), "JPEG", quality=75)
    return f"data:image/jpeg;base64,{b64encode(output.getvalue()).decode()}"
