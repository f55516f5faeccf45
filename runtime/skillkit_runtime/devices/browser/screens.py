"""From what the browser reports to a Screen."""

import json
from typing import Any

from skillkit.ui.element import Bounds, Element
from skillkit.ui.origin import origin
from skillkit.ui.screen import Screen

ACCEPT, DISMISS = "dialog-accept", "dialog-dismiss"
_ROW = 40


def page_screen(report: str) -> Screen:
    tree = json.loads(report)
    package = origin(tree.pop("url"))

    def element(node: dict[str, Any]) -> Element:
        for name in ("text", "description", "hint", "resource_id"):
            # JavaScript strings may hold half an emoji, which no file or request can.
            node[name] = node.get(name, "").encode(errors="replace").decode()
        node["class_name"] = f"android.widget.{node['class_name']}"
        node["bounds"] = Bounds(*node["bounds"])
        node["children"] = [element(child) for child in node["children"]]
        return Element(package=package, **node)

    return Screen([element(tree)])


def dialog_screen(url: str, size: tuple[int, int], kind: str, message: str, entered: str) -> Screen:
    """An alert, confirm or prompt, drawn as a phone would, so that it is answered by a tap."""
    rows = [("TextView", "dialog-message", message or "Leave this page? Changes may not be saved.")]
    rows += [("EditText", "dialog-answer", entered)] if kind == "prompt" else []
    rows += [("Button", DISMISS, "Cancel")] if kind != "alert" else []
    rows += [("Button", ACCEPT, "OK")]
    children = [
        Element(
            f"android.widget.{widget}",
            Bounds(0, _ROW * index, size[0], _ROW * (index + 1)),
            origin(url),
            name,
            text,
            clickable=widget == "Button",
        )
        for index, (widget, name, text) in enumerate(rows)
    ]
    return Screen([Element("android.app.Dialog", Bounds(0, 0, *size), origin(url), children=children)])
