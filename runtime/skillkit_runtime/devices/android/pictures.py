"""Screenshots that show no password."""

import base64
import io
from contextlib import suppress

from PIL import Image

from skillkit_runtime.devices.android.service import Service
from skillkit_runtime.devices.base import DeviceLost


def capture(service: Service) -> bytes | None:
    before = service.latest
    data = b""
    with suppress(
        DeviceLost
    ):  # Some phones answer for a secure screen with an error. A lost one fails below too.
        data = base64.b64decode(service.read("takeScreenshot", 1, 80) or "")
    data = data or service.retrying(lambda: service.link.shell("screencap -p", encoding=None))
    try:
        if _is_withheld(data):
            return None
        # The picture was taken between two dumps, and the field may have moved or appeared meanwhile.
        windows = [*(before.windows if before else ()), *service.dump().windows]
        secret = [element.bounds for window in windows for element in window.walk() if element.password]
        if not secret:
            return data
        image = Image.open(io.BytesIO(data)).convert("RGB")
    except OSError:
        return None
    for bounds in secret:
        image.paste("black", bounds)
    image.save(output := io.BytesIO(), "JPEG", quality=80)
    return output.getvalue()


def _is_withheld(data: bytes) -> bool:
    """Some phones answer for a secure screen with a picture that is black between the system bars."""
    image = Image.open(io.BytesIO(data))
    image.draft("L", (image.width // 8, image.height // 8))
    middle = image.crop((0, image.height // 10, image.width, image.height * 9 // 10))
    return middle.convert("L").getbbox() is None
