"""Reading a label for what it would do. The words are in words.toml."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

from skillkit.slots import tidy

Meaning = Literal["irreversible", "agreeing", "dismissing", "leaving", "committing", "judging", "asking"]

_NO_SPACES = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_SEPARATORS = re.compile(r"[\s!-&(-/:-@\[-`{-~…¿¡·•“”]+")


def _spaced(text: str) -> str:
    return f" {_SEPARATORS.sub(' ', tidy(text).lower().replace('’', chr(39))).strip()} "


@cache
def _entries(meaning: Meaning) -> frozenset[str]:
    table = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))[meaning]
    return frozenset(tidy(entry) for listed in table.values() for entry in listed.split(","))


def says(text: str, meaning: Meaning) -> bool:
    """Whether the text is, as a whole, such an entry."""
    return _spaced(text).strip() in _entries(meaning)


def mentions(text: str, meaning: Meaning) -> bool:
    """Whether such an entry is among the text's words."""
    spaced = _spaced(text)
    return any(
        (entry if _NO_SPACES.match(entry) else f" {entry[:-1]}" if entry[-1] == "*" else f" {entry} ")
        in spaced
        for entry in _entries(meaning)
    )


def unquoted(instruction: str) -> str:
    """Quoted words are a value, and say nothing about the task."""
    return re.sub(r"""["].*?["]|“.*?”|(?<!\w)'.*?'(?!\w)""", " ", instruction)


def demands_effect(instruction: str) -> bool:
    """Whether it begins with a verb such as send, pay or call."""
    return says(" ".join(instruction.lower().removeprefix("please").split()[:1]), "irreversible")
