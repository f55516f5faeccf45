"""One node of an accessibility tree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal, NamedTuple

from skillkit.slots import tidy

Role = Literal[
    "field", "switch", "checkbox", "radio", "slider", "select", "number_picker", "time_picker",
    "date_picker", "progress", "list", "button", "image", "text", "view",
]  # fmt: skip

MASK = "••••"
SETTABLE: frozenset[Role] = frozenset({"slider", "select", "number_picker", "time_picker", "date_picker"})

# The first entry that a class name ends with gives its role.
_ROLES: tuple[tuple[tuple[str, ...], Role], ...] = (
    (("EditText", "AutoCompleteTextView", "SearchAutoComplete"), "field"),
    (("Switch", "SwitchCompat", "SwitchMaterial", "ToggleButton"), "switch"),
    (("CheckBox", "CheckedTextView"), "checkbox"),
    (("RadioButton",), "radio"),
    (("SeekBar", "Slider", "RatingBar"), "slider"),
    (("Spinner",), "select"),
    (("NumberPicker",), "number_picker"),
    (("TimePicker",), "time_picker"),
    (("DatePicker",), "date_picker"),
    (("ProgressBar",), "progress"),
    (("RecyclerView", "ListView", "GridView"), "list"),
    (("Button",), "button"),
    (("ImageView", "Image"), "image"),
    (("TextView",), "text"),
)


@cache
def _role_of(class_name: str) -> Role:
    return next((role for endings, role in _ROLES if class_name.endswith(endings)), "view")


class Bounds(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return max(0, self.right - self.left)

    @property
    def height(self) -> int:
        return max(0, self.bottom - self.top)

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> tuple[int, int]:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom


@dataclass(eq=False)
class Element:
    """Elements compare by identity, and do not change once they are part of a Screen."""

    class_name: str
    bounds: Bounds
    package: str = ""
    resource_id: str = ""
    text: str = ""
    description: str = ""
    hint: str = ""
    clickable: bool = False
    long_clickable: bool = False
    checkable: bool = False
    checked: bool = False
    enabled: bool = True
    focused: bool = False
    selected: bool = False
    scrollable: bool = False
    password: bool = False
    drawing_order: int = 0
    children: list[Element] = field(default_factory=list, repr=False)
    parent: Element | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.password and self.text and self.text != self.hint:
            self.text = MASK
        for child in self.children:
            child.parent = self

    @cached_property
    def role(self) -> Role:
        role = _role_of(self.class_name)
        if role in ("view", "text", "image", "button") and self.checkable:
            return "checkbox"
        return "field" if self.password and not self.children else role

    @cached_property
    def id(self) -> str:
        return self.resource_id.rpartition(":id/")[2]

    @cached_property
    def tappable(self) -> bool:
        """Whether a tap stops here instead of passing to the parent."""
        if self.clickable or self.long_clickable or self.role == "field" or self.role in SETTABLE:
            return True
        # These lists take the tap on behalf of their rows.
        if self.parent and self.parent.class_name.endswith(("ListView", "GridView")):
            return True
        return self.checkable and not any(above.tappable for above in self.ancestors())

    @cached_property
    def owned(self) -> tuple[Element, ...]:
        """This element and the descendants that are no controls of their own."""
        return (
            self,
            *(
                part
                for child in self.children
                if not (child.tappable or child.scrollable or child.role == "list")
                for part in child.owned
            ),
        )

    @property
    def parts(self) -> tuple[Element, ...]:
        """What reads as this element: a control with all that it owns, and anything else alone."""
        return self.owned if self.tappable else (self,)

    @cached_property
    def own_texts(self) -> tuple[str, ...]:
        """What this node says about itself. The value in a field or slider is not part of that."""
        text = self.hint if self.role in ("field", "slider", "progress") else self.text
        return tuple(dict.fromkeys(filter(None, (tidy(text), tidy(self.description)))))

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """What a person reads on this element: for a control, the text of its parts as well."""
        return tuple(dict.fromkeys(text for part in self.parts for text in part.own_texts))

    @property
    def all_texts(self) -> list[str]:
        """Of this element and all below it, other controls included."""
        return [text for part in self.walk() for text in part.own_texts]

    @property
    def label(self) -> str:
        return self.texts[0] if self.texts else ""

    @property
    def entered(self) -> str:
        """The text in a field. An empty field may report its placeholder."""
        return self.text if self.role == "field" and self.text != self.hint else ""

    @property
    def toggle(self) -> Element | None:
        """The switch, checkbox or radio button that a tap here flips."""
        return next((part for part in self.owned if part.checkable), None)

    def ancestors(self) -> Iterator[Element]:
        above = self.parent
        while above:
            yield above
            above = above.parent

    def walk(self) -> Iterator[Element]:
        """This element and all below it, in document order."""
        stack = [self]
        while stack:
            element = stack.pop()
            yield element
            stack.extend(reversed(element.children))
