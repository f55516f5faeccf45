"""A library's index: the skill that an instruction names outright, and the skills that it resembles."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from skillkit.errors import UsageError
from skillkit.library.retrieval import usage
from skillkit.library.retrieval.catalog import Catalog, Entry
from skillkit.library.retrieval.matching import Match, Verdict, judge
from skillkit.library.retrieval.phrasings import fold
from skillkit.limits import check_instruction
from skillkit.skill.metadata import Metadata

if TYPE_CHECKING:
    from skillkit.library.retrieval.ranking import Candidate, Ranker


@dataclass(frozen=True)
class SearchResult:
    match: Match | None
    refusals: dict[str, str]
    """For each skill that has a phrasing like the instruction and is no match: why."""
    broken: dict[str, str]
    _rank: Callable[[], list[Candidate]]

    @cached_property
    def candidates(self) -> list[Candidate]:
        """Best first. Ranked on first use, so that running a match never loads the ranker."""
        return self._rank()


class Index:
    """For one id, a later root overrides an earlier one."""

    def __init__(self, roots: Sequence[Path]) -> None:
        self._catalog = Catalog(roots)
        self._ranker: Ranker | None = None

    def search(
        self,
        text: str,
        *,
        apps: Collection[str] | None = None,
        platform: str | None = None,
        limit: int = 5,
        lenient: bool = False,
    ) -> SearchResult:
        """`apps` are the labels and packages on the phone. A skill that needs another is never the match.

        `lenient` is for a caller that checks unusual values on the screen: a value whose form alone is odd then
        matches as unusual."""
        check_instruction(text)
        platform = platform and platform.casefold()
        entries = self._catalog.entries()
        verdict = _judge(text, entries, apps, platform, lenient)
        if verdict.match and not entries[verdict.match.id].is_current():
            entries = self._catalog.entries(thorough=True)
            verdict = _judge(text, entries, apps, platform, lenient)

        def rank() -> list[Candidate]:
            from skillkit.library.retrieval.ranking import Ranker

            if self._ranker is None or self._ranker.entries is not entries:
                self._ranker = Ranker(entries, self._catalog.cache_file("npz"))
            matched = verdict.match.id if verdict.match else None
            return self._ranker.rank(text, matched=matched, apps=apps or (), platform=platform, limit=limit)

        broken = {name: entry.error for name, entry in entries.items() if entry.error}
        return SearchResult(verdict.match, verdict.refusals, broken, rank)

    def folder(self, skill: str) -> Path:
        """Broken skills have a folder too, so that loading one says what is wrong with it."""
        if entry := self._catalog.entries().get(skill) or self._catalog.entries(thorough=True).get(skill):
            return Path(entry.folder)
        raise UsageError(f"No skill is named {skill}. See: skillkit list")

    def metadata(self) -> list[Metadata]:
        """Of every skill that is not broken, in order of id."""
        return [entry.metadata for entry in self._catalog.entries(thorough=True).values() if not entry.error]

    def count_run(self, skill: str, succeeded: bool) -> None:
        usage.count_run(skill, succeeded)


def _judge(
    text: str, entries: dict[str, Entry], apps: Collection[str] | None, platform: str | None, lenient: bool
) -> Verdict:
    holds = fold(text).__contains__
    possible = {
        name: entry
        for name, entry in entries.items()
        for words in entry.needed_words.splitlines()
        if holds(words.partition(" ")[0]) and all(map(holds, words.split()))
        if not platform or entry.platform == platform
    }
    skills = [entry.metadata for entry in possible.values()]
    verdict = judge(text, skills, apps, lenient=False)
    return judge(text, skills, apps, lenient=True) if lenient and not verdict.match else verdict
