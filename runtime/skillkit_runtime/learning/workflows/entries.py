"""Workflow entries as a model reads and writes them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, ConfigDict, ValidationError

from skillkit.skill.workflow import Entry, Provenance

__all__ = ["Entry", "Provenance", "Refused", "Wording", "by_relevance", "in_words", "one_line", "within"]

HEADER = "Workflows (general advice, not this screen's words):"
ROOM = 1200
"""Characters of entries in a prompt. The most relevant entry is given whole in any case."""


class Refused(ValueError):
    """Why a model's reply cannot be used, in words that let it try again."""


class Wording(BaseModel):
    """An entry without provenance. The limits are left out, or a weak model would fill them to the brim."""

    # A model that is held to the schema must write every key; any other may leave some out.
    model_config = ConfigDict(json_schema_extra={"required": ["condition", "steps", "failures", "checks"]})

    condition: str = ""
    steps: list[str] = []
    failures: list[str] = []
    checks: list[str] = []

    def entry(self, provenance: Provenance, over: Entry | None = None) -> Entry:
        """What is left empty stays as it is in `over`."""
        lists = {name: _distinct(getattr(self, name)) for name in ("steps", "failures", "checks")}
        given = {name: part for name, part in {"condition": self.condition.strip(), **lists}.items() if part}
        if over:
            given, provenance = dict(over) | given, over.provenance | provenance
        try:
            return Entry.model_validate({**given, "provenance": provenance})
        except ValidationError as error:
            raise Refused("; ".join(f"{e['loc'][0]}: {e['msg']}" for e in error.errors()[:3])) from error


def _distinct(lines: Sequence[str]) -> list[str]:
    """Without blank lines, and without a line that repeats the one before it."""
    return [
        line for line, before in zip(lines, ["", *lines], strict=False) if line.strip() and line != before
    ]


def _listed(lines: Iterable[str]) -> str:
    return "; ".join(line.rstrip(".; ") for line in lines)


def one_line(entry: Entry) -> str:
    parts = {"When": [entry.condition], "Do": entry.steps, "Beware": entry.failures, "Check": entry.checks}
    return " ".join(f"{name}: {_listed(lines)}." for name, lines in parts.items() if lines)


def by_relevance(entries: Sequence[Entry], text: str) -> list[Entry]:
    """Best first, by the stems shared with `text`: rare ones and the condition's count more. Then the latest."""
    from skillkit.library.retrieval.terms import stems, words

    def terms(lines: Sequence[str]) -> set[str]:
        return set(stems(words(" ".join(lines)), "english"))

    wanted = terms([text])
    shared = [(terms([entry.condition]) & wanted, terms(entry.lines) & wanted) for entry in entries]
    holders = Counter(term for _, anywhere in shared for term in anywhere)
    scores = [
        sum((3 if term in head else 1) / holders[term] for term in sorted(all_)) for head, all_ in shared
    ]
    return [entries[n] for n in sorted(range(len(entries)), key=lambda n: (-scores[n], -n))]


def within(entries: Sequence[Entry], text: str, room: int = ROOM) -> list[Entry]:
    """All of them if they fit, else those most relevant to `text`. The order is kept."""
    if sum(len(one_line(entry)) for entry in entries) <= room:
        return list(entries)
    kept: list[Entry] = []
    for entry in by_relevance(entries, text):
        room -= len(one_line(entry))
        if kept and room < 0:
            break
        kept.append(entry)
    return sorted(kept, key=entries.index)


def in_words(entries: Sequence[Entry], instruction: str = "") -> str:
    """The text for a prompt, empty for no entries. The instruction picks among them where there are many."""
    lines = [f"- {one_line(entry)}" for entry in within(entries, instruction)]
    return "\n".join([HEADER, *lines]) if lines else ""
