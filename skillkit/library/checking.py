"""Checking a library, once or on every save."""

import os
import queue
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from skillkit.errors import UsageError
from skillkit.library.layout import SKILLS, skill_folders
from skillkit.library.library import Library
from skillkit.library.retrieval.duplicates import near_duplicates
from skillkit.library.workflows import check_workflows
from skillkit.skill.checks import Problem, check_skill
from skillkit.skill.formats import SkillFileError
from skillkit.skill.skill import METADATA, PLAN
from skillkit.storage import home

_QUIET_SECONDS = 0.15


def folders_to_check(library: Library, targets: Sequence[str] = ()) -> list[Path]:
    """A target is an id, a folder of skills, or a path in a skill. With none, the whole library."""

    def inside(root: Path) -> set[Path]:
        lacking_metadata = {
            plan.parent for parent in (root, root / SKILLS) for plan in parent.glob(f"[!.]*/{PLAN}")
        }
        return {*map(Path, skill_folders(root).values()), *lacking_metadata}

    folders = set() if targets else inside(library.root)
    for target in targets:
        path = Path(os.path.abspath(target))  # noqa: PTH100 - resolving would hide a link
        if library.has(target) or not path.exists():
            library.require(target)
            folders.add(library.folder(target))
        else:
            holders = [folder for folder in (path, *path.parents[:2]) if (folder / METADATA).exists()]
            folders |= set(holders[:1]) or inside(path)
    if not targets and not library.root.is_dir() and library.root.parent != home().resolve():
        raise UsageError(f"There is no library in {library.root}. Start one with `skillkit init`.")
    return sorted(folders)


def check(library: Library, folders: Sequence[Path]) -> list[Problem]:
    found = [problem for folder in folders for problem in check_skill(folder)]
    try:
        library.pins()
    except SkillFileError as error:
        found.append(
            Problem(str(library.root / error.file), error.line, error.problem, "Restore it from git.")
        )
    found += check_workflows(library)
    checked = {folder.name: folder for folder in folders}
    for pair in near_duplicates(library.index.metadata()):
        one, other = pair if pair[0] in checked else pair[::-1]
        if one in checked:
            mend = "Keep one, or give them intents and phrasings that tell them apart."
            found.append(Problem(str(checked[one] / METADATA), 1, f"much like {other}", mend, "warning"))
    here = f"{Path.cwd()}{os.sep}"
    return [replace(problem, file=problem.file.removeprefix(here)) for problem in found]


def annotation(problem: Problem) -> str:
    """The workflow command with which GitHub marks a line of a pull request."""

    def escaped(text: str, special: str) -> str:
        return "".join(f"%{ord(character):02X}" if character in special else character for character in text)

    file, message = escaped(problem.file, "%\r\n:,"), escaped(f"{problem.problem}\n{problem.mend}", "%\r\n")
    return f"::{problem.severity} file={file},line={problem.line}::{message}"


def saves(library: Library) -> Iterator[list[Path]]:
    """Every skill's folder, and from then on the folders in which something was saved."""
    from watchdog import events
    from watchdog.observers import Observer

    touched = queue.SimpleQueue[Path]()

    class Handler(events.FileSystemEventHandler):
        def on_any_event(self, event: events.FileSystemEvent) -> None:
            # Reading a file is an event too, and an editor's save may arrive as a move.
            if event.event_type in ("created", "deleted", "moved") or isinstance(
                event, events.FileModifiedEvent
            ):
                for path in filter(None, (event.src_path, event.dest_path)):
                    touched.put(Path(os.fsdecode(path)))

    everything = folders_to_check(library)
    library.root.mkdir(exist_ok=True)
    observer = Observer()
    observer.schedule(Handler(), str(library.root), recursive=True)
    observer.start()
    try:
        yield everything
        while True:
            paths = {touched.get()}
            with suppress(queue.Empty):
                while True:
                    paths.add(touched.get(timeout=_QUIET_SECONDS))
            places = {
                place for path in paths if not path.name.startswith(".") for place in (path, *path.parents)
            }
            if folders := [folder for folder in folders_to_check(library) if folder in places]:
                yield folders
    finally:
        observer.stop()
        observer.join()
