"""Reading a label for what it would do. The words are in words.toml."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

from skillkit.slots import tidy

Meaning = Literal[
    "irreversible", "nouns", "pages", "innocent", "doubtful", "paying", "posting", "navigating", "parts",
    "agreeing", "dismissing", "leaving", "committing", "judging", "asking",
]  # fmt: skip

_NO_SPACES = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_SEPARATORS = re.compile(r"[\s!-&(-/:-@\[-`{-~…¿¡·•“”]+")


def _spaced(text: str) -> str:
    return f" {_SEPARATORS.sub(' ', tidy(text).lower().replace('’', chr(39))).strip()} "


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


@cache
def _entries(meaning: Meaning) -> frozenset[str]:
    return frozenset(tidy(entry) for listed in _tables()[meaning].values() for entry in listed.split(","))


def _needle(entry: str) -> str:
    """What a spaced text holds if it mentions the entry."""
    return entry if _NO_SPACES.match(entry) else f" {entry[:-1]}" if entry[-1] == "*" else f" {entry} "


@cache
def _needles(meaning: Meaning) -> tuple[str, ...]:
    return tuple(map(_needle, _entries(meaning)))


@cache
def _innocent_needles() -> list[str]:
    places = (
        f"{noun}{gap}{page}"
        for noun in _entries("nouns")
        for page in _entries("pages")
        for gap in (("", " ") if _NO_SPACES.match(noun) else (" ",))
    )
    return sorted(map(_needle, (*_entries("innocent"), *places)))


def says(text: str, meaning: Meaning) -> bool:
    """Whether the text is, as a whole, such an entry."""
    return _spaced(text).strip() in _entries(meaning)


def mentions(text: str, meaning: Meaning) -> bool:
    """Whether such an entry is among the text's words."""
    return any(map(_spaced(text).__contains__, _needles(meaning)))


def warns(label: str, meaning: Literal["irreversible", "doubtful"] = "irreversible") -> bool:
    """Like `mentions`, but an entry that lies wholly inside an innocent phrase does not count."""
    spaced = _spaced(label)
    for needle in filter(spaced.__contains__, _needles(meaning)):
        rest = spaced
        for phrase in filter(spaced.__contains__, _innocent_needles()):
            rest = rest.replace(phrase, " _ ") if needle in phrase else rest
        if needle in rest:
            return True
    return False


def unquoted(instruction: str) -> str:
    """Quoted words are a value, and say nothing about the task."""
    return re.sub(r"""["].*?["]|“.*?”|(?<!\w)'.*?'(?!\w)""", " ", instruction)


def demands_effect(instruction: str) -> bool:
    """Whether it begins with a verb such as send, pay or call."""
    return says(" ".join(instruction.lower().removeprefix("please").split()[:1]), "irreversible")
