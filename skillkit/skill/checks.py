"""What is wrong with a skill's folder: where, and how to mend it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from skillkit import slots
from skillkit.errors import UsageError
from skillkit.skill.arguments import bind, schema_fault
from skillkit.skill.formats import SkillFileError, line_of
from skillkit.skill.metadata import Metadata
from skillkit.skill.sensitive import find_sensitive
from skillkit.skill.skill import (
    FLOW,
    LOCATORS,
    METADATA,
    PLAN,
    Skill,
    check_count,
    file_names,
    is_skill_file,
    read_file,
)

_EXAMPLE_ADDRESS = re.compile(r".*[@.](example\.(com|org|net)|example|test|invalid)", re.IGNORECASE)
_MISNAMED = {"flow.yml": FLOW, "a11y/locators.yml": LOCATORS, "locators.yaml": LOCATORS}


@dataclass(frozen=True)
class Problem:
    file: str
    line: int
    problem: str
    mend: str
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.severity}: {self.problem}\n    {self.mend}"


def malformed(error: SkillFileError) -> Problem:
    mends = {
        "Extra inputs": "Check the key's spelling, or remove it.",
        "Field required": "Add that key.",
        "missing;": "Add it, or remove the folder.",
        "at most": "Remove some, or split the skill.",
        "not valid YAML": "Check the indentation, and quote text that starts with { or holds a colon.",
        "not valid JSON": "Look for a missing or extra comma, quote or bracket.",
    }
    mend = next((mend for sign, mend in mends.items() if sign in error.problem), "Correct the file.")
    return Problem(error.file, error.line, error.problem, mend)


def private_data(name: str, text: str) -> Iterator[Problem]:
    for kind, start, end in find_sensitive(text):
        if not (kind == "e-mail address" and _EXAMPLE_ADDRESS.fullmatch(text, start, end)):
            mend = "Put an argument's {slot} or a named secret in its place: a skill is made to be shared."
            yield Problem(name, text.count("\n", 0, start) + 1, f"private data ({kind})", mend)


def _arguments(skill: Skill) -> Iterator[Problem]:
    def problem(path: tuple[str | int, ...], what: str, mend: str) -> Problem:
        return Problem(METADATA, line_of(skill.files[METADATA], path), what, mend)

    metadata = skill.metadata
    if fault := schema_fault(metadata):
        yield problem(("arguments", *fault[0]), f"arguments: {fault[1]}", "Write it as JSON Schema.")
        return
    declare = "Declare it under arguments.properties, or remove it."
    for name in sorted({*metadata.required} - {*metadata.properties}):
        yield problem(("arguments", "required"), f"the required {name} is no argument", declare)
    for position, phrasing in enumerate(metadata.phrasings):
        if odd := slots.malformed(phrasing):
            yield problem(
                ("phrasings", position), f"{odd} is no slot", "Name a slot with letters, digits and _."
            )
        for name in sorted({*slots.names(phrasing)} - {*metadata.properties}):
            yield problem(("phrasings", position), f"{{{name}}} is no argument", declare)
    try:
        bind(metadata, {})
    except UsageError as error:
        yield problem(("arguments", "properties"), str(error), "Make each default fit its schema.")
    yield from _flow(skill)


def _flow(skill: Skill) -> Iterator[Problem]:
    for what in skill.flow_problems():
        if what.startswith("no locator"):
            subject, mend = (
                what.removeprefix("no locator is named "),
                f"Add it to {LOCATORS}, or correct the name.",
            )
        else:
            slot = re.search(r"\{\w+\}", what)
            subject, mend = (
                slot[0] if slot else what,
                f"Make the flow's slots and the arguments in {METADATA} agree.",
            )
        word = re.compile(rf"(?<![\w-]){re.escape(subject)}(?![\w:-])")
        places = (
            (name, number)
            for name in (FLOW, LOCATORS, METADATA)
            for number, line in enumerate(skill.files.get(name, "").split("\n"), 1)
            if word.search(line)
        )
        yield Problem(*next(places, (FLOW, 1)), what, mend)


def _problems(folder: Path) -> Iterator[Problem]:
    files, names = {}, file_names(folder)
    try:
        check_count(list(filter(is_skill_file, names)))
    except SkillFileError as error:
        yield malformed(error)
        return
    for name in names:
        if name in _MISNAMED:
            yield Problem(name, 1, "this file is never read", f"Rename it to {_MISNAMED[name]}.")
        if is_skill_file(name) or (folder / name).is_symlink():
            try:
                files[name] = read_file(folder, name)
                yield from private_data(name, files[name])
            except SkillFileError as error:
                yield malformed(error)
    skill = Skill(files)
    if faults := list(skill.faults()):
        # A file that could not be read is named above, and is not missing.
        yield from (malformed(fault) for fault in faults if fault.file in files or fault.file not in names)
        return
    if skill.id != folder.name:
        what = f"the id {skill.id} is not the folder's name"
        yield Problem(
            METADATA, line_of(files[METADATA], ("id",)), what, f"Make it {folder.name}, or rename the folder."
        )
    for key in skill.metadata.model_extra or ():
        for known in get_close_matches(key.lower(), Metadata.model_fields, 1, cutoff=0.8):
            line = line_of(files[METADATA], (key,))
            yield Problem(METADATA, line, f"{key} is never read", f"Did you mean {known}?", "warning")
    if not files[PLAN].strip():
        yield Problem(PLAN, 1, "the plan is empty", "List the steps of the task.", "warning")
    yield from _arguments(skill)


def check_skill(folder: Path) -> list[Problem]:
    return [replace(problem, file=str(folder / problem.file)) for problem in _problems(folder)]
