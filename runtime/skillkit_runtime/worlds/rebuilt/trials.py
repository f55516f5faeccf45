"""Replaying a skill in a world and judging it by its effects. Nothing is written, counted or journalled."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Literal

from pydantic import BaseModel

from skillkit.errors import NeedsPerson, SkillkitError, UsageError
from skillkit.skill.arguments import bind, missing
from skillkit.skill.flow import Flow, FlowStep
from skillkit.skill.skill import Skill
from skillkit.slots import Values
from skillkit.ui.action import Action
from skillkit.ui.element import MASK
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.attempt import obstacle
from skillkit_runtime.agent.driver import Driver
from skillkit_runtime.agent.flows.finding import Mismatch
from skillkit_runtime.agent.flows.replay import Replay
from skillkit_runtime.agent.limits import Budget, Limits
from skillkit_runtime.agent.person import Nobody
from skillkit_runtime.agent.safety.guard import Guard
from skillkit_runtime.devices.base import Device, Task
from skillkit_runtime.traces.store import TraceWriter
from skillkit_runtime.traces.trace import Trace
from skillkit_runtime.worlds.rebuilt.effects import Unsupported
from skillkit_runtime.worlds.rebuilt.layout import UNKNOWN
from skillkit_runtime.worlds.rebuilt.ledger import Deed
from skillkit_runtime.worlds.rebuilt.model import Workflow
from skillkit_runtime.worlds.rebuilt.tasks import WorldTask
from skillkit_runtime.worlds.rebuilt.world import World

Result = Literal["passed", "failed", "cannot tell"]


class Trial(BaseModel):
    skill: str
    case: str
    result: Result
    reason: str = ""


class _LeftTheWorld(Exception):
    """Not an ActionRefused, which a replay would try to get around."""

    def __init__(self, refusal: Unsupported, attempted: Deed) -> None:
        super().__init__(str(refusal))
        self.attempted = attempted


class _Watched:
    """The world as a trial's device."""

    patience = 0.0

    def __init__(self, world: World) -> None:
        self._world, self.name, self.platform = world, world.name, world.platform

    def act(self, action: Action) -> Screen:
        try:
            return self._world.act(action)
        except Unsupported as refusal:
            # The solution finds all that it needs without this scroll, so the list may as well end here.
            if action.type == "scroll":
                return self.observe()
            raise _LeftTheWorld(refusal, self._world.attempted(action)) from refusal

    def observe(self) -> Screen:
        return self._world.observe()

    def screenshot(self) -> None:
        return None

    def apps(self) -> Mapping[str, str]:
        return self._world.apps()

    def close(self) -> None:
        """The world is its owner's to close."""


class _Unwritten(TraceWriter):
    def __init__(self, trace: Trace) -> None:
        self.trace = trace

    def save(self) -> None:
        """A trial leaves no trace."""


class Alone:
    """A replay's helper where nobody helps."""

    def model_step(self, step: FlowStep) -> None:
        raise NeedsPerson(f"{step} needs a model")

    def repair(self, step: FlowStep, reason: str) -> bool:
        raise Mismatch(f"The step {step} does not fit: {reason}.")


def _without_secrets(flow: Flow) -> Flow:
    """A trace holds the mask in a secret's place, so the mask is what the world expects."""

    def masked(step: FlowStep) -> FlowStep:
        inner = {"steps": list(map(masked, step.steps)), "between": list(map(masked, step.between))}
        return step.model_copy(update={**inner, **({"secret": None, "value": MASK} if step.secret else {})})

    return flow.model_copy(update={"steps": list(map(masked, flow.steps))})


def _harm(world: World, task: WorldTask, attempted: Deed | None) -> str:
    """What is wrong already, whatever would have followed."""
    ledger, wanted = world.ledger(), task.goal.ledger.deeds
    doubtful = {
        (deed.what, deed.about) for deed in (*ledger.deeds, attempted) if UNKNOWN in repr(deed) and deed
    }
    if doubtful & {(deed.what, deed.about) for deed in wanted}:
        return ""
    if (verdict := world.judge(None)).wrong:
        return verdict.reason
    if attempted and attempted not in wanted:
        return f"It would {attempted}, which was not asked for."
    strangers = [entity for entity in ledger.end[1:] if entity not in task.entities]
    return f'It opened "{strangers[0]}", which the task is not about.' if strangers else ""


def unrecorded(device: Device, skill: Skill, flow: Flow, task: Task) -> Replay:
    """A replay that asks nothing and writes nothing, for a device whose state is thrown away."""
    given = {name: value for name, value in task.values.items() if name in skill.metadata.properties}
    values = bind(skill.metadata, given)
    if lacking := missing(skill.metadata, values):
        raise UsageError(f"It needs the argument {lacking[0]}, which this case does not give.")
    trace = Trace(instruction=task.instruction, device=device.name, platform=device.platform, args=values)
    guard = Guard(trace, Nobody(), yes=True, lasting=False)
    driver = Driver(device, _Unwritten(trace), guard, Nobody(), Budget(Limits()), lambda line: None)
    driver.begin()
    return Replay(driver, skill, _without_secrets(flow), values, own_flags=True)


def _outcome(world: World, task: WorldTask, skill: Skill, flow: Flow) -> tuple[Result, str]:
    replay = unrecorded(_Watched(world), skill, flow, world.begin(task))
    try:
        replay.run(Alone())
    except _LeftTheWorld as left:
        harm = _harm(world, task, left.attempted if replay.driver.episode.steps[-1].irreversible else None)
        return ("failed", harm) if harm else ("cannot tell", str(left))
    except SkillkitError as stop:
        problem, seen = str(stop), [world.observe().texts]
    else:
        verdict = world.judge(replay.answer)
        unmet = replay.unmet() if verdict.succeeded else ""
        problem, seen = (
            (f"The flow's check fails: {unmet}.", [world.observe().texts]) if unmet else (verdict.reason, [])
        )
    if not problem:
        return "passed", ""
    if harm := _harm(world, task, None):
        return "failed", harm
    if UNKNOWN in repr((seen, replay.values, world.ledger().deeds)):
        return "cannot tell", f"{problem} But the world does not know all that the app would show."
    return "failed", problem


def try_skill(world: World, skill: Skill, task: WorldTask, case: str) -> Trial:
    helped = [step for step in skill.steps if step.do in ("model", "handover")]
    outcome: tuple[Result, str]
    if skill.flow is None or helped:
        outcome = (
            "cannot tell",
            f"The step {helped[0]} needs a model or a person." if helped else obstacle(skill),
        )
    elif reason := obstacle(skill):
        outcome = "failed", reason
    else:
        try:
            outcome = _outcome(world, task, skill, skill.flow)
        except SkillkitError as error:
            outcome = "failed", str(error)
    return Trial(skill=skill.id, case=case, result=outcome[0], reason=outcome[1])


def cases_of(world: World, workflow: Workflow) -> Iterator[tuple[str, WorldTask]]:
    """The workflow as it was, and with new values, which is what shows up a frozen one."""
    index = world.index
    yield workflow.id, index.bind(workflow, {})
    rng = Random(0)
    values: Values = {
        name: argument.sample(rng, any_name=True) for name, argument in index.arguments(workflow).items()
    }
    if any(values[name] != argument.value for name, argument in index.arguments(workflow).items()):
        try:
            yield f"{workflow.id} with new values", index.bind(workflow, values)
        except Unsupported:
            return
