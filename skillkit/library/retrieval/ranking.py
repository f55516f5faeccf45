"""The shortlist: skills in order of their likeness to an instruction."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from skillkit.library.retrieval import embedding, terms, usage
from skillkit.library.retrieval.catalog import Entry
from skillkit.library.retrieval.features import description, features_of, tagged

WEIGHTS = {
    "phrasing": 1.0,
    "meaning": 0.35,
    "synonyms": 0.35,
    "bm25": 0.17,
    "metadata": 0.04,
    "on_phone": 0.05,
    "verified": 0.02,
    "record": 0.02,
}
# From EvoSkill-GUI's Table 12.
K1, B = 1.5, 0.75
APP_BONUS, KEYWORD_BONUS, MAX_KEYWORD_BONUS = 0.15, 0.05, 0.2
DIVERGENCE_THRESHOLD, DIVERGENCE_WEIGHT = 0.65, 0.3

_FINALISTS = 20
_CHANCE_SIMILARITY = 0.15  # Unrelated words come about this close.

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class Candidate:
    id: str
    score: float
    parts: dict[str, float]
    """They add up to the score."""


class Ranker:
    def __init__(self, entries: dict[str, Entry], cache: Path) -> None:
        self.entries = entries
        self._ids = [name for name, entry in entries.items() if not entry.error]
        self._places = {name: at for at, name in enumerate(self._ids)}
        self._platforms = np.array([entries[name].platform for name in self._ids])
        self._rows, tags = features_of([entries[name] for name in self._ids], cache)
        # The inverted index: each tag in the high bits and its skill in the low ones, in order.
        owners = np.repeat(np.arange(len(self._ids), dtype=np.uint64), self._rows["tags"])
        postings = np.sort(tags.astype(np.uint64) << 32 | owners)
        self._tags, self._owners = (postings >> 32).astype(np.uint32), postings.astype(np.uint32)
        self._languages = [language.decode() for language in set(self._rows["language"].tolist())]

    def rank(
        self, text: str, *, matched: str | None, apps: Collection[str], platform: str | None, limit: int
    ) -> list[Candidate]:
        if not self._ids:
            return []
        words = terms.words(text)
        parts = {name: np.zeros(len(self._ids)) for name in WEIGHTS}
        if matched:
            parts["phrasing"][self._places[matched]] = 1
        parts["meaning"] = np.einsum("sd,d->s", self._rows["vector"], embedding.of_all(words)).clip(0)
        parts["bm25"], parts["metadata"] = self._lexical(list(dict.fromkeys(words)))
        # Standing only orders the skills that resemble the instruction. It never adds one.
        eligible = _total(parts) > 0
        if platform:
            eligible &= self._platforms == platform
        parts["on_phone"] = self._count(tagged("needs", map(str.casefold, apps))).clip(max=1)
        parts["verified"] = self._rows["verified"].astype(float)
        for name, (successes, failures) in usage.records().items():
            if name in self._places:
                parts["record"][self._places[name]] = (successes - failures) / (successes + failures + 2)
        order = np.argsort(-_total(parts), kind="stable")
        finalists, asked = order[eligible[order]][: max(limit, _FINALISTS)], embedding.of_each(words)
        for at in finalists:
            parts["synonyms"][at] = _synonyms(asked, self.entries[self._ids[at]])
        candidates = []
        for at in finalists:
            shares = {name: round(WEIGHTS[name] * float(part[at]), 4) for name, part in parts.items()}
            candidates.append(Candidate(self._ids[at], round(sum(shares.values()), 4), shares))
        return sorted(candidates, key=lambda candidate: -candidate.score)[:limit]

    def _count(self, tags: Iterable[int]) -> Scores:
        """How often each skill has any of the tags."""
        wanted = np.array(list(set(tags)), np.uint32)
        spans = zip(self._tags.searchsorted(wanted), self._tags.searchsorted(wanted, "right"), strict=True)
        owners = np.concatenate([self._owners[:0], *(self._owners[start:end] for start, end in spans)])
        return np.bincount(owners, minlength=len(self._ids)).astype(float)

    def _lexical(self, words: list[str]) -> tuple[Scores, Scores]:
        """BM25 as a share of the most that the words could score, and Eq. 11-12 of EvoSkill-GUI."""
        size, length = len(self._ids), self._rows["length"]
        bm25, shared, ceiling = np.zeros(size), np.zeros(size), 0.0
        if not words:
            return bm25, shared
        # An instruction is too short to tell its language, so each word is stemmed in all of the library's.
        readings = list(zip(*(terms.stems(words, language) for language in self._languages), strict=True))
        damping = K1 * (1 - B + B * length / max(length.mean(), 1))
        for stems in readings:
            count = self._count(tagged("word", stems))
            holders = np.count_nonzero(count)
            # Unlike Okapi's, this weight stays positive in a library of one or two skills.
            rarity = float(np.log1p((size - holders + 0.5) / (holders + 0.5)))
            bm25 += rarity * count / (count + damping)
            shared += count > 0
            ceiling += rarity
        every_stem = {stem for stems in readings for stem in stems}
        coverage = shared / len(words)
        score = 0.6 * coverage + 0.4 * shared / (len(words) + (self._rows["distinct"] - shared).clip(0))
        score += APP_BONUS * self._count(tagged("app", every_stem)).clip(max=1)
        score += (KEYWORD_BONUS * self._count(tagged("keyword", every_stem))).clip(max=MAX_KEYWORD_BONUS)
        score -= DIVERGENCE_WEIGHT * (1 - coverage - DIVERGENCE_THRESHOLD).clip(0)
        return bm25 / ceiling, score.clip(0, 1)


@lru_cache(maxsize=1000)
def _word_vectors(entry: Entry) -> embedding.Vectors:
    return embedding.of_each(list(set(terms.words(description(entry.metadata)))))


def _synonyms(asked: embedding.Vectors, entry: Entry) -> float:
    """How close, on average, each word of the instruction comes to some word of the skill."""
    closest = np.einsum("ad,kd->ak", asked, _word_vectors(entry)).max(1)
    return float((closest - _CHANCE_SIMILARITY).clip(0).mean())


def _total(parts: dict[str, Scores]) -> Scores:
    return np.asarray(sum(WEIGHTS[name] * part for name, part in parts.items()))
