"""Prompt templates, and screenshots as a model gets them."""

from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING

from skillkit.ui.element import MASK
from skillkit.ui.screen import SYSTEM_UI, Screen

if TYPE_CHECKING:
    from jinja2 import Environment

_PICTURE_SIDE = 1280


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader(__package__, "prompts")
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def render(name: str, **variables: object) -> str:
    return _templates().get_template(f"{name}.j2").render(variables).strip()


def picture_for_model(screenshot: bytes, screen: Screen, barred: frozenset[str]) -> bytes:
    """Scaled down, with notifications, barred apps and shown secrets blacked out."""
    from PIL import Image, ImageDraw

    image = Image.open(BytesIO(screenshot)).convert("RGB")
    hidden = [
        w
        for w in screen.windows
        if w.package in barred or (w.package == SYSTEM_UI and w not in screen.app_windows)
    ]
    for element in (*hidden, *(element for element in screen.elements if MASK in element.text)):
        ImageDraw.Draw(image).rectangle(element.bounds, fill="black")
    image.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
    image.save(result := BytesIO(), "JPEG", quality=80)
    return result.getvalue()
