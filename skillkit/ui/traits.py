"""What can be said about an element that may still be true on another day, phone or app version."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from skillkit.ui.element import SETTABLE, Element
from skillkit.ui.screen import Screen

Kind = Literal[
    "button", "field", "slider", "select", "number_picker", "time_picker", "date_picker", "list", "text"
]  # fmt: skip

_CAPTIONS = 3
_PATH_DEPTH = 4
_COUNT = re.compile(r"\(\d+\+?\)")
# Adding or dropping one of these makes it another control: Delete and Delete all.
_TURNING = frozenset({"no", "not", "don", "t", "never", "all", "off", "on", "later", "as", "out", "cancel"})


def kind_of(element: Element) -> Kind:
    """Coarser than the role, because an update may turn an image into a button or a row into a checkbox."""
    if element.role == "field" or element.role in SETTABLE:
        return element.role  # type: ignore[return-value]
    if element.scrollable or element.role == "list":
        return "list"
    return "button" if element.tappable else "text"


def names_of(element: Element) -> list[str]:
    """The texts that name an element, without those that only tell its setting."""
    if element.role in SETTABLE:
        return [name for name in (element.description, element.hint) if name]
    stateful = element.toggle is not None and element.toggle.role != "radio"
    return [text for text in element.texts if not (stateful and text.casefold() in ("on", "off"))]


def path_of(element: Element) -> str:
    line = [element, *element.ancestors()][:_PATH_DEPTH]
    return "/".join(above.class_name.rpartition(".")[2] for above in reversed(line))


def container_id(element: Element) -> str | None:
    """The nearest id above that the app, not Android, gave."""
    own = (
        above.id for above in element.ancestors() if above.id and not above.resource_id.startswith("android:")
    )
    return next(own, None)


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") if len(word) > 4 else word for word in re.findall(r"\w+", text.casefold())}


def reworded(old: str, new: str, *, same_id: bool) -> bool:
    """Whether `new` is `old` with some words dropped or, under the same id, added or renumbered."""
    before, after = (_words(_COUNT.sub("", text)) for text in (old, new))
    if same_id:
        before, after = ({word for word in words if not word.isdigit()} for words in (before, after))
    changed = before ^ after
    if not (before & after) or changed & _TURNING or any(word.isdigit() for word in changed):
        return False
    return after <= before or (same_id and before <= after)


def id_reworded(old: str, new: str) -> bool:
    """Whether two ids say the same, like btn_add and addButton."""
    before, after = (
        id_words(name) - {"btn", "button", "iv", "img", "image", "view", "icon"} for name in (old, new)
    )
    return bool(before) and before == after


def id_text(name: str) -> str:
    """An id read as a label: btnPlaceOrder gives "btn place order"."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)).lower()


def id_words(name: str) -> set[str]:
    return set(id_text(name).split())


def neighbours(screen: Screen, twins: Sequence[Element]) -> dict[Element, list[str]]:
    """For each of several look-alikes, the texts around it, nearest first, that belong to none of the others."""
    holds = Counter(above for twin in twins for above in twin.ancestors())
    order = {element: position for position, element in enumerate(screen.elements)}
    result = {}
    for twin in twins:
        row, inner, found = screen.rows.around(twin), twin, list[str]()
        alone = not row and len(twins) == 1
        for above in twin.ancestors():
            if holds[above] > 1 or inner is row or (alone and found):
                break
            others = [part for child in above.children if child is not inner for part in child.walk()]
            others.sort(key=lambda part: abs(order[part] - order[twin] + 0.5))
            found += [*above.own_texts, *(text for part in others for text in part.own_texts)]
            inner = above
        if not found or (alone and len(found) > _CAPTIONS):
            # In a flat form or a table, a caption comes just before what it names.
            start = order[row] if row else 0
            before = (e for e in reversed(screen.elements[start : order[twin]]) if e.own_texts or e.tappable)
            caption = next(before, None)
            found = list(caption.own_texts) if caption and not caption.tappable else []
        result[twin] = found
    return result
