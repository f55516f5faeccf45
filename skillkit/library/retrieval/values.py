"""Telling a value from words that a slot has swallowed.

A value is never refused only for differing from the examples. It is refused for holding the marks of a
qualifier, a second job, a negation or a reference."""

import re
from itertools import pairwise

from skillkit.library.retrieval import grammar
from skillkit.library.retrieval.phrasings import QUOTES, UNSPACED, Instruction, Slot
from skillkit.skill.arguments import Schema, items, schema_of
from skillkit.skill.metadata import Metadata
from skillkit.slots import Value, shape

_CLAUSE_MARK = re.compile(r"[,;:!?]\s|[;!?]$|\s[-–—+/]+\s|\s\((?=[a-z])|[，；：。！？、\n]|(?<=\w{4})\.\s")
_FURTHER_SENTENCE = re.compile(r"(?:\w{4}|\b[a-z\d]+)\.+\s+\w|[;；。]\s*\w|[，,]\s*[再并]")
_QUOTE_MARK = re.compile(r"""["“”„«»「」『』]|(?<!\w)['‘]""")
_WORD = re.compile(r"\S*\d ?[ap]\.?m\b\.?|\S+", re.I)
_NUMERIC = re.compile(r"[\W\d]*\d[\W\d]*([apAP][mM])?|0+[:.]00 ?(xx|XX)")
_ADVERB_OR_PARTICIPLE = re.compile(r" ([a-z]{5,}ly\b|[a-z]{2,}(?:ing|ed)(?= ))")
_PROSE_NAMES = {"message", "body", "comment", "caption", "reply"}


class Doubt(Exception):
    """Why the words in a slot may be more than a value."""


def _unquoted(text: str) -> str | None:
    """What lies between the quotes, if `text` is one quotation and no more."""
    closers = QUOTES.get(text[0], "")
    if len(text) < 3 or text[-1] not in closers:
        return None
    inside = text[1:-1]
    marks = re.sub(r"(?<=\w)['’](?=\w)", "", inside)
    # “Say "hi"” is one quotation, but "a" and "b" are two.
    return None if text[0] in marks or text[-1] in marks else inside


def _kind(word: str) -> str:
    if any(character.isdigit() for character in word):
        return "number"
    if re.search(r"\w[./]\w\w|[@#]\w", word):
        return "address"
    if word != word.lower():
        return "capital"
    return "lower" if word != word.upper() else "caseless"


def _kinds(text: str) -> list[str]:
    """Of each word that is neither a symbol nor a link inside a name."""
    words = [word for word in _WORD.findall(text) if any(map(str.isalnum, word))]
    return [_kind(word) for word in words if word not in grammar.NAME_LINKS and word not in grammar.ANDS]


def _is_prose(example: str) -> bool:
    words = example.split()
    lower = [word for word in words if _kind(word) == "lower" and word not in grammar.ARTICLES]
    if shape(example) == example or not example.isascii():
        return len(lower) > 3 or len(re.findall(f"[{UNSPACED}]", example)) > 9
    return (
        len(lower) > 1
        and _kind(words[-1]) != "capital"
        and not grammar.stop_list("english").isdisjoint(lower)
    )


class _Argument:
    """What the examples and the phrasing lead one to expect in a slot."""

    def __init__(self, slot: Slot, schema: Schema, keywords: list[str], instruction: Instruction) -> None:
        given = schema.get("examples")
        nested = [one if isinstance(one, list) else [one] for one in given] if isinstance(given, list) else []
        self.examples = [str(example) for group in nested for example in group if str(example).strip()]
        self.words = {word for example in self.examples for word in example.casefold().split()}
        self.kinds = {kind for example in self.examples for kind in _kinds(example)}
        self.longest = max((len(_WORD.findall(example)) for example in self.examples), default=1)
        self.examples_are_mute = all(shape(example) == example for example in self.examples)
        self.may_be_day = self.examples_are_mute or not self.words.isdisjoint(
            grammar.WEEKDAYS | grammar.TIMES
        )
        self.topics = {word.casefold() for word in keywords} - self.words
        self.slot, self.instruction = slot, instruction
        self.is_prose = (
            slot.before.rstrip().casefold().endswith(grammar.QUOTATIVES)
            or slot.name in _PROSE_NAMES
            or any(map(_is_prose, self.examples))
        )

    def excess(self, text: str) -> str | None:
        """The evidence that unquoted `text` is more than a value."""
        if text.casefold() in map(str.casefold, self.examples):
            return None
        if _QUOTE_MARK.search(text):
            return "a quotation and more"
        words = _WORD.findall(text)
        lowered = [word.casefold() for word in words]
        head = lowered[1] if len(words) > 1 and words[0] in grammar.ARTICLES else text.casefold()
        if head in grammar.REFERENCES:
            return f'the reference "{text}"'
        if word := grammar.clause_start(text):
            return f'a clause with "{word}"'
        if self.is_prose:
            goes_on = _FURTHER_SENTENCE.search(text) or not grammar.ANDS.isdisjoint(lowered[:-2])
            return "what may be a second job" if goes_on else None
        if (mark := _CLAUSE_MARK.search(text)) and not any(mark[0] in example for example in self.examples):
            return f'a clause after "{mark[0].strip()}"'
        word = self._function_word(text, words)
        return f'"{word}"' if word else None

    def _function_word(self, text: str, words: list[str]) -> str | None:
        if found := _ADVERB_OR_PARTICIPLE.search(text):
            return found[1]
        for word in grammar.unspaced_function_words(text):
            if not any(word in example for example in self.examples):
                return word
        if words[-1].casefold() in grammar.WEEKDAYS and (len(words) > 1 or not self.may_be_day):
            return words[-1]
        closed = grammar.function_words(self.instruction.text)
        for at, word in enumerate(words):
            if word.casefold().replace("’", "'") in closed and not self._belongs(words, at):
                return word
        return None

    def _belongs(self, words: list[str], at: int) -> bool:
        """Whether a function word is part of the name: The Hague, Bank of Ireland, Pros and Cons."""
        word = words[at].casefold()
        if word in grammar.TIMES:
            return len(words) == 1 and not self.words.isdisjoint(grammar.TIMES)
        if len(words) == 1:
            return word in ("on", "off", "no") or _kind(words[at]) != "lower"
        if at == 0 and word in self.words:
            return True
        inside = 0 < at < len(words) - 1 and _kind(words[0]) == "capital" and _kind(words[-1]) != "lower"
        if word in grammar.ANDS:
            return inside and _kind(words[-1]) == "capital" and self._may_be_one_name(words)
        capitals_tell = any(map(str.islower, self.instruction.text.split())) or at == 0
        return (inside and word in grammar.NAME_LINKS) or (
            words[at] == words[at].capitalize() and capitals_tell
        )

    def _may_be_one_name(self, words: list[str]) -> bool:
        """Only the screen can tell Trinidad and Tobago from two people, so such a value is never usual."""
        return len(words) <= self.longest + 1 or (self.examples_are_mute and bool(self.slot.after.strip()))

    def odd_form(self, text: str) -> str | None:
        if self.is_prose or text.casefold() in map(str.casefold, self.examples):
            return None
        kinds = _kinds(text)
        if self.examples and all(map(_NUMERIC.fullmatch, self.examples)) and set(kinds) != {"number"}:
            return "words where its examples are numbers"
        if len(kinds) < 2:
            return None
        if self.kinds and self.kinds <= {"number", "address"} and kinds[-1] not in ("number", "address"):
            return "words where its examples are codes"
        if (last := text.split()[-1]).endswith("s") and last[:-1] in self.topics:
            return "a whole class of things"
        if self.kinds == {"capital"} and kinds[-1] == "lower" and re.search(r"['’]s |[^su]s$", text):
            return "a description where its examples are names"
        natural = {("capital", "number"), ("lower", "number"), ("capital", "address")}
        natural |= {pair for example in self.examples for pair in pairwise(_kinds(example))}
        if self.kinds == {"lower"}:
            natural.add(("capital", "lower"))
        if kinds[0] == "number":
            natural.add(("number", "capital"))
        if any(one != other and (one, other) not in natural for one, other in pairwise(kinds)):
            return "words of another case or script"
        return None

    def is_usual(self, text: str) -> bool:
        if text.casefold() in map(str.casefold, self.examples):
            return True
        if self.instruction.ends_politely and self.is_prose and not self.slot.after:
            return False  # The "please" may have been part of the message.
        if unspaced := len(re.findall(f"[{UNSPACED}]", text)):
            fits = unspaced <= max(map(len, self.examples), default=2) + 2
            return fits and not grammar.unspaced_function_words(text)
        words = _WORD.findall(text.casefold())
        if len(words) == 1:
            return True
        if _CLAUSE_MARK.search(text) or not grammar.function_words(self.instruction.text).isdisjoint(words):
            return False
        is_name = set(_kinds(text)) == self.kinds == {"capital"}
        return set(_kinds(text)) <= self.kinds and len(words) <= self.longest + is_name


def read(
    text: str, slot: Slot, metadata: Metadata, instruction: Instruction, *, lenient: bool
) -> tuple[Value, bool]:
    """The value in a slot's text, and whether it is quoted or like the examples. Raises Doubt."""
    schema = schema_of(metadata, slot.name)
    if schema.get("type") != "array" and (quoted := _unquoted(text)) is not None:
        return quoted, True
    text = re.sub(r"[^\S\n]+", " ", text) if not _QUOTE_MARK.search(text) else text
    bare = [text]
    if schema.get("type") == "array":
        if text.casefold() in ("nothing", "none"):
            return [], True
        if not items(text):
            raise Doubt(f"{slot.name} has no items")
        bare = [item for item in items(text) if not re.search(f"[\"“']{re.escape(item)}[\"”']", text)]
        if isinstance(member := schema.get("items"), dict):
            schema = {**schema, **member}
    if "enum" in schema or schema.get("type") in ("integer", "number", "boolean"):
        return text, True  # The schema admits nothing more than a value.
    argument = _Argument(slot, schema, metadata.keywords, instruction)
    for item in bare:
        if excess := argument.excess(item):
            raise Doubt(f"{slot.name} would swallow {excess}")
    odd = next(filter(None, map(argument.odd_form, bare)), None)
    if odd and not lenient:
        raise Doubt(f"{slot.name} would swallow {odd}")
    return text, not odd and all(map(argument.is_usual, bare))
