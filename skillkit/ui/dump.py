"""uiautomator XML, as phones and people's tools really save it."""

import re
from collections.abc import Iterable

from lxml import etree

from skillkit import limits
from skillkit.errors import UsageError
from skillkit.storage import decode
from skillkit.ui.element import Bounds, Element

_TEXTS = {
    "text": "text", "resource-id": "resource_id", "class": "class_name", "package": "package",
    "content-desc": "description", "hint": "hint",
}  # fmt: skip
_FLAGS = {
    name: name.replace("-", "_")
    for name in (
        "checkable", "checked", "clickable", "enabled", "focused", "scrollable", "long-clickable",
        "password", "selected",
    )
}  # fmt: skip
_HIERARCHY = re.compile(r"<hierarchy\b(?:[^>]*/>|.*</hierarchy>|(?P<cut>))", re.DOTALL)
_REFERENCES = re.compile(r"(?:&#(?:\d{1,7}|x[0-9a-fA-F]{1,6});)+")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile(r"-?\d+")


def _legal_references(run: re.Match[str]) -> str:
    """Android writes an emoji as two surrogate references, which XML forbids."""
    codes = (int(code[1:], 16) if code[0] == "x" else int(code) for code in run[0][2:-1].split(";&#"))
    text = "".join(map(chr, codes)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "".join(f"&#{ord(character)};" for character in _NOT_XML.sub(".", text))


def _too_deep() -> UsageError:
    return UsageError(f"The screen dump is nested deeper than {limits.DUMP_DEPTH} levels.")


def _elements(parent: etree._Element, room: int) -> list[Element]:
    elements = []
    for node in parent.iterchildren(etree.Element):
        if not room:
            raise _too_deep()
        attributes = dict(node.items())
        children = _elements(node, room - 1)
        if "false" in (attributes.get("visible-to-user"), attributes.get("displayed")) and not children:
            continue
        fields: dict[str, object] = {name: attributes.get(key, "") for key, name in _TEXTS.items()}
        fields |= {name: attributes[key] == "true" for key, name in _FLAGS.items() if key in attributes}
        fields["class_name"] = fields["class_name"] or node.tag
        fields["drawing_order"] = int(attributes.get("drawing-order") or 0)
        bounds = Bounds._make(map(int, _NUMBER.findall(str(attributes.get("bounds") or "0 0 0 0"))))
        elements.append(Element(bounds=bounds, children=children, **fields))  # type: ignore[arg-type]
    return elements


def parse(data: bytes | str) -> tuple[list[Element], int]:
    """The windows of a dump, and its rotation."""
    if len(data) > limits.DUMP_BYTES:
        raise UsageError(f"The screen dump is larger than {limits.DUMP_BYTES:,} bytes.")
    try:
        # Dumps taken through a terminal carry other lines around the XML.
        found = _HIERARCHY.search(data if isinstance(data, str) else decode(data, "replace"))
        if not found or found["cut"] is not None:
            raise ValueError("it has no complete <hierarchy> element")
        if found[0].count("<") - found[0].count("</") - 1 > limits.DUMP_NODES:
            raise UsageError(f"The screen dump has more than {limits.DUMP_NODES:,} nodes.")
        xml = _NOT_XML.sub(".", _REFERENCES.sub(_legal_references, found[0]))
        root = etree.fromstring(xml)
        return _elements(root, limits.DUMP_DEPTH), int(root.get("rotation") or 0)
    except (ValueError, TypeError, etree.XMLSyntaxError) as error:
        if "Excessive depth" in str(error):  # lxml has a limit of its own, a little above ours.
            raise _too_deep() from error
        raise UsageError(f"Not a readable screen dump: {error}.") from error


def _append(parent: etree._Element, elements: Iterable[Element]) -> None:
    for index, element in enumerate(elements):
        attributes = {"index": str(index)}
        attributes |= {key: _NOT_XML.sub(".", getattr(element, name)) for key, name in _TEXTS.items()}
        attributes |= {key: "true" if getattr(element, name) else "false" for key, name in _FLAGS.items()}
        attributes["bounds"] = "[{},{}][{},{}]".format(*element.bounds)
        attributes["drawing-order"] = str(element.drawing_order)
        _append(etree.SubElement(parent, "node", attributes), element.children)


def serialise(windows: Iterable[Element], rotation: int) -> bytes:
    root = etree.Element("hierarchy", rotation=str(rotation))
    _append(root, windows)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True)
