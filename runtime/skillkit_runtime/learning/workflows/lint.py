"""May an entry leave the app and the task that it was learned on?"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from skillkit import slots
from skillkit.library.retrieval import terms
from skillkit.skill.privacy import Privacy
from skillkit.skill.workflow import Entry, bound_by_form
from skillkit.ui.ownership import WORD, ordinary, plain
from skillkit_runtime.agent.flows.context import privacy_of
from skillkit_runtime.learning.workflows.evidence import apps_in
from skillkit_runtime.traces.trace import Trace

_LONGEST_LABEL = 60
_ANY = "the given value"
_QUOTED = re.compile(r"""["“](.+?)["”]|(?<!\w)'(.+?)'(?!\w)""")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_OPENING = re.compile(r"(?:^|[.!?;:] )[\W\d]*$")
_PRESSING = re.compile(r"(?i)\b(?:tap|click|press|hit|select|choos)(?:e|e?s|p?ed|p?ing)?(?: on)? $")
_CLAUSE_END = re.compile(r"(?i)$|[^\w ]| (?:to|and|or|then|when|once|again|after|before|until|if|at|in|on)\b")
_NAMING = re.compile(r"(?i)\b(?:label+ed|named|called|titled|marked|says|saying) $")
_WIDGET = re.compile(r"(?i) (?:button|tab|icon|link|menu item|chip)s?\b")
_LAUNCHING = re.compile(r"(?i)\b(?:launch|open|start)(?:e?s|ed|ing)? $")
_APP = re.compile(r"(?i) app(?:lication)?\b")
_OBJECT = re.compile(r" (?:the|an?|it|them|each|every|all)\b")
# Words for parts of any interface, which the dictionary lacks.
_INTERFACE_WORDS = frozenset(
    {"autocomplete", "checkbox", "checkboxes", "datepicker", "dropdown", "login", "popup", "textarea"}
    | {"textbox", "textfield", "url", "username", "android", "org", "com", "www", "http", "https"}
)


def _everyday(word: str) -> bool:
    return ordinary(word) or word.lower() in _INTERFACE_WORDS


def _mentions(name: str, line: str) -> Iterator[tuple[str, str, str]]:
    """What stands before each mention, the mention as it is written, and what follows."""
    if name.casefold() in line.casefold():
        for found in re.finditer(slots.whole(name), line, re.IGNORECASE):
            yield line[: found.start()], found[0], line[found.end() :]


def _as_a_name(before: str, written: str) -> bool:
    """Capitals where prose has none."""
    if _OPENING.search(before):
        return written[1:] != written[1:].lower() and not re.fullmatch("[A-Z]{2,3}", written)
    return written[0].isupper() and written not in ("I", "A")


def _names_control(label: str, line: str) -> bool:
    """`Send the message` is advice. `Tap send`, `the send button` and `then Send` are one app's control."""
    foreign = not all(word.isdecimal() or _everyday(word) for word in WORD.findall(label))
    return any(
        foreign
        or _as_a_name(before, written)
        or _NAMING.search(before)
        or _WIDGET.match(after)
        or (_PRESSING.search(before) and _CLAUSE_END.match(after))
        or (" " in label and line.rstrip(".") == label)
        for before, written, after in _mentions(label, line)
    )


def _names_app(name: str, line: str, *, used: bool) -> bool:
    """Many apps are named by an everyday word, which stays usable as one: `list the files`."""
    return any(
        not all(map(_everyday, WORD.findall(name)))
        or _as_a_name(before, written)
        or _APP.match(after)
        or (_LAUNCHING.search(before) and _CLAUSE_END.match(after))
        or (used and written[0].isupper() and not _OBJECT.match(after))
        for before, written, after in _mentions(name, line)
    )


def _values(trace: Trace) -> Iterator[str]:
    """What belongs to this instance of the task, whether or not the run knew it as an argument."""
    for value in trace.args.values():
        yield from slots.texts_of(value)
    yield from (found[1] or found[2] for found in _QUOTED.finditer(trace.instruction))
    for word in WORD.finditer(trace.instruction):
        named = _as_a_name(trace.instruction[: word.start()], word[0])
        if len(word[0]) > 1 and (named or not _everyday(word[0])):
            yield word[0]
    for step in trace.steps:
        text = step.action.text or ""
        own_word = step.by == "model" and ordinary(text) and not slots.occurs(text, trace.instruction)
        if not (step.secret or own_word):
            yield text
    answers = (episode.answer or "" for episode in trace.episodes)
    yield from _NUMBER.findall(" ".join([trace.instruction, *answers]))


def _labels(trace: Trace, privacy: Privacy) -> set[str]:
    """The app's own words, and those on its controls, whoever's they are."""
    screens = (screen for episode in trace.episodes for screen in episode.screens)
    on_controls = (
        text for screen in screens for part in screen.elements if part.tappable for text in part.texts
    )
    texts = (slots.tidy(text).strip(" :.…*") for text in (*privacy.labels, *on_controls))
    return {text for text in texts if len(text) <= _LONGEST_LABEL and any(map(str.isalpha, text))}


class Lint:
    """Judges entries against the traces that they came from."""

    def __init__(self, traces: Sequence[Trace], apps: Iterable[str] = ()) -> None:
        """`apps` are further names that no entry may use."""
        used = apps_in(traces)
        self._used = {name for name in (*used.values(), *apps) if name}
        brands = (word for package in used for word in WORD.findall(package) if len(word) > 3)
        self._apps = self._used | {word for word in brands if not _everyday(word)}
        self._apps |= {name for trace in traces for name in trace.apps if name}
        # Values are judged here and not by the filter, to which `off` or `submit` would be private.
        self._filters = [privacy_of(t.instruction, {}, t.episodes, _INTERFACE_WORDS) for t in traces]
        self._labels = {label for pair in zip(traces, self._filters, strict=True) for label in _labels(*pair)}
        self._labels -= _INTERFACE_WORDS
        public = {label.casefold() for privacy in self._filters for label in privacy.labels}
        self._values = set[str]()
        for value in {slots.tidy(value) for trace in traces for value in _values(trace)} - {""}:
            filler = value.casefold() in ("on", "off", "no", "yes") or not terms.words(value)
            if _NUMBER.search(value) or not (filler or (value.casefold() in public and plain(value))):
                self._values |= {value, *(w for w in WORD.findall(value) if len(w) > 2 and not _everyday(w))}

    def faults(self, entry: Entry, known: Collection[str] = ()) -> list[str]:
        """Empty if it passes. Lines in `known` have passed before. A fault quotes what may be private."""
        found = (next(self._faults(line), "") for line in entry.lines if line not in known)
        return list(dict.fromkeys(filter(None, found)))

    def general(self, text: str) -> str:
        """An instruction without its values, apps, buttons and capitals."""
        for name in sorted(self._values | self._used, key=lambda name: (-len(name), name)):
            text = re.sub(slots.whole(name), _ANY, text, flags=re.IGNORECASE)
        text = _QUOTED.sub(lambda found: found[1] or found[2], text)
        for label in sorted(self._labels, key=lambda label: (-len(label), label)):
            if _names_control(label, text):
                pressed = rf"(?i)\b(?:tap|click|press|hit)(?: on)?(?: the)? {slots.whole(label)}(?: button)?"
                text = re.sub(pressed, "tap the right button", text)
        return re.sub(rf"{_ANY}(?:\W+{_ANY})+", _ANY, text).lower()

    def _faults(self, line: str) -> Iterator[str]:
        yield from bound_by_form(line)
        for name in sorted(self._apps):
            if _names_app(name, line, used=name in self._used):
                yield f"{name} is an app's name"
        for value in sorted(self._values):
            if slots.occurs(value, line):
                yield f"{value} is a value of one task"
        for label in sorted(self._labels):
            if _names_control(label, line):
                yield f"{label} is a label on one app's screen"
        for privacy in self._filters:
            if (scrubbed := privacy.scrub(line)) != line:
                kept = set(WORD.findall(scrubbed))
                gone = " ".join(word for word in WORD.findall(line) if word not in kept)
                yield f"{gone or line} is content from a screen"
