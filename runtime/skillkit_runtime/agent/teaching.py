"""Demonstrations become a skill, with no model."""

from collections.abc import Sequence
from dataclasses import dataclass

from skillkit import slots
from skillkit.errors import NeedsPerson, UsageError
from skillkit.library.library import Library, checked_id
from skillkit.skill.flow import flattened
from skillkit.skill.metadata import Metadata
from skillkit.skill.skill import PLAN, Skill
from skillkit.ui.ownership import WORD, ordinary
from skillkit_runtime.agent.attempt import obstacle
from skillkit_runtime.agent.choosing import slug
from skillkit_runtime.agent.flows.compiler import (
    Compiled,
    Demonstration,
    compile_flow,
    privacy_of,
    with_phrasing,
)
from skillkit_runtime.agent.flows.inference import phrasing
from skillkit_runtime.agent.keeper import Keeper
from skillkit_runtime.agent.person import Person, agrees
from skillkit_runtime.agent.safety.risk import risk_of
from skillkit_runtime.traces.store import TraceWriter
from skillkit_runtime.traces.trace import Trace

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

    steps = flattened(skill.flow.steps if skill.flow else [])
    lines = [step.model_copy(update={"target": said(step.target), "scroll": None}) for step in steps]
    return skill.with_files({PLAN: "".join(f"{number}. {line}\n" for number, line in enumerate(lines, 1))})


def _app_name(package: str) -> str:
    return package if "://" in package else package.rpartition(".")[2].title()


def teach(library: Library, traces: Sequence[Trace], person: Person, *, name: str | None = None) -> Taught:
    for trace in traces:
        if not trace.instruction.strip() or not trace.episodes or trace.episodes[-1].succeeded is False:
            raise UsageError(
                f"{trace.id} is no demonstration: it needs an instruction, and must not have failed."
            )
        classify(trace, person)
    first = traces[0]
    demonstrations = [Demonstration(trace.instruction, trace.args, trace.episodes[-1]) for trace in traces]
    compiled = compile_flow(demonstrations, lambda question: agrees(person, question))
    match = None if name else library.index.search(first.instruction, platform=first.platform).match
    known = name or (match and match.id)
    stored = library.get(known) if known and library.has(known) else None
    skill = stored or named_skill(first.instruction, compiled.values[0], first.platform, name)
    skill = compiled.into(
        skill.with_metadata(arguments={}, phrasings=[])
        if stored and not _same_arguments(stored, compiled)
        else skill
    )
    for trace, values in zip(traces, compiled.values, strict=True):
        skill = with_phrasing(skill, trace.instruction, values, trace.args)
    if stored is None:
        skill = with_plan(skill).with_metadata(apps=[_app_name(package) for package in compiled.packages])
    record = first.model_copy(
        update={
            "id": Trace().id,
            "args": compiled.values[0],
            "library": str(library.root),
            "status": "succeeded",
            "commits": [],
        }
    )
    episodes = [demonstration.episode for demonstration in demonstrations]
    keeper = Keeper(
        library,
        record,
        stored,
        lambda: privacy_of(
            first.instruction,
            record.args,
            episodes,
            approved=[*compiled.words, (name or "").replace("-", " ")],
        ),
    )
    count = f"{len(traces)} demonstration{'s' * (len(traces) > 1)}"
    skill = keeper.keep(
        skill.with_metadata(status="verified"), "Teach", f"Compiled from {count}.", proven=True
    )
    TraceWriter(record).save()
    needs_model = [n for n, step in enumerate(flattened(compiled.flow.steps), 1) if step.do == "model"]
    why_not = obstacle(skill) or (f"Step {needs_model[0]} needs a model." if needs_model else "")
    return Taught(skill, record.commits, record.branch, why_not)


def _same_arguments(skill: Skill, compiled: Compiled) -> bool:
    return set(skill.metadata.properties) <= {name for values in compiled.values for name in values}
