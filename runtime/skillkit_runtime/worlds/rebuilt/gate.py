"""The gate: before an edit to a verified skill is accepted, its earlier successful cases run again."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from skillkit.errors import SkillkitError
from skillkit.library.library import Library
from skillkit.skill.skill import Skill
from skillkit.storage import home
from skillkit_runtime.agent.flows.checking import matches
from skillkit_runtime.traces.store import TRACE, load_trace, trace_folders
from skillkit_runtime.traces.trace import Trace
from skillkit_runtime.worlds.rebuilt.build import build
from skillkit_runtime.worlds.rebuilt.kernel import WORLD_NAME
from skillkit_runtime.worlds.rebuilt.trials import Trial, cases_of, try_skill
from skillkit_runtime.worlds.rebuilt.world import World

_CASES = 5
_NEIGHBOURS = 20


def successes(library: Library) -> dict[str, list[Path]]:
    """Each skill's successful runs on a real device or the demo phone, oldest first, one for each set of values."""
    found: dict[str, dict[str, Path]] = {}
    for folder in [*sorted(file.parent for file in home().glob(f"cases/*/*/{TRACE}")), *trace_folders()]:
        with suppress(OSError, ValueError):  # Another run may be pruning, and a damaged trace is no case.
            run = json.loads((folder / TRACE).read_bytes())
            ours = run.get("library") == str(library.root) and run.get("status") == "succeeded"
            if ours and run.get("skill") and not run.get("device", "").startswith(WORLD_NAME):
                found.setdefault(run["skill"], {}).setdefault(json.dumps(run.get("args")), folder)
    return {skill: list(runs.values()) for skill, runs in found.items()}


def _loaded(folders: Sequence[Path]) -> Iterator[Trace]:
    for folder in folders:
        with suppress(SkillkitError, OSError):
            yield load_trace(folder)


def _judged(before: Skill, after: Skill, case: Trace, world: World) -> list[Trial]:
    """The edit answers only for what the skill passed before it."""
    trials = []
    with suppress(SkillkitError):
        for workflow in (workflow for workflow in world.model.workflows if workflow.id == case.id):
            for name, task in cases_of(world, workflow):
                trial = try_skill(world, after, task, name)
                if trial.result == "passed" or try_skill(world, before, task, name).result == "passed":
                    trials.append(trial)
    return trials


class Gate:
    def __init__(
        self, library: Library, tell: Callable[[str], None] = lambda line: None, device: str = ""
    ) -> None:
        """`device` is the one on which the edit was proved."""
        self._library, self._tell, self._device = library, tell, device

    def __call__(self, before: Skill, after: Skill) -> str:
        """Why the edit must wait for review, or nothing."""
        if self._device.startswith(WORLD_NAME):
            return "It was proved only in a world."
        if name := self._other_choice(before, after):
            return f"The new way to find {name} finds another control on an earlier run's screen."
        trials = self.trials(before, after)
        for result, words in (("failed", "breaks the"), ("cannot tell", "may break the")):
            if trial := next((trial for trial in trials if trial.result == result), None):
                # The reason shows screen content, so it goes to the user and not into git.
                self._tell(f"Gate: {result} on {trial.case}. {trial.reason}")
                doubt = ": the world cannot tell" if result == "cannot tell" else ""
                return f"It {words} earlier case {trial.case}{doubt}."
        self._tell(
            f"Gate: passed {len(trials)} replays of earlier cases."
            if trials
            else "Gate: cannot tell, as no earlier case replays in a world. The live run is the edit's only proof."
        )
        return ""

    def trials(self, before: Skill, after: Skill) -> list[Trial]:
        """The edited skill on its oldest and its latest cases, up to the first that it fails."""
        runs = successes(self._library)
        own = runs.get(before.id, [])
        cases = list(_loaded(own if len(own) <= _CASES else [own[0], *own[1 - _CASES :]]))

        @cache
        def wider() -> World:
            """What other skills did in the same apps may show where the edit leads."""
            others = [folders[-1] for skill, folders in runs.items() if self._shares_app(before, skill)]
            traces = [*cases, *_loaded(others[-_NEIGHBOURS:])]
            return World(build([trace for trace in traces if trace.platform == before.metadata.platform]))

        trials: list[Trial] = []
        for case in (case for case in cases if any(step.after for step in case.steps)):
            # A world of its own keeps a case apart from those of other versions of the app.
            found = _judged(before, after, case, World(build([case])))
            if any(trial.result == "cannot tell" for trial in found):
                found = _judged(before, after, case, wider()) or found
            trials += found
            if any(trial.result == "failed" for trial in found):
                break
        return trials

    def _other_choice(self, before: Skill, after: Skill) -> str | None:
        """A replay of the old app never tries an added locator, so it cannot show that Current is not Savings."""
        cases = list(_loaded(successes(self._library).get(before.id, [])[-_CASES:]))
        for name, old in before.locators.locators.items():
            added = [locator for locator in after.locators.locators.get(name, []) if locator not in old]
            for case in (case for case in cases if added and after.locators.slots(name) <= set(case.args)):
                for step in case.steps:
                    meant = matches(before.locators, name, step.screen, case.args)
                    if meant == [step.target] and any(
                        new.find(step.screen, case.args) not in (None, step.target) for new in added
                    ):
                        return name
        return None

    def _shares_app(self, skill: Skill, other: str) -> bool:
        with suppress(SkillkitError):
            packages = self._library.get(other).metadata.packages
            return other != skill.id and bool(set(packages) & set(skill.metadata.packages))
        return False
