"""From one app's traces to entries, and from several apps' entries to their category's."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest

from pydantic import BaseModel, ConfigDict

from skillkit import slots
from skillkit_runtime.agent.prompting import render
from skillkit_runtime.learning.workflows.asking import ask_until_usable, linted
from skillkit_runtime.learning.workflows.entries import (
    Entry,
    Provenance,
    Refused,
    Wording,
    by_relevance,
    one_line,
)
from skillkit_runtime.learning.workflows.evidence import account, provenance_of
from skillkit_runtime.learning.workflows.lint import Lint
from skillkit_runtime.models.base import Message, Model
from skillkit_runtime.traces.trace import Episode, Trace

_EPISODES, _PER_STEP = 4, 160  # Of one prompt.
_CANDIDATES = 3

Progress = Callable[[str], None]


class _Twin(BaseModel):
    number: int = 0


class Merger(Wording, _Twin):
    model_config = ConfigDict(json_schema_extra={"required": ["number", *Wording.model_fields]})


def _silent(line: str) -> None:
    pass


def _kinds(traces: Sequence[Trace]) -> list[list[Trace]]:
    """The traces of each kind of task."""
    kinds = defaultdict[str, list[Trace]](list)
    for trace in traces:
        if trace.steps:
            wording = slots.slotted(trace.instruction, trace.args).casefold()
            kinds[trace.task or trace.skill or wording or trace.id].append(trace)
    return list(kinds.values())


def _examples(traces: Sequence[Trace]) -> list[tuple[Trace, Episode]]:
    """Successes and failures in turn, the shortest of each first."""
    episodes = sorted(
        ((t, e) for t in traces for e in t.episodes if e.steps), key=lambda pair: len(pair[1].steps)
    )
    by_outcome = ([pair for pair in episodes if _outcome(*pair) == name] for name in _OUTCOMES.values())
    return [pair for turn in zip_longest(*by_outcome) for pair in turn if pair][:_EPISODES]


_OUTCOMES = {True: "Succeeded", False: "Failed", None: "Not judged"}


def _outcome(trace: Trace, episode: Episode) -> str:
    if episode.succeeded is None and trace.status:
        return _OUTCOMES[trace.status == "succeeded" and episode is trace.episodes[-1]]
    return _OUTCOMES[episode.succeeded]


def _written(wording: Wording, provenance: Provenance, lint: Lint) -> Entry | None:
    return linted(wording.entry(provenance), lint) if wording.steps else None


def synthesise(
    model: Model, traces: Sequence[Trace], *, lint: Lint | None = None, progress: Progress = _silent
) -> list[Entry]:
    """At most one entry for each kind of task in one app's traces. `progress` is told why a kind gave none."""
    lint, entries = lint or Lint(traces), list[Entry]()
    for kind in _kinds(traces):
        examples = _examples(kind)
        accounts = [account(t.instruction, e, _outcome(t, e), per_step=_PER_STEP) for t, e in examples]
        messages = [
            Message("system", render("synthesising")),
            Message("user", render("synthesis", accounts=accounts)),
        ]
        write = partial(
            _written, provenance=provenance_of(model, [trace for trace, _ in examples]), lint=lint
        )
        outcome = ask_until_usable(model, messages, Wording, write)
        if outcome.made:
            entries = _with(entries, outcome.made)
            progress(f"Learned: {outcome.made.condition}")
        else:
            progress(f"Nothing from {kind[0].id}: {outcome.refusal or 'the model saw no workflow in it'}")
    return entries


def _with(entries: Sequence[Entry], new: Entry, instead_of: Entry | None = None) -> list[Entry]:
    """An entry that is there already only gains the new one's provenance."""
    old = instead_of or next((entry for entry in entries if entry.content == new.content), None)
    if old is None:
        return [*entries, new]
    joined = (new if instead_of else old).model_copy(update={"provenance": old.provenance | new.provenance})
    return [joined if entry is old else entry for entry in entries]


def _is_from(entry: Entry, apps: set[str]) -> bool:
    return bool(entry.provenance.apps) and apps.issuperset(entry.provenance.apps)


def _supersedes(new: Entry, old: Entry) -> bool:
    """The same app's entry for the same condition, or from the same runs, in other words."""
    same_runs = not set(old.provenance.runs).isdisjoint(new.provenance.runs)
    return old.content != new.content and (same_runs or old.content[0] == new.content[0])


def _merged(model: Model, entries: Sequence[Entry], new: Entry, apps: set[str], lint: Lint) -> list[Entry]:
    """If the model finds no twin, or its merger does not pass, both entries stay as they are."""
    foreign = [entry for entry in entries if not _is_from(entry, apps)]
    candidates = by_relevance(foreign, " ".join(new.lines))[:_CANDIDATES]
    if not candidates or any(entry.content == new.content for entry in entries):
        return _with(entries, new)

    def use(merger: Merger) -> list[Entry]:
        if merger.number == 0:
            return _with(entries, new)
        if not 1 <= merger.number <= len(candidates):
            raise Refused(f"there is no workflow number {merger.number}")
        twin = candidates[merger.number - 1]
        # A list that is left empty keeps both entries' lines, so that a merger loses none by omission.
        both = {
            key: [*dict.fromkeys([*getattr(twin, key), *getattr(new, key)])] for key in ("failures", "checks")
        }
        merger = merger.model_copy(
            update={key: lines for key, lines in both.items() if not getattr(merger, key)}
        )
        entry = merger.entry(new.provenance | provenance_of(model, []), twin)
        return _with(entries, linted(entry, lint, known={*twin.lines, *new.lines}), twin)

    request = render("consolidation", workflows=[one_line(entry) for entry in candidates], new=one_line(new))
    messages = [Message("system", render("consolidating")), Message("user", request.replace("<", "‹"))]
    outcome = ask_until_usable(model, messages, Merger, use, {"number": range(len(candidates) + 1)})
    return outcome.made or _with(entries, new)


def consolidate(model: Model, known: Sequence[Entry], learned: Sequence[Entry], lint: Lint) -> list[Entry]:
    """A category's entries with those learned from one more app. The model sees no app's name.

    It is asked only where another app has entries: those of a category's one app are a validated copy."""
    apps = {app for entry in learned for app in entry.provenance.apps}
    entries = [
        old for old in known if not (_is_from(old, apps) and any(_supersedes(new, old) for new in learned))
    ]
    for new in learned:
        entries = _merged(model, entries, Entry.model_validate(new.model_dump()), apps, lint)
    return entries
