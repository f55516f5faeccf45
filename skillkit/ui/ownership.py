"""Whose words are these: the app's own labels, or the user's content?"""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any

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


def _is_label(screen: Screen, element: Element, text: str, tapped: Collection[str]) -> bool:
    if screen.is_launcher and (element.tappable or (element.parent and element.parent.texts == (text,))):
        return True
    row = screen.rows.around(element)
    control = element.role in ("button", "field", "switch") or (
        element.tappable and text == element.description
    )
    short = len(WORD.findall(text)) <= _LONGEST_LABEL_WORDS
    # An app may name itself: About Firefox.
    everyday = plain(" ".join(word for word in text.split() if word.lower() not in screen.package.split(".")))
    if row is None:
        return (control and short) or (
            everyday and (short or bool(screen.dialog or element.checkable) or text[-1] == "?")
        )
    rows = screen.rows.beside(row)
    if element.tappable and element is not row and control:
        return (short and everyday) or sum(text in part.own_texts for r in rows for part in r.walk()) > 1
    if in_menu(screen, element):
        return element.id != "summary" and (everyday or (text in tapped and not re.search(r"[\d@_]", text)))
    return text in tapped and everyday and _menu_like(rows)


def sort_texts(screens: Iterable[Screen], tapped: Collection[str]) -> tuple[set[str], set[str], set[str]]:
    """The labels of some screens, their content, and the part of it that is in rows. In doubt, a text is content.

    `tapped` are the texts of what was tapped: that tells a drawer's entry from a to-do that was only shown."""
    labels, content, rows, controls = set[str](), set[str](), set[str](), set[str]()
    for screen in screens:
        for element in screen.elements:
            if element.entered:
                content.add(element.entered)
            for text in element.own_texts:
                is_label = _is_label(screen, element, text, tapped)
                (labels if is_label else content).add(text)
                if is_label and (element.tappable or text in tapped):
                    controls.add(text)
                if not is_label and screen.rows.around(element):
                    rows.add(text)
    # A page's title may be the row that opened it, and a button may name one: Call Kevin.
    names = {
        word
        for text in content - labels
        for word in WORD.findall(text)
        if len(word) > 2 and word[0].isupper()
    }
    borrowed = {text for text in labels if text in rows and text not in controls}
    borrowed |= {
        text
        for text in labels
        if any(word in names and not ordinary(word) for word in WORD.findall(text)[1:])
    }
    phrases = [text for text in rows - labels if " " in text]
    borrowed |= {text for text in labels if any(phrase in text for phrase in phrases)}
    return labels - borrowed, (content - labels) | borrowed, rows
