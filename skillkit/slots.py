"""Templates such as `Email {name}`: the form in which a skill holds a value without holding it."""

import re
import unicodedata
from collections.abc import Mapping

from skillkit.errors import UsageError

Value = str | int | float | bool | list[str]
Values = Mapping[str, Value]

ANYTHING = "{*}"
_TOKEN = re.compile(r"\{\{|\}\}|\{(\w+|\*)\}")
# Of the scripts that put spaces between words. Small ranges keep each value's pattern quick to compile.
_LETTER = "[0-9A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u060b\u0620-\u0963\u0966-\u0dff\u1e00-\u1fff]"
# A hyphen, apostrophe, dot or colon inside a word or number does not end it: Ann-Marie, 7:30, a.b@c.
_WORD_EDGE = rf"(?!(?<={_LETTER})[-'’.:@]?{_LETTER}|(?<={_LETTER}[-'’.:@]){_LETTER})"
_LOST_IN_DUMPS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\U00010000-\U0010ffff]")
_APART_BEFORE, _APART_AFTER = r"(?<!\S)", r"(?!\S)"
_POSSESSIVE_OR_EXTENSION = r"(?=['’]s\b|\.[a-z][a-z0-9]{1,3}$)"


def tidy(text: str) -> str:
    """Text as a reader sees it: composed, with single spaces and no direction marks."""
    if not text.isascii():
        text = re.sub("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]", "", text)
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split())


def as_dumped(text: str) -> str:
    """A phone's dump holds a dot for a control character, and two for an emoji."""
    if text.isascii() and text.isprintable():
        return text
    return _LOST_IN_DUMPS.sub(lambda found: ".." if found[0] > "\uffff" else ".", text)


def as_text(value: Value) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return ", ".join(value) if isinstance(value, list) else str(value)


def texts_of(value: Value) -> list[str]:
    """A list's items, or the one value."""
    return value if isinstance(value, list) else [as_text(value)]


def single(values: Values) -> dict[str, Value]:
    """Without the lists, which a screen shows only item by item."""
    return {name: value for name, value in values.items() if not isinstance(value, list)}


def escape(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def names(template: str) -> list[str]:
    return [name for name in _TOKEN.findall(template) if name not in ("", "*")]


def parts(template: str) -> list[str]:
    """Literal text at the even positions, and the slot names between them at the odd ones."""
    result, end = [""], 0
    for token in _TOKEN.finditer(template):
        result[-1] += template[end : token.start()]
        end = token.end()
        if token[1]:
            result += [token[1], ""]
        else:
            result[-1] += token[0][0]
    result[-1] += template[end:]
    return result


def malformed(template: str) -> str | None:
    """Something in braces that is no slot, such as {first name}."""
    found = re.search(r"\{[^{}]*\}?", _TOKEN.sub("", template))
    return found[0] if found else None


def is_slot(template: str) -> bool:
    """Whether the template is one slot and nothing else."""
    return parts(template)[::2] == ["", ""]


def _text_of(name: str, values: Values) -> str:
    if name not in values:
        raise UsageError(f"No value for {{{name}}}. Give one with --arg {name}=VALUE.")
    return as_text(values[name])


def fill(template: str, values: Values) -> str:
    if "{" not in template and "}" not in template:
        return template
    return "".join(_text_of(part, values) if i % 2 else part for i, part in enumerate(parts(template)))


def whole(text: str) -> str:
    """A regular expression for `text` where it is not part of a longer word: Ann, but not in Anna."""
    return rf"{_WORD_EDGE}{re.escape(text)}(?:{_WORD_EDGE}|{_POSSESSIVE_OR_EXTENSION})"


def occurs(value: str, text: str) -> bool:
    """Whether `text` holds `value` as whole words, in any letter case."""
    return bool(value.strip()) and fits("{*}{value}{*}", text, {"value": value}, any_case=True)


def fits(template: str, text: str, values: Values, *, any_case: bool = False) -> bool:
    """Whether `text` is exactly the filled template. `{*}` is any further words or none.

    So `{name} {*}` fits Kevin and Kevin Lee, but not Kevin's mum."""
    filled = [fill(piece, values) for piece in template.split(ANYTHING)]
    pieces, text = [as_dumped(tidy(piece)) for piece in filled], as_dumped(tidy(text))
    if any_case:
        pieces, text = [piece.casefold() for piece in pieces], text.casefold()
    if len(pieces) == 1 or not all(piece in text for piece in pieces):
        return [text] == pieces
    pattern = ".*".join(
        _APART_BEFORE * raw[:1].isspace() + whole(piece) + _APART_AFTER * raw[-1:].isspace() if piece else ""
        for raw, piece in zip(filled, pieces, strict=True)
    )
    return re.fullmatch(pattern, text) is not None


def extract(template: str, name: str, text: str, values: Values) -> str | None:
    """What `text` has in the place of the template's slot `name`."""
    before, _, after = (
        re.escape(tidy(fill(piece, values)))
        for piece in template.replace(f"{{{name}}}", "\0").partition("\0")
    )
    found = re.fullmatch(f"{before} ?(.+?) ?{after}", tidy(text))
    return found[1] if found else None


def slotted(text: str, values: Values, *, any_case: bool = False) -> str:
    """The template that gives `text` back: each value in it, longest first, becomes its slot."""
    slots = {as_text(value): name for name, value in reversed(list(values.items()))}
    slots = {value: name for value, name in slots.items() if value.strip() and value.lower() in text.lower()}
    if not slots:
        return escape(text)
    ordered = sorted(slots, key=len, reverse=True)
    pattern = "|".join(f"({whole(value)})" for value in ordered) + "|[{}]"
    return re.sub(
        pattern,
        lambda found: f"{{{slots[ordered[found.lastindex - 1]]}}}" if found.lastindex else found[0] * 2,
        text,
        flags=re.IGNORECASE if any_case else 0,
    )


def shape(value: str) -> str:
    """A stand-in that keeps a value's form and none of its content: `Kevin 7:30` gives `Xxxxx 0:00`."""
    stand_ins = {
        "Lu": "X",
        "Lt": "X",
        "Ll": "x",
        "Lm": "x",
        "Lo": "某",
        "Nd": "0",
        "So": "*",
        "Mn": "",
        "Mc": "",
    }
    return "".join(stand_ins.get(unicodedata.category(character), character) for character in value)
