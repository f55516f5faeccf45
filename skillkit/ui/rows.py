"""Which parts of a screen are the repeated rows of a list."""

from collections import Counter
from collections.abc import Sequence

from skillkit.ui.element import Element


def _ids(element: Element) -> set[str]:
    return {part.id for part in element.walk() if part.id}


def _repeated(parent: Element) -> list[Element]:
    """The children that are copies of one layout. A child with ids of its own is a fixed part of the app."""
    children = [child for child in parent.children if any(part.own_texts for part in child.walk())]
    children = [child for child in children if all(part.role != "field" for part in child.walk())]
    own_ids = Counter(child.id for child in children if child.id)
    if namesakes := parent.role != "list" and [child for child in children if own_ids[child.id] > 1]:
        return namesakes
    children = [child for child in children if all(part.role != "list" for part in child.walk())]
    if not children or (len(children) == 1 and parent.role != "list"):
        return []
    ids = {child: _ids(child) for child in children}
    uses = Counter(name for names in ids.values() for name in names)
    if parent.role == "list":
        fixed = len(children) > 2 and max(uses.values(), default=2) == 1
        return [child for child in children if not (fixed and ids[child])]
    shared = [child for child in children if sum(uses[name] > 1 for name in ids[child]) * 2 > len(ids[child])]
    if len(shared) > 1:
        return shared
    # Compose and web views have no ids, so only their repeated shape tells.
    shapes = {child: tuple(part.class_name for part in child.walk()) for child in children if not ids[child]}
    counts = Counter(shapes.values())
    least = 2 if parent.scrollable else 3
    return [child for child, shape in shapes.items() if counts[shape] >= least and child.children]


class Rows:
    def __init__(self, elements: Sequence[Element]) -> None:
        self._siblings: dict[Element, list[Element]] = {}
        self._around: dict[Element, Element] = {}
        for element in elements:
            if element in self._siblings:
                self._around[element] = element
            elif element.parent in self._around:
                self._around[element] = self._around[element.parent]
            rows = _repeated(element) if len(element.children) > 1 or element.role == "list" else []
            self._siblings |= dict.fromkeys(rows, rows)

    def around(self, element: Element) -> Element | None:
        """The innermost row that is or holds `element`."""
        return self._around.get(element)

    def beside(self, row: Element) -> list[Element]:
        """All rows of that row's list, itself included."""
        return self._siblings[row]

    def named_by(self, element: Element) -> bool:
        """Whether `element` carries its row's first text, and so tells which row it is."""
        row = self.around(element)
        return (
            row is not None and next((part for part in row.walk() if part.own_texts), None) in element.owned
        )
