"""Telling a value from words that a slot has swallowed.

A value is never refused only for differing from the examples. It is refused for holding the marks of a
qualifier, a second job, a negation or a reference, unless the examples hold them too."""

import re
import unicodedata
from itertools import pairwise

from skillkit.library.retrieval import grammar
from skillkit.library.retrieval.phrasings import QUOTES, UNSPACED, Instruction, Slot
from skillkit.skill.arguments import Schema, items
from skillkit.slots import Value, shape

_CLAUSE_MARK = re.compile(r"[,;:!?]\s|[;!?]$|\s[-–—+/]+\s|\s\(|[，；：。！？、（\n]|(?<=\w{4})\.\s")
_QUOTE_MARK = re.compile(r"""["“”„«»「」『』]|(?<!\w)['‘]""")
_WORD = re.compile(r"\S*\d ?[ap]\.?m\b\.?|\S+", re.I)
_NUMERIC = re.compile(r"[\W\d]*\d[\W\d]*([apx]m|xx)?", re.I)


class Doubt(Exception):
    """Why the words in a slot may be more than a value."""


def _unquoted(text: str) -> str | None:
    """What lies between the quotes, if `text` is one quotation and no more."""
    closers = QUOTES.get(text[0], "")
    if len(text) < 3 or text[-1] not in closers:
        return None
    without_apostrophes = re.sub(r"(?<=\w)['’](?=\w)", "", text[1:-1])
    return None if any(mark in without_apostrophes for mark in closers) else text[1:-1]


def _kind(word: str) -> str:
    """`number`, `capital`, `lower`, `code`, or `caseless` for a script without capitals."""
    if any(character.isdigit() for character in word):
        return "number"
    if re.search(r"\w[._/]\w|[@#]\w", word):
        return "code"
    return "capital" if word != word.lower() else "lower" if word != word.upper() else "caseless"


def _changes(text: str) -> set[tuple[str, str]]:
    kinds = [_kind(word) for word in _WORD.findall(text) if word not in grammar.NAME_LINKS]
    return {(one, other) for one, other in pairwise(kinds) if one != other}


def _is_prose(example: str) -> bool:
    words = example.split()
    lower = [word for word in words if _kind(word) == "lower" and word not in grammar.NAME_LINKS]
    if len(re.findall(f"[{UNSPACED}]", example)) > 6:
        return True
    return len(lower) > 2 or (len(words) > 1 and not grammar.english().isdisjoint(lower))


def _form(text: str) -> str:
    """A shape without its lengths: `Kevin 7:30` gives `Xx 0:0`."""
    return re.sub(r"(.)\1+", r"\1", shape(unicodedata.normalize("NFC", text)))


class _Judge:
    def __init__(self, slot: Slot, schema: Schema, instruction: Instruction) -> None:
        given = schema.get("examples")
        nested = [one if isinstance(one, list) else [one] for one in given] if isinstance(given, list) else []
        self.examples = [str(example) for group in nested for example in group if example != ""]
        self.slot, self.sentence = slot, instruction.text

    def doubt(self, evidence: str) -> Doubt:
        return Doubt(f"{self.slot.name} would swallow {evidence}")

    def check(self, text: str) -> None:
        if _QUOTE_MARK.search(text):
            raise self.doubt("a quotation and more")
        if text in self.examples:
            return
        if text.casefold() in grammar.REFERENCES:
            raise self.doubt(f'the reference "{text}"')
        if self.slot.before.rstrip().endswith((":", "：")) or any(map(_is_prose, self.examples)):
            self._check_prose(text)
        else:
            self._check_grammar(text)
            self._check_form(text)

    def _check_prose(self, text: str) -> None:
        if word := grammar.first_of(grammar.CLAUSE_STARTS, text):
            raise self.doubt(f'a clause with "{word}"')

    def _check_grammar(self, text: str) -> None:
        known = " ".join(self.examples)
        if (mark := _CLAUSE_MARK.search(text)) and mark[0] not in known:
            raise self.doubt(f'a clause after "{mark[0].strip()}"')
        if word := grammar.first_of(grammar.CLAUSE_STARTS, text) or grammar.unspaced_grammar(text):
            raise self.doubt(f'"{word}"')
        words, closed = _WORD.findall(text), grammar.function_words(self.sentence)
        capitals_tell = any(word.islower() for word in self.sentence.split()) or self.sentence.split()[0].islower()
        for at, word in enumerate(words):
            if word.casefold().replace("’", "'") not in closed or self._links_a_name(words, at):
                continue
            if not (word[0].isupper() and (capitals_tell or len(words) == 1)):
                raise self.doubt(f'"{word}"')

    def _links_a_name(self, words: list[str], at: int) -> bool:
        inside = 0 < at < len(words) - 1 and _kind(words[0]) == _kind(words[-1]) == "capital"
        return inside and words[at] in grammar.NAME_LINKS

    def _check_form(self, text: str) -> None:
        if self.examples and all(map(_NUMERIC.fullmatch, self.examples)):
            if any(_kind(word) != "number" for word in _WORD.findall(text)):
                raise self.doubt("words where its examples are numbers")
        usual = {("capital", "number"), ("lower", "number")}.union(*map(_changes, self.examples))
        if _changes(text) - usual:
            raise self.doubt("words of another kind")

    def is_usual(self, text: str) -> bool:
        if len(_WORD.findall(text)) == 1 and text.isascii():
            return True
        return _form(text) in map(_form, self.examples)


def read(text: str, slot: Slot, schema: Schema, instruction: Instruction) -> tuple[Value, bool]:
    """The value in a slot's text, and whether it is quoted or like the examples. Raises Doubt."""
    judge = _Judge(slot, schema, instruction)
    if schema.get("type") == "array":
        members = items(text)
        bare = [member for member in members if not re.search(f"[\"“']{re.escape(member)}[\"”']", text)]
        for member in bare:
            judge.check(member)
        return text, all(map(judge.is_usual, bare))
    if (quoted := _unquoted(text)) is not None:
        return quoted, True
    if "enum" in schema or schema.get("type") in ("integer", "number", "boolean"):
        return text, True
    judge.check(text)
    return text, judge.is_usual(text)
