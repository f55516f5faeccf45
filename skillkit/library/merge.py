"""Three-way merging of a skill's versions: by line, and by meaning where lines collide."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from skillkit.library.git import Git
from skillkit.skill.changes import Files, content_hash
from skillkit.skill.flow import Flow, Locators
from skillkit.skill.formats import SkillFileError, parse, render
from skillkit.skill.metadata import Metadata
from skillkit.skill.skill import BACKUP, FAILURES, FLOW, LOCATORS, METADATA, RECOVER, Skill

Side = Literal["ours", "theirs"]

_MODELS: dict[str, type[BaseModel]] = {METADATA: Metadata, FLOW: Flow, LOCATORS: Locators}


@dataclass(frozen=True)
class Merged:
    files: Files
    """Of use only when there are no conflicts."""
    conflicts: dict[str, str]
    """File name to the lines on which the two sides differ, or to the reason."""

    def __str__(self) -> str:
        return "\n".join(f"{name}:\n{text}" for name, text in self.conflicts.items())


class _Collision(Exception):
    pass


def _merge_data(base: Any, ours: Any, theirs: Any, *, key: str = "") -> Any:
    if ours == theirs or base in (ours, theirs):
        return theirs if ours == base else ours
    if isinstance(ours, dict) and isinstance(theirs, dict) and isinstance(base := base or {}, dict):
        merged = {
            name: _merge_data(base.get(name), ours.get(name), theirs.get(name), key=name)
            for name in ours | theirs
        }
        return {name: value for name, value in merged.items() if value is not None}
    # Steps have an order. Every other list is a set: of phrasings, checks, ways to find an element.
    if isinstance(ours, list) and isinstance(theirs, list) and key not in ("steps", "between", "open"):
        kept = [item for item in ours if item in theirs or item not in (base or [])]
        return kept + [item for item in theirs if item not in ours and item not in (base or [])]
    raise _Collision


def _merge_lines(base: str, ours: str, theirs: str, prefer: Side | None) -> tuple[bool, str]:
    with tempfile.TemporaryDirectory() as folder:
        versions = {"here": ours, "before": base, "incoming": theirs}
        for label, text in versions.items():
            Path(folder, label).write_bytes(text.encode(errors="replace"))
        status, text_bytes, _ = Git(Path(folder)).attempt(
            "merge-file", "-p", f"--{prefer or 'diff3'}", *versions
        )
    return status == 0, text_bytes.decode()


def _merge_file(name: str, base: str, ours: str, theirs: str, prefer: Side | None) -> tuple[bool, str]:
    clean, text = _merge_lines(base, ours, theirs, None)
    if model := _MODELS.get(name):
        with suppress(SkillFileError):
            if clean and parse(model, name, text):
                return True, text
        with suppress(SkillFileError, ValidationError, _Collision):
            data = [
                parse(model, name, side).model_dump(mode="json", exclude_unset=True) if side else None
                for side in (base, ours, theirs)
            ]
            return True, render(model.model_validate(_merge_data(*data)), name)
    elif not clean and name in (BACKUP, RECOVER) and ours.startswith(base) and theirs.startswith(base):
        # Both sides added notes at the end, and notes have no order.
        return True, ours if ours.startswith(theirs) else ours.removesuffix("\n") + "\n" + theirs[len(base) :]
    return _merge_lines(base, ours, theirs, prefer) if prefer else (clean, text)


def _faults(files: Files) -> set[str]:
    try:
        skill = Skill(files).validated()
    except SkillFileError as error:
        return {error.problem}
    return set(skill.flow_problems())


def merge(base: Files, ours: Files, theirs: Files, prefer: Side | None = None) -> Merged:
    """`ours` with what changed from `base` to `theirs`. With `prefer`, that side wins every conflict."""
    if ours == theirs or base in (ours, theirs):
        return Merged(theirs if ours == base else ours, {})
    files, conflicts = {}, {}
    for name in sorted({*ours, *theirs}):
        was, mine, other = base.get(name), ours.get(name), theirs.get(name)
        if mine == other or was in (mine, other):
            text = other if mine == was else mine
        elif mine is None or other is None:
            text = mine if prefer == "ours" else other
            conflicts[name] = "removed on one side and changed on the other"
        elif was is None and name.startswith(FAILURES):
            text, files[f"{name.removesuffix('.md')}-{content_hash({name: mine})[-6:]}.md"] = other, mine
        else:
            clean, text = _merge_file(name, was or "", mine, other, prefer)
            conflicts |= (
                {}
                if clean
                else {name: text[text.find("<<<<<<<") : text.rfind(">>>>>>>")] + ">>>>>>> incoming"}
            )
        if text is not None:
            files[name] = text
    faults = _faults(files) - _faults(ours) - _faults(theirs)
    if prefer:
        return Merged((ours if prefer == "ours" else theirs) if faults else files, {})
    if faults and not conflicts:
        conflicts["the skill as a whole"] = f"the two sides' edits do not fit together: {min(faults)}"
    return Merged(files, conflicts)
