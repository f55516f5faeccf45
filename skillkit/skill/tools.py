"""The six file tools with which a model reads and edits a skill, and the read-only accessibility query."""

from skillkit import limits, slots
from skillkit.errors import UsageError
from skillkit.skill.skill import DOCUMENTS, FAILURES, Skill
from skillkit.slots import Values
from skillkit.ui.description import line
from skillkit.ui.screen import Screen

KEPT_FAILURES = 3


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
        if not text.strip():
            raise UsageError(f"There is no text to write to {file}.")
        self._store({file: text})

    def append(self, file: str, text: str) -> None:
        self.write(file, f"{self.skill.files.get(file, '').rstrip()}\n{text.strip()}")

    def create_failure(self, text: str) -> None:
        """Add a failure example, and drop the oldest generated ones beyond the limit."""
        numbered = [name for name in self.skill.failures if name[len(FAILURES) + 1 : -3].isdecimal()]
        number = max((int(name[len(FAILURES) + 1 : -3]) for name in numbered), default=0) + 1
        self._store({f"{FAILURES}/{number:03}.md": text})
        self.skill = self.skill.with_files(dict.fromkeys(numbered[: -(KEPT_FAILURES - 1)]))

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

    def _store(self, files: dict[str, str]) -> None:
        if any(len(text) > limits.DOCUMENT_CHARACTERS for text in files.values()):
            raise UsageError(f"A document may have {limits.DOCUMENT_CHARACTERS:,} characters at most.")
        self.skill = self.skill.with_files({name: text.strip() + "\n" for name, text in files.items()})
