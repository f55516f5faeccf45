"""Laying a phrasing over an instruction: where could each slot begin and end?"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from skillkit import slots

MAX_READINGS = 200
QUOTES = {'"': '"”“', "“": '”"“', "”": "”", "„": "“”", "«": "»", "»": "«", "「": "」", "『": "』", "《": "》"}
QUOTES |= {"'": "'’", "‘": "’'", "’": "’", "‚": "‘’", "`": "`", "＂": "＂"}
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"

_MARKS = "".join({*QUOTES, *"".join(QUOTES.values())})
_ALIKE = str.maketrans(dict.fromkeys(_MARKS, '"') | dict.fromkeys("‐‑–—", "-") | {"。": "."})
# Korean has spaces, but its particles join the value, so it too is read a syllable at a time.
_TOKEN = re.compile(
    rf"\d+|(?:[^\W\d_{UNSPACED}\uac00-\ud7a3]|[\u0300-\u036f])+|[^\s\u200b\u200e\u200f\ufeff]"
)
_PLEASE = "please|pls|plz|bitte|por favor|per favore|s['’]il (?:te|vous) pla[iî]t|пожалуйста|proszę|lütfen"
_ASKING = rf"(?:{_PLEASE}|kindly|(?P<question>(?:can|could|would) you))\b[\s,:]*"
_OPENING = re.compile(rf"\s*(?:{_ASKING}|(?:请你?|請|麻烦你?|帮我)[\s，]*)*", re.I)
_CLOSING = re.compile(rf"(?:[,，.\s] ?(?:{_PLEASE})|[,，。] ?(?:thanks|thank you|谢谢))[.!?。！]?$", re.I)
_FULL_STOP = re.compile(r"(?<!\.)(?<!\b[^\W\d]\.[^\W\d])[.。]$")  # Not the end of "..." or "p.m."


def fold(text: str) -> str:
    """Text without its letter case, character width and style of quotes."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_ALIKE)


def _core(text: str) -> tuple[str, bool]:
    """Text without "please" and a final full stop, and whether it ended in a "please"."""
    opening = _OPENING.match(text)
    assert opening
    text = text[opening.end() :].rstrip()
    if closing := _CLOSING.search(text):
        text = text[: closing.start()].rstrip()
    elif opening["question"]:
        text = text.removesuffix("?")
    return _FULL_STOP.sub("", text).rstrip(), closing is not None


class Instruction:
    def __init__(self, text: str) -> None:
        self.text, self.ends_politely = _core(text)
        self._tokens = list(_TOKEN.finditer(self.text))
        self.keys = tuple(fold(token[0]) for token in self._tokens)
        self._places = defaultdict(list)
        for place, key in enumerate(self.keys):
            self._places[key].append(place)

    def between(self, start: int, end: int) -> str:
        return self.text[self._tokens[start].start() : self._tokens[end - 1].end()]

    def find(self, keys: tuple[str, ...]) -> list[int]:
        if not keys:
            return list(range(len(self.keys)))
        return [
            place for place in self._places.get(keys[0], []) if self.keys[place : place + len(keys)] == keys
        ]

    def splits_word(self, place: int) -> bool:
        """Whether a cut before this token falls inside something like to-do or a@b.c."""
        if not 0 < place < len(self.keys) or self._tokens[place - 1].end() < self._tokens[place].start():
            return False
        if self.keys[place - 1].isdigit() and self.keys[place].isalpha():
            return False  # A unit, as in 5km.
        return not re.search(f'[,:;"{UNSPACED}\uac00-\ud7a3]', self.keys[place - 1] + self.keys[place])


class Slot(NamedTuple):
    name: str
    before: str
    after: str


Spans = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Phrasing:
    literals: tuple[tuple[str, ...], ...]
    """The tokens before the first slot, between slots, and after the last."""
    slots: tuple[Slot, ...]
    is_question: bool

    def readings(self, instruction: Instruction) -> list[Spans]:
        """Each way to give every slot some tokens. None at all when there are too many to weigh."""
        keys, first, last = instruction.keys, self.literals[0], self.literals[-1]
        if (keys[-1:] == ("!",) and last) or (keys[-1:] == ("?",) and self.is_question):
            keys = keys[:-1]
        if not self.slots:
            return [()] if keys == first else []
        end = len(keys) - len(last)
        if keys[: len(first)] != first or keys[end:] != last:
            return []
        partial: list[tuple[int, Spans]] = [(len(first), ())]
        for number, (slot, literal) in enumerate(zip(self.slots, self.literals[1:], strict=True), 1):
            places = [end] if number == len(self.slots) else instruction.find(literal)
            places = [at for at in places if not (slot.after[:1].isspace() and instruction.splits_word(at))]
            partial = [
                (at + len(literal), (*spans, (start, at)))
                for start, spans in partial
                if not (slot.before[-1:].isspace() and instruction.splits_word(start))
                for at in places
                if start < at <= end
            ]
            if len(partial) > MAX_READINGS:
                return []
        return [spans for _, spans in partial]


@lru_cache(maxsize=4096)
def parse(template: str) -> Phrasing:
    text, _ = _core(template)
    parts = slots.parts(text.rstrip("?!？！"))
    for at in range(1, len(parts), 2):
        # Quotes round a slot belong to the value, which may come with them or without.
        if (closers := QUOTES.get(parts[at - 1][-1:])) and parts[at + 1][:1] in list(closers):
            parts[at - 1], parts[at + 1] = parts[at - 1][:-1], parts[at + 1][1:]
    return Phrasing(
        tuple(tuple(fold(token) for token in _TOKEN.findall(literal)) for literal in parts[::2]),
        tuple(Slot(parts[at], parts[at - 1], parts[at + 1]) for at in range(1, len(parts), 2)),
        is_question=text.endswith(("?", "？")),
    )


def needed_words(template: str) -> str:
    """What a folded instruction must hold to fit the phrasing, the longest and so likely rarest first."""
    words = {key for literal in parse(template).literals for key in literal if key.isalnum()}
    return " ".join(sorted(words, key=lambda word: (-len(word), word)))
