"""Whose words are these: the app's own labels, or the user's content?"""

import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, NamedTuple

from skillkit.ui.element import Element
from skillkit.ui.screen import Screen

WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")

_LONGEST_LABEL_WORDS = 8
_SHORT_CODE = re.compile(r"\d\d?|[A-Z]{2,3}")
_MENU_IDS = re.compile(r"^android:id/title$|:id/(design_menu_item_text|navigation_bar_item_\w+_label_view)$")
# Ordinary on a phone, but not in the dictionary.
_APP_WORDS = frozenset(
    {"wi", "fi", "wifi", "bluetooth", "inbox", "ok", "app", "apps", "hotspot", "sms", "pdf", "cv"}
)


class Tap(NamedTuple):
    screen: Screen
    target: Element
    after: Screen | None


@cache
def _dictionary() -> Any:
    from spylls.hunspell import Dictionary

    return Dictionary.from_files("en_US")


@cache
def ordinary(word: str) -> bool:
    """Whether it is an everyday English word. Names are not: the dictionary has them only capitalised."""
    word = word.lower()
    return word in _APP_WORDS or (word.isascii() and word.isalpha() and bool(_dictionary().lookup(word)))


def plain(text: str) -> bool:
    """Whether it holds nothing but everyday words, small numbers and the like of SMS."""
    words = WORD.findall(re.sub(r"['’](t|s|re|ll|ve)\b", "", text))
    return all(ordinary(word) or _SHORT_CODE.fullmatch(word) for word in words)


def in_menu(screen: Screen, element: Element) -> bool:
    """Whether it lies in a row of one of Android's own menus or preference lists."""
    row = screen.rows.around(element)
    if row is None:
        return False
    popup = row.parent is not None and row.parent.class_name.endswith("ListView") and not row.parent.id
    return any(_MENU_IDS.search(part.resource_id) or (popup and part.id == "title") for part in row.walk())


def _menu_like(rows: Sequence[Element]) -> bool:
    """One short, plain text a row: a drawer of the app's own making, or perhaps a to-do list."""
    texts = [{part.text for part in row.walk() if any(map(str.isalpha, part.text))} for row in rows]
    return 3 * sum(len(found) <= 1 and plain(" ".join(found)) for found in texts) > 2 * len(rows)


def notices(screen: Screen) -> list[str]:
    """The texts outside the controls and rows: titles, questions, confirmations."""
    found: list[str] = []
    for element in screen.elements:
        holder = next((above for above in (element, *element.ancestors()) if above.tappable), None)
        on_panel = holder is None or any(part.tappable for part in holder.walk() if part is not holder)
        if on_panel and not (element.tappable or screen.rows.around(element)):
            found += element.own_texts
    return found


def _is_control(element: Element, text: str) -> bool:
    return element.role in ("button", "field", "switch") or (element.tappable and text == element.description)


def _could_name_a_control(text: str, *, english: bool) -> bool:
    """A button may show a brand, or be in any language, but one with a name and an address shows content."""
    words = WORD.findall(text)
    odd = [word for word in words if not plain(word)]
    if not odd or len(words) > _LONGEST_LABEL_WORDS:
        return not odd
    return not re.search(r"\d", text) and (not english or len(odd) == 1 < len(words))


def _is_label(screen: Screen, element: Element, text: str, tapped: Collection[str], english: bool) -> bool:
    if screen.is_launcher and (element.tappable or (element.parent and element.parent.texts == (text,))):
        return True
    row, control = screen.rows.around(element), _is_control(element, text)
    short = len(WORD.findall(text)) <= _LONGEST_LABEL_WORDS
    # An app may name itself: About Firefox.
    everyday = plain(" ".join(word for word in text.split() if word.lower() not in screen.package.split(".")))
    if row is None:
        sentence = bool(screen.dialog or element.checkable) or text[-1] == "?"
        return (control and _could_name_a_control(text, english=english)) or (
            everyday and (short or sentence)
        )
    rows = screen.rows.beside(row)
    if element.tappable and element is not row and control:
        return (short and everyday) or sum(text in part.own_texts for r in rows for part in r.walk()) > 1
    if in_menu(screen, element):
        return element.id != "summary" and (everyday or (text in tapped and not re.search(r"[\d@_]", text)))
    return text in tapped and everyday and _menu_like(rows)


def _borrowed(labels: set[str], content: set[str], rows: set[str], controls: set[str]) -> set[str]:
    """A page's title may be the row that opened it, and a button may name one: Call Kevin."""
    words = (word for text in content - labels for word in WORD.findall(text))
    names = {word for word in words if len(word) > 2 and word[0].isupper() and not ordinary(word)}
    phrases = [text for text in rows - labels if " " in text]
    return {
        text
        for text in labels
        if (text in rows and text not in controls)
        or names.intersection(WORD.findall(text)[1:])
        or any(phrase in text for phrase in phrases)
    }


def sort_texts(screens: Sequence[Screen], taps: Sequence[Tap]) -> tuple[set[str], set[str], set[str]]:
    """The labels of some screens, their content, and the part of it that is in rows. In doubt, a text is content.

    The taps tell a drawer's entry from a to-do that was only shown, and a message's heading from a page's."""
    tapped = {tap.target.label for tap in taps}
    shown = [
        (screen, element, text)
        for screen in screens
        for element in screen.elements
        for text in element.own_texts
    ]
    buttons = {text for _, element, text in shown if _is_control(element, text)}
    english = 2 * sum(map(plain, buttons)) > len(buttons)
    labels, rows, controls = set[str](), set[str](), set[str]()
    content = {element.entered for screen in screens for element in screen.elements if element.entered}
    for screen, element, text in shown:
        if _is_label(screen, element, text, tapped, english):
            labels.add(text)
            controls |= {text} if element.tappable or text in tapped else set()
        else:
            content.add(text)
            rows |= {text} if screen.rows.around(element) else set()
    private = _borrowed(labels, content, rows, controls)
    for screen, target, after in taps:
        if (
            after
            and not after.dialog
            and screen.rows.named_by(target)
            and target.label not in labels - private
        ):
            private |= set(notices(after)) - set(screen.texts) - controls
    return labels - private, (content - labels) | private, rows
