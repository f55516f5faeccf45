"""A skill as a value: the text of its files. An edit gives a new one."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from skillkit import limits
from skillkit.skill.flow import Flow, FlowStep, Locators, flattened, problems
from skillkit.skill.formats import SkillFileError, parse, render
from skillkit.skill.metadata import Metadata
from skillkit.storage import decode

METADATA, FLOW, LOCATORS = "metadata.json", "flow.yaml", "a11y/locators.yaml"
PLAN, BACKUP, RECOVER = DOCUMENTS = ("plan.md", "backup.md", "recover.md")
FAILURES = "failure_examples"

_FAILURE = re.compile(rf"{FAILURES}/\w[\w .-]*\.md")


def is_skill_file(name: str) -> bool:
    """Whether a path inside a skill's folder is part of the format. Other files are left alone."""
    return name in (METADATA, FLOW, LOCATORS, *DOCUMENTS) or _FAILURE.fullmatch(name) is not None


def file_names(folder: Path, prefix: str = "") -> list[str]:
    """Every file and link in a folder, but for hidden ones. No link is followed."""
    names = []
    for entry in os.scandir(folder) if folder.is_dir() else ():
        if entry.name.startswith("."):
            continue
        if entry.is_dir(follow_symlinks=False):
            names += file_names(Path(entry), f"{prefix}{entry.name}/")
        else:
            names.append(prefix + entry.name)
    return sorted(names)


def file_text(name: str, data: bytes) -> str:
    if len(data) > limits.FILE_BYTES:
        raise SkillFileError(name, f"larger than {limits.FILE_BYTES:,} bytes")
    try:
        return re.sub(r"\r\n?", "\n", decode(data))
    except UnicodeDecodeError as error:
        raise SkillFileError(name, "not Unicode text; save it as UTF-8") from error


def read_file(folder: Path, name: str) -> str:
    path = folder / name
    if path.is_symlink() or (path.parent != folder and path.parent.is_symlink()) or not path.is_file():
        raise SkillFileError(name, "must be an ordinary file, not a link")
    with path.open("rb") as file:
        return file_text(name, file.read(limits.FILE_BYTES + 1))


def check_count(names: Collection[str]) -> None:
    if len(names) > limits.SKILL_FILES:
        raise SkillFileError(FAILURES, f"a skill may have {limits.SKILL_FILES} files at most")


def files_in(folder: Path) -> dict[str, str]:
    """A skill's files, valid or not."""
    check_count(names := list(filter(is_skill_file, file_names(folder))))
    return {name: read_file(folder, name) for name in names}


@dataclass(frozen=True)
class Skill:
    files: Mapping[str, str]

    @classmethod
    def load(cls, folder: Path) -> Skill:
        try:
            return cls(files_in(folder)).validated()
        except SkillFileError as error:
            raise error.inside(folder) from error

    @classmethod
    def new(cls, metadata: Metadata, plan: str) -> Skill:
        return cls({METADATA: render(metadata, METADATA), PLAN: plan})

    def validated(self) -> Skill:
        """This skill, or a SkillFileError for the first file that is missing or malformed."""
        for fault in self.faults():
            raise fault
        return self

    def faults(self) -> Iterator[SkillFileError]:
        for name in (METADATA, PLAN):
            if name not in self.files:
                yield SkillFileError(name, "missing; every skill needs this file")
        for name, part in ((METADATA, "metadata"), (FLOW, "flow"), (LOCATORS, "locators")):
            try:
                _ = name in self.files and getattr(self, part)
            except SkillFileError as error:
                yield from (error, *error.more)

    @property
    def id(self) -> str:
        return self.metadata.id

    @cached_property
    def metadata(self) -> Metadata:
        return parse(Metadata, METADATA, self.files[METADATA])

    @cached_property
    def flow(self) -> Flow | None:
        flow = parse(Flow, FLOW, self.files[FLOW]) if FLOW in self.files else None
        if flow and sum(1 for _ in flattened(flow.steps)) > limits.FLOW_STEPS:
            raise SkillFileError(FLOW, f"a flow may have {limits.FLOW_STEPS:,} steps at most")
        return flow

    @cached_property
    def locators(self) -> Locators:
        return (
            parse(Locators, LOCATORS, self.files[LOCATORS]) if LOCATORS in self.files else Locators(format=1)
        )

    @property
    def steps(self) -> list[FlowStep]:
        """Of its flow, those inside a repeat included."""
        return list(flattened(self.flow.steps)) if self.flow else []

    def flow_problems(self) -> list[str]:
        return problems(self.flow, self.locators, list(self.metadata.properties)) if self.flow else []

    @property
    def failures(self) -> list[str]:
        """The failure examples' file names, oldest first."""
        return sorted(name for name in self.files if name.startswith(FAILURES))

    def with_files(self, changes: Mapping[str, str | None]) -> Skill:
        """None removes a file."""
        return Skill({name: text for name, text in {**self.files, **changes}.items() if text is not None})

    def with_metadata(self, **changes: object) -> Skill:
        metadata = self.metadata.model_copy(update=changes)
        return self if metadata == self.metadata else self.with_files({METADATA: render(metadata, METADATA)})

    def with_flow(self, flow: Flow, locators: Locators) -> Skill:
        """A file whose meaning is unchanged keeps its text, and so its author's comments."""
        pairs = {FLOW: (flow, self.flow), LOCATORS: (locators, self.locators)}
        return self.with_files({name: render(new, name) for name, (new, old) in pairs.items() if new != old})
