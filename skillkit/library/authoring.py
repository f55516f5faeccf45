"""Starting a library, and adding or removing a skill by hand."""

import shlex
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from skillkit import slots
from skillkit.errors import UsageError
from skillkit.library.gitdir import review_branch
from skillkit.library.layout import SKILLS, skill_folders
from skillkit.library.library import Library
from skillkit.library.repository import DELETED, MODIFIED, UNTRACKED
from skillkit.library.settings import SETTINGS
from skillkit.skill.changes import edits
from skillkit.skill.metadata import Metadata
from skillkit.skill.skill import Skill

_PLAN = "1. Open the app.\n2. Say what to do, one step a line, with a {slot} where a value goes.\n"


def init(library: Library, *, workflow: bool, hook: bool) -> dict[Path, bool]:
    """Each file, and whether it was written. One that is there already is left as it is."""
    library.root.mkdir(parents=True, exist_ok=True)
    with library.writing() as repository:

        def template(name: str) -> str:
            text = files("skillkit.library").joinpath("templates", name).read_text("utf-8")
            return text.replace(
                "--library LIBRARY", f"--library {shlex.quote(repository.path(library.root))}"
            )

        wanted = {library.root / SETTINGS: 'format = 1\nlibrary = "."\n'}
        if not skill_folders(library.root):
            wanted[library.root / SKILLS / ".gitkeep"] = ""
        if workflow:
            wanted[repository.top / ".github/workflows/skills.yml"] = template("workflow.yml")
        written = {path: _write_new(path, text) for path, text in wanted.items()}
        new = {repository.path(path): text for path, text in wanted.items() if written[path]}
        if new and repository.top == library.root and not repository.head():
            repository.commit(new, "Start a library of skills\n", adopt=UNTRACKED)
        if hook:
            path = repository.hooks() / "pre-commit"
            written[path] = _write_new(path, template("pre-commit"), 0o755)
    return written


def _write_new(path: Path, text: str, mode: int = 0o666) -> bool:
    if path.exists():
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode)
    path.write_bytes(text.encode())
    return True


def new(
    library: Library, skill_id: str, intent: str | None, apps: Sequence[str], phrasings: Sequence[str]
) -> Path:
    """A draft for its author to edit and commit. Each slot of the phrasings becomes an argument."""
    folder = library.folder(skill_id)
    if folder.exists() or library.has(skill_id):
        raise UsageError(f"{skill_id} exists already, in {folder}.")
    library.require_room([skill_id])
    if odd := next(filter(None, map(slots.malformed, phrasings)), None):
        raise UsageError(f"{odd} is no slot. Name one with letters, digits and _, as in {{first_name}}.")
    names = list(dict.fromkeys(name for phrasing in phrasings for name in slots.names(phrasing)))
    metadata = Metadata(
        format=1,
        id=skill_id,
        intent=intent or skill_id.replace("-", " ").replace("_", " ").capitalize(),
        apps=list(apps),
        platform="android",
        keywords=[],
        status="draft",
        arguments={
            "type": "object",
            "properties": {name: {"type": "string"} for name in names},
            "required": [name for name in names if all(name in slots.names(text) for text in phrasings)],
        },
        phrasings=list(phrasings),
    )
    for name, text in Skill.new(metadata, _PLAN).files.items():
        _write_new(folder / name, text)
    return folder


def remove(library: Library, skill_id: str) -> str:
    """What git does not have yet is committed first, so that `rollback` can bring all of it back."""
    library.require(skill_id)
    with library.writing() as repository:
        present = library.files(skill_id)
        if not present:
            raise UsageError(
                f"{skill_id} only waits on {review_branch(skill_id)}. Use `skillkit review drop`."
            )
        if unsaved := edits(repository.skill_at(repository.head(), skill_id), present):
            paths = library.paths(repository, skill_id, unsaved)
            repository.commit(paths, f"Keep {skill_id} as it was\n", adopt=UNTRACKED + MODIFIED + DELETED)
        pins = {name: pin for name, pin in library.pins().items() if name != skill_id}
        paths = library.paths(repository, skill_id, dict.fromkeys(present)) | library.lock_edit(
            repository, pins
        )
        commit = repository.commit(paths, f"Remove {skill_id}\n")
    library.revoke(skill_id)
    return commit
