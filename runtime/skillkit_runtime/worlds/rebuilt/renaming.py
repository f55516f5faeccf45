"""Other names for a launch state's entities, and made-up values."""

import re
from collections.abc import Callable, Mapping
from random import Random

from skillkit import slots
from skillkit.ui.screen import Screen

_ENDINGS = (".com", ".org", ".net", ".pdf", ".txt", ".doc", ".docx", ".jpg", ".png", ".mp3", ".mp4")
_PIECE = re.compile(r"(?P<kept>\.[a-z][a-z0-9]{1,3}$)|(?P<digits>\d+)|[^\W\d_]+")


def made_up(text: str, dice: Callable[[str], Random]) -> str:
    """Other words and digits in the same pattern. A file's extension or a domain's ending stays."""

    def piece(found: re.Match[str]) -> str:
        old, rng = found[0], dice(found[0].casefold())
        if found["kept"] and old in _ENDINGS:
            return old
        if found["digits"]:
            return "".join(rng.choices("123456789", k=len(old)))
        word = "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3))
        return f".{word[:3]}" if found["kept"] else word.title() if old[0].isupper() else word

    return _PIECE.sub(piece, text)


class Renaming:
    """Old and new names change places, so one function serves what is shown and what is typed."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = {new: old for old, new in names.items()} | dict(names)
        longest_first = sorted(self._names, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(slots.whole, longest_first))) if names else None
        self._screens: dict[Screen, Screen] = {}

    def text(self, text: str) -> str:
        if self._pattern is None or not any(name in text for name in self._names):
            return text
        return self._pattern.sub(lambda found: self._names[found[0]], text)

    def screen(self, screen: Screen) -> Screen:
        if self._pattern and screen not in self._screens:
            self._screens[screen] = screen.rewritten(self.text)
        return self._screens.get(screen, screen)
