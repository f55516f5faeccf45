"""Small screens made by hand. Everything is stacked from the top, 100 pixels a leaf."""

from itertools import count

from skillkit.ui.element import Bounds, Element
from skillkit.ui.screen import Screen

APP = "org.example.app"


def node(kind, *children, id="", **fields):
    return kind, children, {"resource_id": id and f"{APP}:id/{id}", **fields}


def text(words, **fields):
    return node("TextView", text=words, **fields)


def button(words, **fields):
    return node("Button", text=words, clickable=True, **fields)


def field(hint="", **fields):
    return node("EditText", hint=hint, clickable=True, **fields)


def column(*children, **fields):
    return node("LinearLayout", *children, **fields)


def rows(*contents, action=None):
    """A list. Each row is its texts, and perhaps a button."""

    def row(texts):
        parts = [text(words, id=name) for words, name in zip(texts, ("name", "detail", "time"), strict=False)]
        return column(*parts, *([button(action, id="action")] if action else []), id="row", clickable=True)

    return node("RecyclerView", *map(row, contents), id="list", scrollable=True)


def screen(*children):
    tops = count(0, 100)

    def build(kind, parts, fields):
        built = [build(*part) for part in parts]
        top = built[0].bounds.top if built else next(tops)
        bottom = built[-1].bounds.bottom if built else top + 100
        return Element(f"android.widget.{kind}", Bounds(0, top, 1000, bottom), APP, children=built, **fields)

    return Screen(
        [
            Element(
                "android.widget.FrameLayout",
                Bounds(0, 0, 1000, 3000),
                APP,
                children=[build(*child) for child in children],
            )
        ]
    )


def named(shown, label, nth=0):
    """The control, else the text, that reads or has the id `label`."""
    found = [e for e in shown.elements if label in (*e.texts, e.id)]
    return ([e for e in found if e.tappable] or found)[nth]
