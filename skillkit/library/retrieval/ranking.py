"""The shortlist: skills in order of their likeness to an instruction."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from skillkit.library.retrieval.catalog import Entry
from skillkit.library.retrieval.terms import terms


@dataclass(frozen=True)
class Candidate:
    id: str
    score: float
    parts: dict[str, float]


class Ranker:
    def __init__(self, entries: dict[str, Entry], cache: Path) -> None:
        self.entries = entries

    def rank(
        self, text: str, *, matched: str | None, apps: Collection[str], platform: str | None, limit: int
    ) -> list[Candidate]:
        query, found = set(terms(text)), []
        for name, entry in self.entries.items():
            if not entry.error and (not platform or entry.platform == platform):
                shared = query & set(terms(" ".join([entry.metadata.intent, *entry.metadata.keywords])))
                parts = {"phrasing": float(name == matched), "metadata": len(shared) / max(len(query), 1)}
                found.append(Candidate(name, sum(parts.values()), parts))
        return sorted((one for one in found if one.score), key=lambda one: -one.score)[:limit]
