"""The one filter between what a run saw and what git keeps."""

import re
from collections.abc import Iterable, Sequence

from skillkit import slots
from skillkit.skill.sensitive import find_sensitive
from skillkit.slots import ANYTHING, Value, Values
from skillkit.ui.ownership import WORD, Tap, ordinary, plain, sort_texts
from skillkit.ui.screen import Screen

OMITTED = "…"
_RUN = 3
_CAPTION_WORDS = 5
_SLOT = re.compile(r"(\{(?:\w+|\*)\})")


def _words(text: str) -> list[str]:
    return [word.casefold() for word in WORD.findall(text)]


def _runs(texts: Iterable[str]) -> set[tuple[str, ...]]:
    """Every run of up to three words in the texts."""
    return {
        tuple(words[start : start + length])
        for words in map(_words, texts)
        for start in range(len(words))
        for length in range(1, _RUN + 1)
    }


def _with_items(values: Values) -> dict[str, Value]:
    """Each list as its text and, under a numbered name, its items."""
    items = {f"{n}#{i}": item for n, v in values.items() if isinstance(v, list) for i, item in enumerate(v)}
    return {**values, **items}


class Privacy:
    def __init__(
        self,
        instruction: str,
        values: Values,
        screens: Sequence[Screen],
        *,
        taps: Sequence[Tap] = (),
        produced: Iterable[str] = (),
        approved: Iterable[str] = (),
    ) -> None:
        """`produced` is what the run typed or answered, and `approved` what is known to be public."""
        self.values = values
        self.labels, content, self._in_rows = sort_texts(screens, taps)
        self.labels -= {text for text in self.labels if any(find_sensitive(text))}
        self.labels |= set(approved)
        self._label_words = {word for text in self.labels for word in _words(text)}
        self._instruction = _SLOT.sub(" ", self._with_slots(instruction))
        self._public = _runs([*self.labels, self._instruction])
        # What the run worded itself is no secret of the screen's, apart from its names and numbers.
        produced = set(produced)
        content -= produced
        self._shown = _runs(text for text in content if not any(slots.occurs(own, text) for own in produced))
        content |= {word for text in produced for word in WORD.findall(text) if not ordinary(word)}
        content |= set(map(slots.as_text, values.values()))
        self._content = _runs(content)
        self._whole = {tuple(_words(text)) for text in content}

    def wording(self, text: str, values: Values | None = None) -> str | None:
        """A text from the screen as a template that git may keep, or None. Private words become {*}."""
        values = slots.single(self.values if values is None else values)
        template = slots.slotted(text, values)
        if not slots.names(template):
            template = slots.slotted(text, values, any_case=True)
        if not slots.names(template):
            asked_for = slots.occurs(text, self._instruction) and self.scrub(text) == text
            return template if text in self.labels or asked_for else None
        pieces = slots.parts(template)
        kept = [
            self._beside_slot(piece, text, n, len(pieces)) if n % 2 == 0 else f"{{{piece}}}"
            for n, piece in enumerate(pieces)
        ]
        # With nothing between a value and other letters, the value may be only a part of a name: 王伟明.
        return None if f"}}{ANYTHING}" in "".join(kept) or f"{ANYTHING}{{" in "".join(kept) else "".join(kept)

    def _beside_slot(self, piece: str, text: str, position: int, count: int) -> str:
        """Keep `_CV.pdf` and `To: `. Of a surname after a first name, keep the space."""
        notice = piece.islower() and len(piece.split()) <= _RUN and text not in self._in_rows
        caption = position == 0 and len(piece.split()) <= _CAPTION_WORDS
        everyday = (notice or caption or " " not in piece) and plain(piece) and not re.search(r"\d", piece)
        words = list(WORD.finditer(piece))
        if not words or everyday or text in self.labels:
            return slots.escape(piece)
        before, after = (
            piece[: words[0].start()] * (position > 0),
            piece[words[-1].end() :] * (position < count - 1),
        )
        return slots.escape(before[:1]) + ANYTHING + slots.escape(after[-1:])

    def quotes_screen(self, text: str) -> bool:
        """Whether typed text holds a name or address from the screen, or looks personal."""
        rare = (word for word in _words(text) if not ordinary(word))
        return any(find_sensitive(text)) or any(
            (word,) in self._shown and (word,) not in self._public for word in rare
        )

    def scrub(self, text: str, known: str = "") -> str:
        """Prose with slots for the values and without content from the screen. Lines in `known` are in git already."""
        kept = set(known.splitlines())
        return "\n".join(line if line in kept else self._scrub_line(line) for line in text.split("\n"))

    def _with_slots(self, text: str) -> str:
        # A value such as 1 or on would turn list numbers and everyday words into slots.
        values = {
            name: value
            for name, value in _with_items(self.values).items()
            if len(shown := slots.as_text(value)) > 2 or not plain(shown)
        }
        pieces = _SLOT.split(text)
        pieces[::2] = [
            slots.slotted(piece, values, any_case=True).replace("{{", "{").replace("}}", "}")
            for piece in pieces[::2]
        ]
        return re.sub(r"\{(\w+)#\d+\}", r"{\1}", "".join(pieces))

    def _scrub_line(self, line: str) -> str:
        pieces = _SLOT.split(self._with_slots(line))
        pieces[::2] = map(self._without_content, pieces[::2])
        return re.sub(rf"{OMITTED}(?:[^\w{{}}\"'“”]*{OMITTED})+", OMITTED, "".join(pieces))

    def _without_content(self, text: str) -> str:
        found = list(WORD.finditer(text))
        spans = [(finding.start, finding.end) for finding in find_sensitive(text)]
        for start in range(len(found)):
            opens_sentence = not re.search(r"[\w,]\s*[\"'“(]?$", text[: found[start].start()])
            for length in range(1, _RUN + 1):
                run = found[start : start + length]
                if len(run) == length and self._private([word[0] for word in run], opens_sentence):
                    spans.append((run[0].start(), run[-1].end()))
        hidden = {position for start, end in spans for position in range(start, end)}
        return "".join(
            OMITTED if position in hidden else character for position, character in enumerate(text)
        )

    def _private(self, words: Sequence[str], opens_sentence: bool) -> bool:
        run = tuple(word.casefold() for word in words)
        if run not in self._content:
            return False
        if len(run) > 1:
            return run not in self._public and (
                len(run) == _RUN or run in self._whole or not run[0].isascii()
            )
        word = words[0]
        capitalised = word[0].isupper() and not opens_sentence
        if run in self._public:
            return capitalised and not ordinary(word) and run[0] not in self._label_words
        return len(word) > 2 and (capitalised or not ordinary(word))
