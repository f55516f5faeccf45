"""A picture of any Screen, drawn from its tree alone."""

import io
import unicodedata
import zlib
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from skillkit.slots import tidy
from skillkit.ui.element import Bounds, Element
from skillkit.ui.screen import SYSTEM_UI, Screen

_PAPER, _INK, _MUTED, _RULE, _WASH = "#ffffff", "#1d1f24", "#666b76", "#e3e5ea", "#f1f3f7"
_ACCENTS = ("#2f62d8", "#0f8a6a", "#c2491d", "#7048c8", "#b3246b", "#14738f")
_LONGEST_SIDE = 8192

Box = tuple[float, float, float, float]


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(max(1, size))


def _plain(text: str) -> str:
    """The built-in font has no accented letters, so they are drawn bare."""
    return "".join(c for c in unicodedata.normalize("NFD", tidy(text)) if not unicodedata.combining(c))


def _accent(name: str) -> str:
    return _ACCENTS[zlib.crc32(name.encode(errors="replace")) % len(_ACCENTS)]


def _inset(box: Box, x: float, y: float) -> Box:
    left, top, right, bottom = box
    x, y = min(x, (right - left) / 2), min(y, (bottom - top) / 2)
    return left + x, top + y, right - x, bottom - y


def _around(x: float, y: float, half_width: float, half_height: float) -> Box:
    return x - half_width, y - half_height, x + half_width, y + half_height


class _Painter:
    def __init__(self, image: Image.Image, screen: Screen) -> None:
        self.pen = ImageDraw.Draw(image, "RGBA")
        self.screen = screen
        self.accent = _accent(screen.app_windows[-1].package if screen.windows else "")
        # One density-independent pixel. A web page is measured in those already.
        self.dp = 0.8 if "://" in screen.package else min(image.size) / 400

    def window(self, window: Element) -> None:
        if not window.bounds.area:
            return
        if window is self.screen.dialog:
            self.pen.rectangle(self.screen.bounds, "#00000070")
        floats = window in self.screen.app_windows[:-1]
        radius = self.dp * (20 if window is self.screen.dialog else 6) * floats
        fill = _WASH if window.package == SYSTEM_UI else _PAPER
        self.pen.rounded_rectangle(window.bounds, radius, fill, "#b9bdc7" if floats else None, 2)
        self.element(window, _INK)

    def element(self, element: Element, ink: str) -> None:
        box = element.bounds
        if box.area:
            ink = self._backdrop(element) or ink
            self._content(element, ink if element.enabled else _MUTED)
        for child in sorted(element.children, key=lambda child: child.drawing_order):
            self.element(child, ink)

    def _backdrop(self, element: Element) -> str | None:
        """Returns the colour of text on it, if that is a special one."""
        box, name = element.bounds, element.id.lower()
        if element.children and name.endswith(("toolbar", "action_bar", "bottom_bar")):
            self.pen.rectangle(box, self.accent)
            return _PAPER
        if element.children and "snackbar" in name:
            self.pen.rounded_rectangle(box, 6 * self.dp, "#30333a")
            return _PAPER
        if element.role == "select":
            self.pen.rounded_rectangle(_inset(box, 0, 4 * self.dp), 6 * self.dp, _WASH)
            self.pen.regular_polygon((box.right - 14 * self.dp, box.centre[1], 5 * self.dp), 3, 180, _MUTED)
        elif element.children and element.parent and element.parent.role == "list":
            self.pen.line((box.left, box.bottom - 1, box.right, box.bottom - 1), _RULE, 2)
        return None

    def _content(self, element: Element, ink: str) -> None:
        wordless_control = element.tappable and not element.text and element.bounds.width < 80 * self.dp
        if element.role == "field":
            self._field(element)
        elif element.checkable and not element.children:
            self._toggle(element, ink)
        elif element.role in ("slider", "progress"):
            self._track(element)
        elif element.role == "button" and element.text:
            self._button(element)
        elif not element.children and (element.role in ("button", "image") or wordless_control):
            self._icon(element, ink)
        elif element.tappable and element.text and element.text == element.description:
            self._app_icon(element)
        elif element.text or not element.children:
            self._label(element, ink)

    def _words(self, text: str, box: Box, size: float, ink: str, centred: bool = False) -> None:
        """Wraps the text, and cuts it short where the box ends."""
        left, top, right, bottom = box
        font, pitch = _font(round(size * self.dp)), size * self.dp * 1.3
        room = max(1, int((bottom - top) / pitch))
        lines: list[str] = []
        for paragraph in text[:2000].split("\n"):
            lines.append("")
            for word in _plain(paragraph).split():
                if lines[-1] and font.getlength(f"{lines[-1]} {word}") > right - left:
                    lines.append(word)
                else:
                    lines[-1] = f"{lines[-1]} {word}".lstrip()
        if len(lines) > room:
            lines[room - 1 :] = [f"{lines[room - 1]} {lines[room]}"]
        for number, line in enumerate(lines):
            if (width := font.getlength(line)) > right - left + size * self.dp / 2:
                line = line[: max(1, int(len(line) * (right - left) / width) - 2)] + "..."
            y = (top + bottom) / 2 + (number - (len(lines) - 1) / 2) * pitch
            self.pen.text(
                ((left + right) / 2 if centred else left, y), line, ink, font, "mm" if centred else "lm"
            )

    def _label(self, element: Element, ink: str) -> None:
        box, text, parent = element.bounds, element.text or element.description, element.parent
        if not text or box.height < 9 * self.dp:
            return
        heading = element.id in ("toolbar_title", "alertTitle", "headline")
        first = parent.children[0] if parent else element
        detail = first is not element and first.role == "text" and bool(self.screen.rows.around(element))
        detail = detail and first.id != element.id
        size = min(21 if heading else 14 if detail else 16, box.height / self.dp / 1.15)
        width = _font(round(size * self.dp)).getlength(_plain(text[:200]))
        if box.height < 2.6 * size * self.dp and width > box.width:  # The real font may be narrower.
            size *= max(0.7, box.width / width)
        self._words(text, box, size, _MUTED if detail and ink == _INK else ink)

    def _field(self, field: Element) -> None:
        box, dp = field.bounds, self.dp
        if field.parent and field.parent.role == "number_picker":
            for y in (box.top, box.bottom):
                self.pen.line((box.left, y, box.right, y), self.accent, round(2 * dp))
            self._words(field.text, box, 22, _INK, centred=True)
            return
        frame = _inset(box, 0, min(5 * dp, box.height / 12))
        self.pen.rounded_rectangle(
            frame, 8 * dp, _WASH, self.accent if field.focused else _RULE, round(1.5 * dp)
        )
        left, top, right, bottom = _inset(frame, 12 * dp, 0)
        if box.height > 120 * dp:
            bottom = min(
                bottom, top + (44 + 21 * (len(field.entered) // 36 + field.entered.count("\n"))) * dp
            )
        text = "*" * 8 if field.password and field.entered else field.entered
        self._words(text or field.label, (left, top, right, bottom), 16, _INK if text else _MUTED)

    def _toggle(self, toggle: Element, ink: str) -> None:
        box, dp = toggle.bounds, self.dp
        colour, x, y = self.accent if toggle.checked else "#a9aeb9", box.right - 24 * dp, box.centre[1]
        if box.width < 48 * dp:
            x = box.centre[0]
        if toggle.role == "switch":
            self.pen.rounded_rectangle(_around(x, y, 22 * dp, 12 * dp), 12 * dp, colour)
            self.pen.circle((x + (10 if toggle.checked else -10) * dp, y), 9 * dp, _PAPER)
        else:
            radius = (9 if toggle.role == "radio" else 2) * dp
            self.pen.rounded_rectangle(_around(x, y, 9 * dp, 9 * dp), radius, None, colour, round(2 * dp))
            if toggle.checked:
                self.pen.rounded_rectangle(_around(x, y, 5 * dp, 5 * dp), radius, colour)
        if box.width > 80 * dp:
            self._words(toggle.text, (box.left + 12 * dp, box.top, x - 24 * dp, box.bottom), 16, ink)

    def _track(self, element: Element) -> None:
        box, dp, (x, y) = element.bounds, self.dp, element.bounds.centre
        if element.role == "progress" and box.width < 2 * box.height:
            self.pen.arc(_inset(box, 4 * dp, 4 * dp), 0, 280, self.accent, round(4 * dp))
            return
        left, _, right, _ = _inset(box, 12 * dp, 0)
        self.pen.line((left, y, right, y), _RULE, round(5 * dp))
        # A tree gives a slider's value but not its range, so the knob shows the value, at a guessed place.
        value = element.text.removesuffix(".0")
        if value.isdecimal():
            x = round(left + (right - left) * min(1, float(value) / 100))
            self.pen.line((left, y, x, y), self.accent, round(5 * dp))
        self.pen.circle((x, y), 13 * dp, self.accent)
        self._words(value, _around(x, y, 13 * dp, 13 * dp), 11, _PAPER, centred=True)

    def _button(self, button: Element) -> None:
        box, dp = button.bounds, self.dp
        if button.parent and button.parent.role == "number_picker":
            self._words(button.text, box, 17, "#a9aeb9", centred=True)
            return
        frame = _inset(box, min(5 * dp, box.width / 30), min(4 * dp, box.height / 12))
        quiet = button.id == "button2" or not button.enabled or self.screen.rows.around(button)
        self.pen.rounded_rectangle(frame, 20 * dp, _WASH if quiet else self.accent)
        self._words(button.text, frame, 15, self.accent if quiet else _PAPER, centred=True)

    def _icon(self, icon: Element, ink: str) -> None:
        box, dp, (x, y) = icon.bounds, self.dp, icon.bounds.centre
        name = icon.description.lower()
        if name.startswith(("navigate up", "back")):
            arrow = [(x, y - 7 * dp), (x - 7 * dp, y), (x, y + 7 * dp), (x - 7 * dp, y), (x + 8 * dp, y)]
            self.pen.line(arrow, ink, round(2 * dp))
        elif name.startswith("more "):
            for step in (-6, 0, 6):
                self.pen.circle((x, y + step * dp), 2 * dp, ink)
        elif name and icon.tappable and min(box.width, box.height) >= 40 * dp:
            if ink == _INK:
                floating = box.width >= 56 * dp
                self.pen.rounded_rectangle(box, 18 * dp, self.accent if floating else _WASH)
                ink = _PAPER if floating else ink
            self._words(icon.description, box, 12, ink, centred=True)
        elif icon.tappable and max(box.width, box.height) < 80 * dp:
            self.pen.regular_polygon((x, y, 9 * dp), 5, 0, None, ink, max(1, round(2 * dp)))
        else:
            margin = min(box.width, box.height) / 5
            self.pen.rounded_rectangle(_inset(box, margin, margin), 5 * dp, "#8a90a033")

    def _app_icon(self, icon: Element) -> None:
        left, top, right, bottom = box = icon.bounds
        half = min(box.width, box.height) / 4
        tile = _around(box.centre[0], top + box.height * 0.38, half, half)
        self.pen.rounded_rectangle(tile, half / 2, _accent(icon.text))
        self._words(icon.text[0], tile, half / self.dp, _PAPER, centred=True)
        self._words(icon.text, (left, tile[3], right, bottom), 14, _INK, centred=True)


def draw(screen: Screen) -> bytes:
    """A PNG in the screen's own pixels."""
    size = Bounds(0, 0, min(screen.width, _LONGEST_SIDE), min(screen.height, _LONGEST_SIDE))
    image = Image.new("RGB", (size.width or 1, size.height or 1), _PAPER)
    painter = _Painter(image, screen)
    dialog = [screen.dialog] if screen.dialog else []
    for window in [*(window for window in reversed(screen.windows) if window not in dialog), *dialog]:
        painter.window(window)
    output = io.BytesIO()
    image.save(output, "PNG", compress_level=1)
    return output.getvalue()
