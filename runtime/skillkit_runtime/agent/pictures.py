"""Screenshots as a model gets them."""

from io import BytesIO
from math import isclose
from typing import TYPE_CHECKING

from skillkit.ui.element import MASK
from skillkit.ui.screen import SYSTEM_UI, Screen

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

_PICTURE_SIDE = 1280


def as_jpeg(image: "Picture") -> bytes:
    image.save(result := BytesIO(), "JPEG", quality=80)
    return result.getvalue()


def display_size(screenshot: bytes, screen: Screen) -> tuple[int, int]:
    """In the tree's pixels. A tree may hold only a dialog, lack the system bars or be empty, so the
    screenshot tells, unless it is just the whole tree at another scale."""
    from PIL import Image

    width, height = Image.open(BytesIO(screenshot)).size
    in_corner = any(window.bounds.area and window.bounds[:2] == (0, 0) for window in screen.windows)
    rescaled = in_corner and isclose(width * screen.height, height * screen.width, rel_tol=0.005)
    return (screen.width, screen.height) if rescaled else (width, height)


def picture_for_model(screenshot: bytes, screen: Screen, barred: frozenset[str]) -> bytes:
    """Scaled down, with notifications, barred apps and shown secrets blacked out."""
    from PIL import Image, ImageDraw

    image = Image.open(BytesIO(screenshot)).convert("RGB").resize(display_size(screenshot, screen))
    hidden = [
        w
        for w in screen.windows
        if w.package in barred or (w.package == SYSTEM_UI and w not in screen.app_windows)
    ]
    for element in (*hidden, *(element for element in screen.elements if MASK in element.text)):
        ImageDraw.Draw(image).rectangle(element.bounds, fill="black")
    image.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
    return as_jpeg(image)
