"""Typing that replaces a field's text and is read back. No message here quotes the text."""

from collections.abc import Callable
from contextlib import suppress

from uiautomator2 import Selector

from skillkit.slots import as_dumped, tidy
from skillkit.ui.element import Element
from skillkit.ui.readings import reads_as, same_value
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.android.gestures import Point
from skillkit_runtime.devices.android.service import Service
from skillkit_runtime.devices.base import ActionRefused, DeviceLost

_SHOWS_WITHIN = 0.5


def full_text(service: Service, field: Element) -> str:
    """What a field holds, with the emoji that a dump shows as dots."""
    if field.focused and ".." in field.entered:
        with suppress(DeviceLost):
            text = str(service.read("getText", Selector(focused=True, className=field.class_name)))
            if as_dumped(text) == field.entered:
                return text
    return field.entered


def _alike(field: Element, screen: Screen) -> list[Element]:
    kind = (field.package, field.class_name, field.resource_id)
    return [e for w in screen.windows for e in w.walk() if (e.package, e.class_name, e.resource_id) == kind]


def same_field(field: Element, before: Screen, after: Screen) -> Element | None:
    """The field on a later screen, where the keyboard may have moved it or pushed others out of view."""
    earlier, later = _alike(field, before), _alike(field, after)
    if len(earlier) == len(later):
        return later[earlier.index(field)]
    return next((e for e in later if e.focused), None)


def type_into(service: Service, screen: Screen, point: Point, text: str) -> Screen:
    field = screen.at(*point)
    if field and field.role == "field":
        if not field.enabled:
            raise ActionRefused("The field is disabled.")
        return _Typist(service, screen, field).replace(text, point)
    if screen.elements and not (field and _is_canvas(field, screen)):
        raise ActionRefused("There is no text field at that place.")
    # A game or web view with an empty tree: nothing can be read back, or told from a password field.
    keystrokes = _keystrokes(text)
    service.send("click", *point)
    service.send("clearInputText")
    service.run(*keystrokes)
    return service.dump()


def _is_canvas(element: Element, screen: Screen) -> bool:
    return element.role == "view" and not element.children and element.bounds.area > screen.bounds.area / 4


def _keystrokes(text: str) -> tuple[str, ...]:
    if not (text.isascii() and text.isprintable()) or "%s" in text:
        raise ActionRefused(
            "This field takes only single keys, which cannot spell this text. It may hold a password, "
            "so the clipboard is not used."
        )
    return "input", "text", text.replace(" ", "%s")


class _Typist:
    def __init__(self, service: Service, screen: Screen, field: Element) -> None:
        self._service, self._before, self._field = service, screen, field
        self._screen = screen
        self._selector = Selector(className=field.class_name, packageName=field.package)
        if field.resource_id:
            self._selector["resourceId"] = field.resource_id

    def replace(self, text: str, point: Point) -> Screen:
        field = self._field
        if len(_alike(field, self._before)) > (1 if field.resource_id else 0):
            self._focus(point)
            self._selector["focused"] = True
        # A mask looks the same for the old password and the new, so the field is seen empty in between.
        for wanted in ("", text) if field.password and field.entered and text else (text,):
            self._enter(wanted, point)
        return self._screen

    def _enter(self, text: str, point: Point) -> None:
        old = self._shown()
        if self._worked(self._set, text):
            return
        if self._shown() is None:
            raise ActionRefused(
                "The field is no longer on the screen, and nothing shows that it took the text."
            )
        if self._shown() == old:
            self._focus(point)
            if self._worked(self._press if self._field.password or not text else self._paste, text):
                return
        if self._shown() != old and not self._field.password and ".." not in (old or ""):
            self._set(old or "")
            self._service.dump()
        raise ActionRefused("The field did not take the text: it may limit the length or the characters.")

    def _worked(self, way: Callable[[str], None], text: str) -> bool:
        old = self._shown()
        way(text)
        self._screen = self._service.until(lambda screen: self._holds(screen, text, old), _SHOWS_WITHIN)
        return self._holds(self._screen, text, old)

    def _holds(self, screen: Screen, text: str, old: str | None) -> bool:
        field = same_field(self._field, self._before, screen)
        if field is None:
            # The app moved on by itself, as after the last digit of a code. Typing again could repeat that.
            # A tree that is only half drawn shows nothing new.
            return not screen.busy and not (
                screen.frame <= self._before.frame and set(screen.texts) <= set(self._before.texts)
            )
        if field.password:
            return bool(field.entered) == bool(text)
        if field.parent and field.parent.role == "number_picker":
            return same_value(field.entered, text)  # A wheel pads 7 to 07.
        if field.entered == old and old and text:
            return tidy(as_dumped(old)) == tidy(as_dumped(text)) or (reads_as(old, text) and _is_number(text))
        became_chip = not field.entered and screen.texts.count(text) > self._before.texts.count(text)
        shows_hint = field.text == text or (not text and not field.hint and field.entered != old)
        return became_chip or shows_hint or reads_as(field.entered, text)

    def _shown(self) -> str | None:
        field = same_field(self._field, self._before, self._screen)
        return field.entered if field else None

    def _focus(self, point: Point) -> None:
        def has_focus(screen: Screen) -> bool:
            field = same_field(self._field, self._before, screen)
            return bool(field and field.focused)

        if has_focus(self._screen):
            return
        if self._screen.at(*point) is same_field(self._field, self._before, self._screen):
            self._service.send("click", *point)
            self._screen = self._service.until(has_focus)
        if not has_focus(self._screen):
            raise ActionRefused("The field did not take the focus.")

    def _set(self, text: str) -> None:
        if text:
            self._service.send("setText", self._selector, text)
        else:
            self._service.send("clearTextField", self._selector)

    def _press(self, text: str) -> None:
        keystrokes = _keystrokes(text)
        self._service.send("clearInputText")
        if text:
            self._service.run(*keystrokes)

    def _paste(self, text: str) -> None:
        saved = self._service.read("getClipboard")
        try:
            self._service.send("setClipboard", None, text)
            if self._service.read("getClipboard") != text:
                raise ActionRefused("The field refuses text from accessibility, and the clipboard is closed.")
            self._service.send("clearInputText")
            self._service.send("pasteClipboard")
            # The app reads the clipboard a moment after the keys arrive.
            self._service.until(lambda screen: self._holds(screen, text, None), _SHOWS_WITHIN)
        finally:
            with suppress(ActionRefused, DeviceLost):
                self._service.send("setClipboard", None, saved or "")


def _is_number(text: str) -> bool:
    return not any(character.isalpha() for character in text)
