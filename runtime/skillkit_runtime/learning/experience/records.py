"""What extraction needs of a trace. It is small, holds no screen, and is cached beside the trace."""

from collections.abc import Collection, Iterable, Iterator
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
from skillkit_runtime.learning.experience.wording import DONE, Wording, signature, trail
from skillkit_runtime.learning.held_out import instance_name, is_held_out
from skillkit_runtime.traces.store import TRACE, find_trace, load_trace, trace_folders
from skillkit_runtime.traces.trace import Episode, Trace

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
    model: str | None
    """Set where a model chose every step."""
    succeeded: bool | None
    deeds: list[Deed]


class _Cached(BaseModel):
    format: Literal[1]
    records: list[Record]


def stems_of(text: str) -> frozenset[str]:
    return frozenset(terms.stems(terms.words(text), "english"))


def _deeds(trace: Trace, episode: Episode) -> Iterator[Deed]:
    wording, steps = Wording(trace, episode), episode.steps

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
        # A submission may leave the screen as it was.
        made.idle = (
            step.changed_nothing and not step.irreversible and step.action.type not in ("push", "pull")
        )
        name = wording.element(screen, target)
        if target and step.action.type in ("tap", "long_press", "type") and name[0] == name[-1] == '"':
            (x, y), diagonal = target.bounds.centre, abs(complex(screen.width, screen.height))
            xy = x * COORDINATE_SCALE // screen.width, y * COORDINATE_SCALE // screen.height
            made.control = Control(name=name, role=target.role, place=(x / diagonal, y / diagonal), xy=xy)
        yield made
    if episode.end:
        yield deed(episode.end, len(steps), DONE)


def records_of(trace: Trace, folder: Path) -> list[Record]:
    """A plain recording shows how something is done, so it counts as a success."""
    own_words = " ".join(slots.parts(slots.slotted(trace.instruction, slots.single(trace.args)))[::2])
    about = stems_of(own_words)
    return [
        Record(
            trace=folder,
            episode=number,
            template=trace.task or trace.skill or " ".join(sorted(about)),
            instance=trace.task and instance_name(trace.task, trace.seed),
            about=about,
            model=trace.model if all(step.by == "model" for step in episode.steps) else None,
            succeeded=episode.succeeded if trace.model or trace.status else episode.succeeded is not False,
            deeds=list(_deeds(trace, episode)),
        )
        for number, episode in enumerate(trace.episodes)
        if episode.steps or episode.succeeded is False
    ]


def _read(folder: Path) -> list[Record]:
    with suppress(OSError, ValueError):
        cached = _Cached.model_validate_json((folder / _CACHE).read_bytes()).records
        return [record.model_copy(update={"trace": folder}) for record in cached]
    trace = load_trace(folder)
    records = records_of(trace, folder)
    if trace.status:  # Without one it is a recording of the user's, or a run that goes on.
        with suppress(OSError):
            write_private(folder / _CACHE, _Cached(format=1, records=records).model_dump_json().encode())
    return records


def read_pool(places: Iterable[Path] = (), held_out: Collection[str] = ()) -> list[Record]:
    """Of traces, recordings, or folders of them. With no place, of the user's own runs but for damaged ones."""
    records, places = list[Record](), list(places)
    for place in places:
        inside = sorted(path.parent for name in (TRACE, "recording.json") for path in place.rglob(name))
        records += [record for folder in inside or [find_trace(place)] for record in _read(folder.resolve())]
    for folder in [] if places else trace_folders():
        with suppress(UsageError, OSError):
            records += _read(folder)
    held_out = set(held_out)
    return [record for record in records if not is_held_out(record.instance or record.template, held_out)]
