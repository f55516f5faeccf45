"""The six file tools with which a model reads and edits a skill, and the read-only accessibility query."""

import re

from skillkit import limits, slots
from skillkit.errors import UsageError
from skillkit.skill.skill import DOCUMENTS, FAILURES, Skill
from skillkit.slots import Values
from skillkit.ui.description import line
from skillkit.ui.screen import Screen

KEPT_FAILURES = 3


def _plain(text: str) -> str:
    """Text that reads back from its file as it was written, and that git can merge."""
    return "\n".join(re.sub("[\0\ufeff\ud800-\udfff]", "", text).splitlines()).strip()


class SkillTools:
    """The tools work on the skill in memory, so no path can lead outside it.

    Only the three documents can be written: flags, checks and locators change on proof alone."""

    def __init__(self, skill: Skill) -> None:
        self.skill = skill

    def list(self) -> str:
        return ", ".join(sorted(self.skill.files))

    def read(self, file: str) -> str:
        if file not in self.skill.files:
            raise UsageError(f"The skill has no file {file}. It has {self.list()}.")
        return self.skill.files[file]

    def search(self, text: str) -> str:
        return "\n".join(
            f"{file}:{number}: {content}"
            for file, whole in sorted(self.skill.files.items())
            for number, content in enumerate(whole.splitlines(), 1)
            if text.casefold() in content.casefold()
        )

    def write(self, file: str, text: str) -> None:
        if file not in DOCUMENTS:
            raise UsageError(f"Only {', '.join(DOCUMENTS)} can be written.")
        if not _plain(text):
            raise UsageError(f"There is no text to write to {file}.")
        self._store(file, text)

    def append(self, file: str, text: str) -> None:
        self.write(file, f"{self.skill.files.get(file, '').rstrip()}\n{text.strip()}")

    def create_failure(self, text: str) -> None:
        """Add a failure example, and drop the oldest generated ones beyond the limit."""
        stems = {name: name[len(FAILURES) + 1 : -3] for name in self.skill.failures}
        numbers = {name: int(stem) for name, stem in stems.items() if stem.isdecimal()}
        self._store(f"{FAILURES}/{max(numbers.values(), default=0) + 1:03}.md", text)
        oldest = sorted(numbers, key=numbers.__getitem__)[: -(KEPT_FAILURES - 1)]
        self.skill = self.skill.with_files(dict.fromkeys(oldest))

    def query(self, text: str, screen: Screen, values: Values) -> str:
        """The elements that a named query or locator finds, else those whose text or id holds `text`."""
        stored = self.skill.locators
        named = [stored.queries[text]] if text in stored.queries else stored.locators.get(text, [])
        found = [element for locator in named for element in locator.matches(screen, values)]
        if not named:
            found = [
                e
                for e in screen.elements
                if text.casefold() in slots.tidy(f"{e.text} {e.description} {e.id}").casefold()
            ]
        return "\n".join(
            f"{line(element)} id={element.id} bounds={list(element.bounds)}" for element in found
        )

    def _store(self, file: str, text: str) -> None:
        if len(text) > limits.DOCUMENT_CHARACTERS:
            raise UsageError(f"A document may have {limits.DOCUMENT_CHARACTERS:,} characters at most.")
        self.skill = self.skill.with_files({file: _plain(text) + "\n"})
