"""Tasks from a read-only index of a validated world. Each is solved once before it is handed out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from skillkit import slots
from skillkit.slots import Value, Values
from skillkit.ui.action import Action
from skillkit_runtime.agent.naming import slug
from skillkit_runtime.devices.base import THEN, ActionRefused
from skillkit_runtime.traces.trace import Step
from skillkit_runtime.worlds.rebuilt.arguments import Argument, arguments_of
from skillkit_runtime.worlds.rebuilt.effects import Unsupported
from skillkit_runtime.worlds.rebuilt.kernel import Kernel
from skillkit_runtime.worlds.rebuilt.layout import UNKNOWN
from skillkit_runtime.worlds.rebuilt.ledger import Goal
from skillkit_runtime.worlds.rebuilt.model import AppModel, Launch, Workflow
from skillkit_runtime.worlds.rebuilt.renaming import Renaming
from skillkit_runtime.worlds.rebuilt.verify import aimed

Part = tuple[Workflow, Values]
"""A workflow, and new values for some of its arguments."""

_TRIES = 8


@dataclass(frozen=True)
class WorldTask:
    instruction: str
    values: Values
    launch: Launch
    renamed: Mapping[str, str]
    solution: Sequence[Action]
    goal: Goal
    entities: frozenset[str]
    """Those that the solution opens."""


def _replaced(text: str, changes: Mapping[str, str]) -> str:
    names = {f"v{n}": old for n, old in enumerate(changes)}
    return slots.fill(slots.slotted(text, names), {name: changes[old] for name, old in names.items()})


def _together(launches: Sequence[Launch]) -> Launch:
    """Each app holds the data of the first workflow that uses it."""
    return Launch(
        start=launches[0].start,
        apps={app: view for launch in reversed(launches) for app, view in launch.apps.items()},
        views=list(dict.fromkeys(view for launch in launches for view in launch.views)),
    )


class TaskIndex:
    """Its methods raise Unsupported where the world lacks what a task would need."""

    def __init__(self, model: AppModel) -> None:
        self.model, self._kernel = model, Kernel(model)
        self._arguments: dict[int, tuple[Workflow, dict[str, Argument]]] = {}

    @cached_property
    def operations(self) -> Mapping[str, Sequence[Workflow]]:
        """The reproduced workflows, grouped by their skill or by their instruction without its values."""
        found: dict[str, list[Workflow]] = {}
        for workflow in self.model.workflows:
            texts = [
                text
                for argument in self.arguments(workflow).values()
                for text in slots.texts_of(argument.value)
            ]
            words = _replaced(workflow.instruction, dict.fromkeys(texts, ""))
            found.setdefault(workflow.skill or slug(words if words.strip() else workflow.id), []).append(
                workflow
            )
        return found

    def arguments(self, workflow: Workflow) -> Mapping[str, Argument]:
        if id(workflow) not in self._arguments:
            self._arguments[id(workflow)] = workflow, arguments_of(self.model, workflow)
        return self._arguments[id(workflow)][1]

    def new_values(self, workflow: Workflow, rng: Random) -> dict[str, Value]:
        return {name: argument.sample(rng) for name, argument in self.arguments(workflow).items()}

    def sample(self, name: str, seed: int) -> WorldTask:
        """An operation, or several joined by +, with new values. The same name and seed give the same task."""
        if unknown := [part for part in name.split(THEN) if part not in self.operations]:
            raise Unsupported(f"The world has no task {unknown[0]}. It has: {', '.join(self.operations)}.")
        rng = Random(f"{name} {seed}")

        def drawn(*, rebound: bool) -> WorldTask:
            workflows = [rng.choice(self.operations[part]) for part in name.split(THEN)]
            return self.compose([(w, self.new_values(w, rng) if rebound else {}) for w in workflows])

        for _ in range(_TRIES):
            try:
                return drawn(rebound=True)
            except Unsupported:
                continue
        return drawn(rebound=False)

    def bind(self, workflow: Workflow, values: Values) -> WorldTask:
        return self.compose([(workflow, values)])

    def compose(self, parts: Sequence[Part]) -> WorldTask:
        """The parts one after the other, each from its app's first page. Only the last one's answer counts."""
        changes = [self._changes(*part) for part in parts]
        renamed = {old: new for entities, _ in changes for old, new in entities.items()}
        if len({*renamed, *renamed.values()}) < 2 * len(renamed):
            raise Unsupported("Two entities would get the same name.")
        launch, kernel = _together([workflow.launch for workflow, _ in parts]), self._kernel
        kernel.start(launch, renamed)
        untouched, renaming = kernel.ledger(), Renaming(renamed)
        solution, entities, sentences = list[Action](), set[str](), list[str]()
        for number, ((workflow, _), (own, typed)) in enumerate(zip(parts, changes, strict=True)):
            for view, planned in self._moves(workflow, from_first_page=number > 0):
                action = planned
                if planned.type == "type":
                    action = planned.model_copy(update={"text": _replaced(planned.text, own | typed)})
                try:
                    solution.append(
                        aimed(action, renaming.screen(self.model.layout(view).screen), kernel.observe())
                    )
                    kernel.act(solution[-1])
                except ActionRefused as refusal:
                    raise Unsupported(f"{workflow.id} cannot be done so: {refusal}") from refusal
                entities.update(kernel.ledger().end[1:])
            sentences.append(_replaced(workflow.instruction or self._in_words(workflow), own | typed))
        last, (own, typed) = parts[-1][0], changes[-1]
        goal = Goal(kernel.ledger(), last.answer and _replaced(last.answer, own | typed))
        if UNKNOWN in repr(goal) or (goal.answer and len(parts) > 1 and not self._shows(goal.answer)):
            raise Unsupported("The task would rest on something that no trace has shown.")
        if goal.judge(untouched, None).succeeded:
            raise Unsupported(f"The world shows nothing by which to tell that {last.id} was done.")
        values = {n: given.get(n, a.value) for w, given in parts for n, a in self.arguments(w).items()}
        instruction = ". Then: ".join([*(text.rstrip(". ") for text in sentences[:-1]), sentences[-1]])
        return WorldTask(instruction, values, launch, renamed, solution, goal, frozenset(entities))

    def _shows(self, text: str) -> bool:
        return any(slots.occurs(text, shown) for shown in self._kernel.observe().texts)

    def _changes(self, workflow: Workflow, values: Values) -> tuple[dict[str, str], dict[str, str]]:
        """Old to new: the entities' names, and the typed values."""
        arguments, entities, typed = self.arguments(workflow), dict[str, str](), dict[str, str]()
        for name, value in values.items():
            if name not in arguments:
                raise Unsupported(f"{workflow.id} has no argument {name}.")
            old, new = slots.texts_of(arguments[name].value), slots.texts_of(value)
            if old != new and (arguments[name].kind == "fixed" or len(old) != len(new) or not all(new)):
                raise Unsupported(f"No trace shows how to give {name} such a value.")
            (entities if arguments[name].kind == "entity" else typed).update(
                (before, after) for before, after in zip(old, new, strict=True) if before != after
            )
        return entities, typed

    def _moves(self, workflow: Workflow, *, from_first_page: bool) -> list[tuple[str, Action]]:
        moves = [(move.view, move.action) for move in workflow.moves]
        if not from_first_page:
            return moves
        view, first = moves[0]
        if first.type != "launch":
            moves.insert(0, (view, Action(type="launch", app=self.model.layout(view).screen.package)))
        opened = set[str]()
        for number, (view, action) in enumerate(moves):
            if action.type == "launch" and action.app not in opened:
                opened.add(action.app)
                moves[number] = view, Action(type="launch", app=action.app, fresh=True)
        return moves

    def _in_words(self, workflow: Workflow) -> str:
        steps = (
            Step(screen=self.model.layout(move.view).screen, action=move.action) for move in workflow.moves
        )
        return ", then ".join(map(str, steps))
