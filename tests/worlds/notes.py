"""Hand-made screens of a small notes app, and recordings of them."""

import json

from skillkit.ui.action import Action
from skillkit.ui.element import Bounds, Element
from skillkit.ui.screen import Screen
from skillkit_runtime.traces.trace import Episode, Step, Trace

APP = "org.example.notes"


def part(kind, name, text="", **more):
    return lambda top: Element(
        f"android.widget.{kind}", Bounds(0, top, 400, top + 50), APP, f"{APP}:id/{name}", text, **more
    )


def text(name, words):
    return part("TextView", name, words)


def button(label):
    return part("Button", label.lower(), label, clickable=True)


def field(name, value=""):
    return part("EditText", name, value, hint=name.title())


def switch(label, on):
    return part("Switch", label.lower(), label, clickable=True, checkable=True, checked=on)


def rows(*names):
    def listing(top):
        children = [
            part("TextView", "note", name, clickable=True)(top + 50 * n) for n, name in enumerate(names)
        ]
        return Element(
            "android.widget.ListView", Bounds(0, top, 400, 800), APP, f"{APP}:id/notes", children=children
        )

    return listing


def screen(*parts):
    children = [make(50 * number) for number, make in enumerate(parts)]
    return Screen([Element("android.widget.FrameLayout", Bounds(0, 0, 400, 800), APP, children=children)])


def on(shown, label, typed=None):
    x, y = next(
        element for element in shown.elements if element.tappable and label in element.texts
    ).bounds.centre
    return Action(type="tap", x=x, y=y) if typed is None else Action(type="type", x=x, y=y, text=typed)


def trace(*path, instruction="", name=None):
    """Screens, with between them the label that was tapped, or a field's label and its text."""
    steps = [
        Step(screen=before, action=on(before, *([did] if isinstance(did, str) else did)), after=after)
        for before, did, after in zip(path[::2], path[1::2], path[2::2], strict=False)
    ]
    return Trace(
        instruction=instruction,
        episodes=[Episode(steps=steps, end=path[-1])],
        **({"id": name} if name else {}),
    )


def record(source, folder):
    """Save it as a plain recording."""
    folder.mkdir(parents=True)
    steps = [{"action": step.action.model_dump()} for step in source.steps] + [{}]
    for number, shown in enumerate([*(step.screen for step in source.steps), source.episodes[0].end]):
        steps[number]["screen"] = f"{number}.xml"
        (folder / f"{number}.xml").write_bytes(shown.to_xml())
    (folder / "recording.json").write_text(json.dumps({"instruction": source.instruction, "steps": steps}))
    return folder


def home(*names):
    return screen(text("title", "Notes"), button("New"), rows(*names))


def editor(value=""):
    return screen(text("title", "New note"), field("name", value), button("Save"))


def note(name, code):
    return screen(text("heading", name), text("code", code), button("Delete"))


def question(name):
    return screen(text("parentPanel", f"Delete {name}?"), button("Yes"), button("No"))


NAMES = ("Zurich", "Oslo", "Lima")


def adding(name="Quito"):
    path = home(*NAMES), "New", editor(), ("Name", name), editor(name), "Save", home(name, *NAMES)
    return trace(*path, instruction=f"Add the note {name}", name="adding")


def deleting():
    path = (
        home(*NAMES),
        "Oslo",
        note("Oslo", "PIN 4711"),
        "Delete",
        question("Oslo"),
        "Yes",
        home("Zurich", "Lima"),
    )
    return trace(*path, instruction="Delete the note Oslo", name="deleting")
