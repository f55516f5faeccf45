"""What extraction needs of a trace. It is small, holds no screen, and is cached beside the trace."""

import json
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from skillkit import slots
from skillkit.errors import UsageError
from skillkit.library.retrieval import terms
from skillkit.storage import write_private
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.moves import COORDINATE_SCALE
from skillkit_runtime.agent.safety.barred import barred_apps
from skillkit_runtime.agent.safety.risk import is_irreversible
from skillkit_runtime.agent.sight import is_opaque
from skillkit_runtime.learning.experience.wording import DONE, Wording, signature, trail
from skillkit_runtime.learning.held_out import instance_name, is_held_out, resembles_held_out
from skillkit_runtime.traces.store import TRACE, find_traces, load_trace, trace_folders
from skillkit_runtime.traces.trace import Episode, Step, Trace

_CACHE = "experience.json"


class Control(BaseModel):
    name: str
    role: str
    place: tuple[float, float]
    """As shares of the screen's diagonal."""
    xy: tuple[int, int]


class Deed(BaseModel):
    """One step, or the stopping at the end."""

    app: str
    page: str
    state: frozenset[int]
    trail: int
    words: str
    facts: frozenset[str]
    idle: bool = False
    irreversible: bool = False
    control: Control | None = None


class Record(BaseModel):
    """One episode."""

    trace: Path
    episode: int
    template: str
    instance: str | None
    """TASK@SEED, in an environment."""
    about: frozenset[str]
    """The stems of the instruction without its values."""
    said: tuple[str, ...] = ()
    """Those of the whole instruction, in order."""
    doubtful: frozenset[str] = frozenset()
    """Names in its deeds that may be the user's own words."""
    model: str | None
    """Set where a model chose every step."""
    succeeded: bool | None
    deeds: list[Deed]


class _Cached(BaseModel):
    format: Literal[1]
    stamp: tuple[int, int]
    """The trace's size and time of change."""
    records: list[Record]


def stems_of(text: str) -> tuple[str, ...]:
    return tuple(terms.stems(terms.words(text), "english"))


def _verdict(trace: Trace, episode: Episode) -> bool | None:
    """A demonstration shows how something is done, so it counts as a success. A killed run has no verdict."""
    shown = all(step.by in ("person", "script") for step in episode.steps)
    if shown and not (trace.model or trace.status):
        return episode.succeeded is not False
    return None if episode.succeeded and trace.status == "stopped" else episode.succeeded


def _unseen(step: Step) -> bool:
    """Whether it may have an effect that the tree does not show."""
    return bool(step.irreversible) or step.action.type in ("push", "pull") or is_opaque(step.screen)


def _deeds(wording: Wording, episode: Episode, succeeded: bool | None) -> Iterator[Deed]:
    steps = episode.steps

    def deed(screen: Screen, done: int, words: str) -> Deed:
        return Deed(
            app=screen.package,
            page=screen.page,
            state=signature(screen),
            trail=trail(steps[:done]),
            words=words,
            facts=wording.facts(screen),
        )

    for number, step in enumerate(steps):
        made, screen, target = deed(step.screen, number, wording.step(step)), step.screen, step.target
        # A success may end on a tap that leaves the tree as it was, such as a camera's shutter.
        closing = bool(succeeded) and step is steps[-1] and step.action.type == "tap"
        made.idle = step.changed_nothing and not closing and not _unseen(step)
        made.irreversible = bool(step.irreversible) or bool(
            target and step.action.type == "tap" and is_irreversible(screen, target)
        )
        name = wording.element(screen, target)
        if target and step.action.type in ("tap", "long_press", "type") and name[0] == name[-1] == '"':
            (x, y), diagonal = target.bounds.centre, abs(complex(screen.width, screen.height))
            xy = x * COORDINATE_SCALE // screen.width, y * COORDINATE_SCALE // screen.height
            made.control = Control(name=name, role=target.role, place=(x / diagonal, y / diagonal), xy=xy)
        yield made
    if episode.end:
        yield deed(episode.end, len(steps), DONE)


def _record(trace: Trace, number: int, folder: Path) -> Record:
    episode = trace.episodes[number]
    own_words = " ".join(slots.parts(slots.slotted(trace.instruction, slots.single(trace.args)))[::2])
    about, wording = frozenset(stems_of(own_words)), Wording(trace, episode)
    succeeded = _verdict(trace, episode)
    deeds = list(_deeds(wording, episode, succeeded))
    return Record(
        trace=folder,
        episode=number,
        template=trace.task or trace.skill or " ".join(sorted(about)),
        instance=trace.task and instance_name(trace.task, trace.seed),
        about=about,
        said=stems_of(trace.instruction),
        doubtful=frozenset(wording.doubtful),
        model=trace.model if all(step.by == "model" for step in episode.steps) else None,
        succeeded=succeeded,
        deeds=deeds,
    )


def records_of(trace: Trace, folder: Path) -> list[Record]:
    numbers = (n for n, episode in enumerate(trace.episodes) if episode.steps or episode.succeeded is False)
    return [_record(trace, number, folder) for number in numbers]


def _read(folder: Path) -> list[Record]:
    if not (folder / TRACE).is_file():
        return records_of(load_trace(folder), folder)
    file, before = (folder / TRACE).stat(), folder.stat()
    stamp = file.st_size, file.st_mtime_ns
    with suppress(OSError, ValueError):
        cached = _Cached.model_validate_json((folder / _CACHE).read_bytes())
        if cached.stamp == stamp:
            return [record.model_copy(update={"trace": folder}) for record in cached.records]
    trace = load_trace(folder)
    records = records_of(trace, folder)
    if trace.status:  # Until a run ends, its instruction may hold a password that is yet to be masked.
        with suppress(OSError):
            cached = _Cached(format=1, stamp=stamp, records=records)
            write_private(folder / _CACHE, cached.model_dump_json().encode())
            os.utime(folder, ns=(before.st_atime_ns, before.st_mtime_ns))  # Runs are put in order by it.
    return records


def _without_repeats(folders: Sequence[Path]) -> list[Path]:
    """A replay only repeats what its flow knows, so of each skill's the last is enough."""

    def identity(folder: Path) -> object:
        with suppress(OSError, ValueError, KeyError, TypeError):
            header = json.loads((folder / TRACE).read_bytes())
            actors = {step["by"] for episode in header["episodes"] for step in episode["steps"]}
            if header["status"] == "succeeded" and actors == {"flow"}:
                return header["library"], header["skill"]
        return folder

    return list({identity(folder): folder for folder in folders}.values())


def pool_folders(places: Iterable[Path]) -> list[Path]:
    """Of traces, recordings, or folders of them. With no place, of the user's own runs."""
    return _without_repeats(find_traces(places) or trace_folders())


def read_pool(places: Sequence[Path] = (), held_out: Collection[str] = ()) -> list[Record]:
    """Without what is held out, what shows a barred app, and those of the user's own runs that are damaged."""
    records, held_out, barred = list[Record](), set(held_out), barred_apps()
    for folder in pool_folders(places):
        with suppress(*(() if places else (UsageError, OSError))):
            records += _read(folder)
    resembles = resembles_held_out(held_out)
    return [
        record
        for record in records
        if not is_held_out(record.instance or record.template, held_out)
        and (record.instance or not resembles(record.said))
        and not any(deed.app in barred for deed in record.deeds)
    ]
