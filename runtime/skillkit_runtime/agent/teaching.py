"""Demonstrations become a skill, with no model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from skillkit import slots
from skillkit.errors import NeedsPerson, UsageError
from skillkit.library.library import Library, checked_id
from skillkit.skill.metadata import Metadata
from skillkit.skill.skill import PLAN, Skill
from skillkit.ui.element import MASK
from skillkit.ui.ownership import WORD, ordinary
from skillkit_runtime.agent.attempt import obstacle, why_no_replay
from skillkit_runtime.agent.flows.acts import is_key
from skillkit_runtime.agent.flows.compiler import Compiled, Demonstration, compile_flow
from skillkit_runtime.agent.flows.context import privacy_of
from skillkit_runtime.agent.flows.inference import phrasing
from skillkit_runtime.agent.flows.signature import with_phrasing
from skillkit_runtime.agent.keeper import Gate, Keeper
from skillkit_runtime.agent.naming import app_label, slug
from skillkit_runtime.agent.person import Person, agrees
from skillkit_runtime.agent.safety.risk import risk_of
from skillkit_runtime.traces.store import TraceWriter
from skillkit_runtime.traces.trace import Episode, Trace

_FILLERS = frozenset(
    {"a", "an", "the", "my", "to", "for", "of", "on", "in", "at", "and", "with", "from", "is", "as", "it"}
)


@dataclass(frozen=True)
class Taught:
    skill: Skill
    commits: list[str]
    branch: str | None
    obstacle: str
    """Why it does not replay with no model, or nothing."""


def _without_codes(episode: Episode) -> None:
    """A code that was tapped into a password field is the person's to enter each time, and is kept nowhere."""
    kept, entering = [], False
    for step in episode.steps:
        masked = any(
            element.password or MASK[0] in element.text for element in (step.after or step.screen).elements
        )
        if is_key(step.screen, step.target) and (
            entering or masked or any(e.password for e in step.screen.elements)
        ):
            entering = True
        else:
            kept.append(step.model_copy(update={"handover": "Enter your code."}) if entering else step)
            entering = False
    if entering:
        raise UsageError(
            "The demonstration ends with a code, which is never kept. Show one more step after it."
        )
    episode.steps = kept


def classify(trace: Trace, person: Person) -> None:
    """Ask which steps cannot be undone. With nobody to ask, the labels speak, and the rest is asked at a replay."""
    steps = [
        step for step in trace.episodes[-1].steps if step.action.type in ("tap", "long_press", "swipe", "key")
    ]
    for step in steps:
        step.irreversible = risk_of(step.screen, step.action) == "irreversible" or step.irreversible
    if all(step.irreversible is not None for step in steps):
        return
    listing = [
        f"{n}. {step}{' (cannot be undone)' if step.irreversible else ''}" for n, step in enumerate(steps, 1)
    ]
    question = "Which other steps cannot be undone? Give their numbers, or nothing."
    try:
        while True:
            numbers = person.ask("\n  ".join([question, *listing])).replace(",", " ").split()
            if all(number.isdecimal() and 1 <= int(number) <= len(steps) for number in numbers):
                break
    except NeedsPerson:
        return
    for number, step in enumerate(steps, 1):
        step.irreversible = bool(step.irreversible) or number in map(int, numbers)


def named_skill(instruction: str, values: slots.Values, platform: str, name: str | None = None) -> Skill:
    """A skill with nothing in it yet, described by the instruction's own words."""
    sentence = phrasing(instruction, values)
    words = [word.lower() for word in WORD.findall(" ".join(slots.parts(sentence)[::2]))]
    words = list(dict.fromkeys(word for word in words if word not in _FILLERS and len(word) > 1)) or words
    metadata = Metadata(
        format=1,
        id=checked_id(name) if name else slug(" ".join(words[:4])),
        intent=sentence,
        apps=[],
        platform=platform,
        keywords=[word for word in words if ordinary(word)][:8],
        status="draft",
    )
    return Skill.new(metadata, "1. Do the task.\n")


def with_plan(skill: Skill) -> Skill:
    """The flow in words, as the plan that a model follows when it has to take over."""

    def said(name: str | None) -> str:
        if name is None:
            return ""
        locator = skill.locators.locators[name][0]
        label = (
            f'"{locator.label}"'
            if locator.label not in (None, slots.ANYTHING)
            else f"the {name.replace('_', ' ')}"
        )
        return f'{label} beside "{locator.near}"' if locator.near else label

    steps = skill.steps
    lines = [step.model_copy(update={"target": said(step.target), "scroll": None}) for step in steps]
    return skill.with_files({PLAN: "".join(f"{number}. {line}\n" for number, line in enumerate(lines, 1))})


def keep_shown(
    library: Library,
    runs: Sequence[Trace],
    compiled: Compiled,
    stored: Skill | None,
    *,
    cause: str,
    name: str | None = None,
    apps: Mapping[str, str] | None = None,
    gate: Gate | None = None,
) -> Skill:
    """Commit the flow that was compiled from `runs`, as a new skill or as the stored one's."""
    first, labels = runs[0], {package: label for label, package in (apps or {}).items()}
    skill = stored or named_skill(first.instruction, compiled.values[0], first.platform, name)
    if stored and not _same_arguments(stored, compiled):
        skill = skill.with_metadata(arguments={}, phrasings=[])
    skill = compiled.into(skill)
    skill = skill.with_metadata(status="draft" if obstacle(skill) else "verified")
    for run, values in zip(runs, compiled.values, strict=True):
        skill, run.args = with_phrasing(skill, run.instruction, values, run.args), values
    if stored is None:
        skill = with_plan(skill).with_metadata(
            apps=[labels.get(p) or app_label(p) for p in compiled.packages]
        )
    public = [*compiled.words, *labels.values(), (name or "").replace("-", " ")]
    if all(step.by != "host" for step in first.steps):
        public += skill.metadata.phrasings  # The user wrote them in order to teach them.
    privacy = privacy_of(first.instruction, first.args, [run.episodes[-1] for run in runs], public)
    skill = Keeper(library, first, stored, lambda: privacy, gate).keep(skill, "Teach", cause, proven=True)
    for run in runs:
        run.skill = skill.id
    return skill


def teach(library: Library, traces: Sequence[Trace], person: Person, *, name: str | None = None) -> Taught:
    for trace in traces:
        unfinished = trace.library is not None and trace.status != "succeeded"
        if (
            unfinished
            or not trace.instruction.strip()
            or not trace.episodes
            or trace.episodes[-1].succeeded is False
        ):
            raise UsageError(
                f"{trace.id} is no demonstration: it needs an instruction, and must have succeeded."
            )
        _without_codes(trace.episodes[-1])
        classify(trace, person)
    demonstrations = [Demonstration(trace.instruction, trace.args, trace.episodes[-1]) for trace in traces]
    compiled = compile_flow(demonstrations, lambda question: agrees(person, question))
    found = library.index.search(traces[0].instruction, apps=compiled.packages, platform=traces[0].platform)
    match = None if name else found.match
    known = name or (match and match.id)
    stored = library.get(known) if known and library.has(known) else None
    shown = {"instruction", "device", "platform", "args"}
    runs = [
        Trace(
            **trace.model_dump(include=shown),
            episodes=trace.episodes[-1:],
            library=str(library.root),
            status="succeeded",
        )
        for trace in traces
    ]
    cause = f"Compiled from {len(traces)} demonstration{'s' * (len(traces) > 1)}."
    skill = keep_shown(library, runs, compiled, stored, cause=cause, name=name)
    for run in runs:
        TraceWriter(run).save()
    return Taught(skill, runs[0].commits, runs[0].branch, why_no_replay(skill))


def _same_arguments(skill: Skill, compiled: Compiled) -> bool:
    return set(skill.metadata.properties) <= {name for values in compiled.values for name in values}
