"""Adding skills from elsewhere, and keeping them in step with their sources."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from skillkit.errors import UsageError
from skillkit.library import gitdir
from skillkit.library.grants import editing_grants
from skillkit.library.history import commits
from skillkit.library.layout import skill_folders
from skillkit.library.library import Library
from skillkit.library.lock import Pin
from skillkit.library.merge import Side, merge
from skillkit.library.repository import DELETED, UNTRACKED, Repository
from skillkit.library.sources import Source, offered, read_skill
from skillkit.skill.changes import Files, content_hash, edits, summary


class Arrival(NamedTuple):
    files: Files
    pin: Pin


@dataclass(frozen=True)
class Outcome:
    id: str
    status: Literal["added", "updated", "unchanged", "conflict", "gone", "outdated"]
    summary: list[str] = field(default_factory=list)
    conflicts: dict[str, str] = field(default_factory=dict)


def add(library: Library, text: str) -> list[Outcome]:
    source, only = Source.parse(text)
    place, top = source.public, gitdir.work_tree(library.root)
    if top and Path(place).is_relative_to(top):
        place = Path(os.path.relpath(place, library.root)).as_posix()
    with source.fetched() as (folder, commit):
        folders = offered(folder)
        if only and only not in folders:
            raise UsageError(f"{source.public} has no skill named {only}.")
        if not folders:
            raise UsageError(f"{source.public} holds no skill. For other formats, see `skillkit import`.")
        skills = [read_skill(folders[name], folder) for name in ([only] if only else folders)]
    pin = Pin(source=place, ref=source.ref, commit=commit, hash="")
    arrivals = {
        skill.id: Arrival(skill.files, pin.model_copy(update={"hash": content_hash(skill.files)}))
        for skill in skills
    }
    return install(library, arrivals, "Add")


def _fetch(
    library: Library, pins: Mapping[str, Pin], *, exact: bool = False
) -> Iterator[tuple[str, Arrival | None]]:
    """Each skill as its source has it now, or with `exact` at the pinned commit. None where it is gone."""
    by_source, present = defaultdict(list), skill_folders(library.root)
    for name, pin in pins.items():
        if pin.source:
            by_source[Source.pinned(pin.source, (exact and pin.commit) or pin.ref, library.root)].append(name)
    for source, names in by_source.items():
        with source.fetched() as (folder, commit):
            folders = offered(folder)
            for name in names:
                known = pins[name].hash if name in present else None
                files = read_skill(folders[name], folder, known=known).files if name in folders else {}
                pin = pins[name].model_copy(update={"commit": commit, "hash": content_hash(files)})
                yield name, Arrival(files, pin) if files else None


def _chosen(library: Library, ids: Sequence[str]) -> dict[str, Pin]:
    pins = library.pins()
    for name in ids:
        if name not in pins or not pins[name].source:
            library.require(name)
            raise UsageError(f"{name} was not added from a source, so there is nothing to compare it with.")
    return {name: pins[name] for name in ids} or pins


def outdated(library: Library, ids: Sequence[str] = ()) -> list[Outcome]:
    pins, repository, found = _chosen(library, ids), Repository.find(library.root), []
    for name, arrival in _fetch(library, pins):
        if arrival is None:
            found.append(Outcome(name, "gone"))
        elif arrival.pin.hash != pins[name].hash:
            base = _as_published(repository, name, pins[name], library.files(name))
            found.append(Outcome(name, "outdated", summary(base, arrival.files) if base else []))
    return found


def update(library: Library, ids: Sequence[str] = (), prefer: Side | None = None) -> list[Outcome]:
    fetched = dict(_fetch(library, _chosen(library, ids)))
    arrivals = {name: arrival for name, arrival in fetched.items() if arrival}
    gone = [Outcome(name, "gone") for name in fetched if name not in arrivals]
    return install(library, arrivals, "Update", prefer) + gone


def sync(library: Library) -> list[Outcome]:
    """Bring in what the lock names and the library lacks. What is there, with all it has learned, stays."""
    pins, repository = library.pins(), Repository.find(library.root)
    missing = {name: pin for name, pin in pins.items() if not library.files(name)}
    kept = {name: repository.skill_at(repository.head(), name) for name in missing} if repository else {}
    arrivals = {name: Arrival(files, pins[name]) for name, files in kept.items() if files}
    for name, arrival in _fetch(
        library, {name: pin for name, pin in missing.items() if name not in arrivals}, exact=True
    ):
        if not arrival or arrival.pin.hash != pins[name].hash:
            raise UsageError(
                f"{name} in {pins[name].source} is not what the lock names. See `skillkit update`."
            )
        arrivals[name] = Arrival(arrival.files, pins[name])
    others = [
        Outcome(name, "gone" if name in missing else "unchanged") for name in pins if name not in arrivals
    ]
    return install(library, arrivals, "Restore") + others


def _as_published(repository: Repository | None, skill_id: str, pin: Pin, present: Files) -> Files:
    """The version that the pin names. The library's history has it, even when its source no longer does."""
    if content_hash(present) == pin.hash:
        return present
    if not repository or not repository.head():
        return {}
    past = commits(repository, repository.places(skill_id), "--full-history", "HEAD")
    versions = (repository.skill_at(entry.commit, skill_id) for entry in past)
    return next((files for files in versions if content_hash(files) == pin.hash), {})


def install(
    library: Library, arrivals: Mapping[str, Arrival], verb: str, prefer: Side | None = None
) -> list[Outcome]:
    """One commit for all. A skill whose merge has a conflict stays as it was."""
    if not arrivals:
        return []
    library.require_room(arrivals)
    with library.writing() as repository:
        library.drop_lapsed()
        pins, outcomes = library.pins(), []
        paths: dict[str, str | None] = {}
        published: dict[str, str | None] = {}
        pending: dict[str, tuple[Files, Files]] = {}
        for name, (files, pin) in arrivals.items():
            present, old = library.files(name), pins.get(name)
            if present and present != files and (not old or old.source != pin.source):
                raise UsageError(f"The library has another skill named {name}. Remove or rename it first.")
            if present and (not old or old.hash == pin.hash):
                pins |= {name: pin} if old and (old.ref, old.source) != (pin.ref, pin.source) else {}
                outcomes.append(Outcome(name, "unchanged"))
                continue
            merged = merge(
                _as_published(repository, name, old, present) if old and present else {},
                present,
                files,
                prefer,
            )
            if merged.conflicts:
                outcomes.append(Outcome(name, "conflict", conflicts=merged.conflicts))
                continue
            pins[name] = pin
            paths |= library.paths(repository, name, edits(present, merged.files))
            if merged.files != files:
                published |= library.paths(repository, name, edits(present, files))
            if library.pending.has(name):
                carried = merge(present, library.files_in_use(name), merged.files)
                pending |= {} if carried.conflicts else {name: (carried.files, merged.files)}
            outcomes.append(
                Outcome(name, "updated", summary(present, merged.files))
                if present
                else Outcome(name, "added")
            )
        changed = [outcome.id for outcome in outcomes if outcome.status in ("added", "updated")]
        # Before the files arrive, so that no kill leaves a stranger's skill looking like the user's own.
        with editing_grants(library.state) as grants:
            grants.foreign |= {*changed}
        if paths := paths | library.lock_edit(repository, pins):
            _commit(
                repository,
                paths,
                published,
                verb,
                {name: pins[name] for name in changed or arrivals if name in pins},
            )
        for name, (files, over) in pending.items():
            library.pending.keep(name, files, over=over)
    return outcomes


def _commit(
    repository: Repository,
    paths: Mapping[str, str | None],
    published: Mapping[str, str | None],
    verb: str,
    pins: Mapping[str, Pin],
) -> None:
    what = next(iter(pins)) if len(pins) == 1 else f"{len(pins)} skills"
    origins = {f"Source: {pin.source} {pin.commit or ''}".strip() for pin in pins.values() if pin.source}
    # The source's own version becomes a second parent, where the next update finds its base.
    side = (
        repository.git.make_commit(
            [repository.head()], published, f"Note {what} as published\n", repository.git.person()
        )
        if published
        else None
    )
    message = f"{verb} {what}\n\n" + "\n".join(sorted(origins))
    repository.commit(paths, message.strip() + "\n", merged=side, adopt=UNTRACKED + DELETED)
