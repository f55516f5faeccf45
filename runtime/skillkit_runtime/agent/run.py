"""One run from start to report: its trace, budget, guard and driver, whoever does the acting."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from skillkit.errors import SkillkitError, UsageError
from skillkit.library.library import Library
from skillkit.limits import check_argument, check_instruction
from skillkit.skill.privacy import Privacy
from skillkit.skill.skill import Skill
from skillkit.slots import Value, Values, as_text
from skillkit_runtime.agent.driver import Driver
from skillkit_runtime.agent.flows.context import privacy_of
from skillkit_runtime.agent.guidance import Briefing
from skillkit_runtime.agent.limits import Budget, Limits, MeteredModel
from skillkit_runtime.agent.person import Nobody, Person
from skillkit_runtime.agent.safety import journal
from skillkit_runtime.agent.safety.guard import Guard
from skillkit_runtime.agent.safety.secrets import Secrets
from skillkit_runtime.devices.base import Device
from skillkit_runtime.models.base import Model
from skillkit_runtime.traces.masking import without_passwords
from skillkit_runtime.traces.store import TraceWriter, prune
from skillkit_runtime.traces.trace import Status, Trace

_NOT_CLEARED = "The journal could not be cleared, so `skillkit resolve` is needed"


@dataclass(frozen=True)
class Method:
    """The parts of the loop that an evaluation may switch off."""

    skills: bool = True
    flows: bool = True
    learns: bool = True


@dataclass(frozen=True)
class Setup:
    device: Device
    library: Library
    model: Model | None = None
    person: Person = field(default_factory=Nobody)
    limits: Limits = field(default_factory=Limits)
    yes: bool = False
    """Answers the questions before irreversible actions, and no others."""
    throwaway: bool = False
    """The device's state ends with the run, as the built-in demo phone's does."""
    starters: bool = True
    """Whether the starter skills are offered on the demo phone."""
    gate: Callable[[Skill, Skill], str] | None = None
    """Given a verified skill and its proven edit, says why the edit must wait for review, or nothing."""
    progress: Callable[[str], None] = lambda line: None
    briefing: Briefing = field(default_factory=Briefing)
    traces: Path | None = None
    """Where traces go that are not the user's own experience, as those of an evaluation."""
    task: str | None = None
    """The environment's name for the kind of task."""
    seed: int | None = None
    method: Method = field(default_factory=Method)


class Result(BaseModel):
    status: Status
    reason: str
    answer: str | None
    skill: str | None
    args: dict[str, Value]
    steps: int
    attempts: int
    model_calls: int
    tokens: int
    cost: float | None
    seconds: float
    commits: list[str]
    branch: str | None
    trace: str
    fault: bool = False
    """It failed because the device, the disk or the model's server did."""
    changes: list[str] = []
    """On the built-in demo phone: what it now holds that it did not."""
    _journalled: list[str] = []

    @property
    def exit_code(self) -> int:
        return {"succeeded": 0, "failed": 1, "stopped": 3}[self.status]

    def acknowledge(self) -> str:
        """Call it once the user has this result. Until then a success's effects stay in the journal, since
        whoever was not told would do the task again. Gives what went wrong, which `reason` gains too."""
        entries, self._journalled = self._journalled, []
        try:
            if entries:
                journal.resolve(*entries)
        except (SkillkitError, OSError) as error:
            self.reason = _with_remark(self.reason, _NOT_CLEARED, error)
            return self.reason
        return ""


def _with_remark(reason: str, trouble: str, error: Exception) -> str:
    return f"{reason} {trouble}: {str(error).rstrip('.')}.".strip()


def check_task(instruction: str, given: Values, person: Person) -> None:
    """Raises UsageError for a task that no model and no trace may get."""
    if not instruction.strip():
        raise UsageError("The instruction is empty.")
    check_instruction(instruction)
    for argument, value in given.items():
        check_argument(argument, as_text(value))
    if name := Secrets(person).named_in("\n".join([instruction, *map(as_text, given.values())])):
        raise UsageError(f"The task holds the value of the secret {name}. Leave it out: it is typed by name.")


class Run:
    def __init__(self, setup: Setup, instruction: str, given: Values) -> None:
        check_task(instruction, given, setup.person)
        device = setup.device
        self.setup = setup
        self.trace = Trace(
            instruction=instruction,
            device=device.name,
            platform=device.platform,
            model=setup.model and setup.model.name,
            library=str(setup.library.root),
            task=setup.task,
            seed=setup.seed,
        )
        self.budget = Budget(setup.limits)
        self.model = MeteredModel(setup.model, self.budget) if setup.model else None
        self.guard = Guard(self.trace, setup.person, yes=setup.yes, lasting=not setup.throwaway)
        writer = TraceWriter(self.trace, setup.traces and setup.traces / self.trace.id)
        self.driver = Driver(device, writer, self.guard, setup.person, self.budget, setup.progress)

    def privacy(self) -> Privacy:
        return privacy_of(
            self.trace.instruction, self.trace.args, self.trace.episodes, self.setup.device.apps()
        )

    @contextmanager
    def aside(self, trouble: str) -> Iterator[None]:
        """What goes wrong in here is only remarked on: told that a done task failed, a user would do it again."""
        try:
            yield
        except (SkillkitError, OSError) as error:
            self.trace.reason = _with_remark(self.trace.reason, trouble, error)

    def finish(self, status: Status, reason: str = "") -> Result:
        trace, usage, writer = self.trace, self.budget.usage, self.driver.writer
        succeeded = status == "succeeded"  # Only a success shows what an action did.
        if unknown := "" if succeeded else self.guard.unknown():
            status = "stopped"
        trace.status, trace.usage, trace.seconds = status, usage, self.budget.seconds
        trace.reason = " ".join(filter(None, (reason, unknown, trace.reason)))
        with self.aside("Its trace could not be saved"):
            writer.save()
            if self.setup.traces is None:
                prune()
        if not succeeded:
            with self.aside(_NOT_CLEARED):
                self.guard.resolve_questions()
        trace = without_passwords(trace, writer.passwords)
        result = Result(
            status=status,
            reason=trace.reason,
            answer=trace.episodes[-1].answer if trace.episodes and succeeded else None,
            skill=trace.skill,
            args=trace.args,
            steps=len(trace.steps),
            attempts=len(trace.episodes),
            model_calls=usage.calls,
            tokens=usage.tokens,
            cost=usage.cost,
            seconds=round(trace.seconds, 3),
            commits=trace.commits,
            branch=trace.branch,
            trace=str(writer.folder),
        )
        result._journalled = self.guard.journalled if succeeded else []
        return result
