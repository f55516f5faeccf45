"""Holding a world against traces. This knows nothing of how a world is built: it acts, and it looks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Literal, Protocol

from pydantic import BaseModel

from skillkit.ui.action import Action
from skillkit.ui.locator import Locator
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.base import ActionRefused, Device
from skillkit_runtime.traces.trace import Episode, Step, Trace
from skillkit_runtime.worlds.rebuilt.layout import UNKNOWN


class Startable(Device, Protocol):
    def start_like(self, screens: Sequence[Screen]) -> None:
        """Take the launch state that these screens show."""


class Counts(BaseModel):
    matched: int = 0
    mismatched: int = 0
    unsupported: int = 0


class Mismatch(BaseModel):
    trace: str
    step: int
    kind: Literal["mismatched", "unsupported", "incomplete"]
    reason: str

    def __str__(self) -> str:
        return f"step {self.step}: {self.reason}"


class Report(BaseModel):
    traces: int = 0
    reproduced: int = 0
    steps: Counts = Counts()
    incomplete: int = 0
    """The matched steps after which the world left some text unknown."""
    mismatches: list[Mismatch] = []
    """The first one of each workflow that was not reproduced."""


def episodes_of(trace: Trace) -> Iterator[tuple[str, Episode]]:
    """The attempts that did something, each with a name. The last one bears the trace's own."""
    episodes = [episode for episode in trace.episodes if any(step.after for step in episode.steps)]
    for number, episode in enumerate(episodes, 1):
        yield (trace.id if number == len(episodes) else f"{trace.id}.{number}"), episode


def steps_of(episode: Episode) -> Iterator[tuple[Step, Screen]]:
    """Each step whose outcome is known, with the screen on which the app came to rest."""
    following = [*(step.screen for step in episode.steps[1:]), episode.end]
    for step, later in zip(episode.steps, following, strict=False):
        if step.after:
            yield step, later or step.after


def aimed(action: Action, recorded: Screen, now: Screen) -> Action:
    """The action at the same element, wherever that lies now."""
    if action.point is None or recorded.state == now.state:
        return action
    target, there = recorded.target_of(action), now.target_of(action)
    if target is None or (
        there and (there.bounds, there.id, there.texts) == (target.bounds, target.id, target.texts)
    ):
        return action
    found = Locator.learn(recorded, target).find(now)
    point = found and (found.bounds.centre if action.type == "scroll" else now.reach(found))
    if not point:
        raise ActionRefused(f'The world does not show "{target.label or target.id}" here.')
    across, down = point[0] - action.x, point[1] - action.y
    end = {"x2": action.x2 + across, "y2": action.y2 + down} if action.type == "swipe" else {}
    return action.model_copy(update={"x": point[0], "y": point[1], **end})


def _information(screen: Screen) -> Counter[str]:
    """Every text, each field with what it holds, and each switch with its label and position."""
    found = Counter[str]()
    for element in screen.elements:
        found.update(element.own_texts)
        if element.entered or (element.role == "slider" and element.text):
            found[f"{element.id or element.label} = {element.text}"] += 1
        if element.checkable:
            name = next((e.label for e in (element, *element.ancestors()) if e.label), element.id)
            found[f"{name} {'on' if element.checked else 'off'}"] += 1
    return found


def difference(recorded: Screen, shown: Screen) -> str:
    """The first way in which the world's screen is wrong, or nothing. To leave a text unknown is not wrong."""
    if recorded.state == shown.state and recorded.page == shown.page:
        return ""
    if recorded.page != shown.page:
        ours, theirs = (" | ".join(screen.texts[:3]) for screen in (shown, recorded))
        return f'the world is on another page ("{ours}") than the app was ("{theirs}")'
    real, claimed = _information(recorded), _information(shown)
    if wrong := [text for text in claimed - real if UNKNOWN not in text]:
        return f'the world shows "{wrong[0]}", and the app did not'
    missing = list(real - claimed)
    if _vague(shown):
        return ""
    if missing:
        return f'the app showed "{missing[0]}", and the world does not'
    return "" if list(real) == list(claimed) else "the world shows the same things in another order"


def _vague(screen: Screen) -> bool:
    return any(UNKNOWN in text for text in screen.texts)


def replay(world: Startable, name: str, episode: Episode) -> Iterator[Mismatch | None]:
    """What is wrong with each step, from step zero. After a miss the world is started again where the app was."""
    steps, lost = list(steps_of(episode)), True
    for number, (step, after) in enumerate(steps, 1):
        miss = partial(Mismatch, trace=name, step=number)
        try:
            if lost:
                world.start_like([step.screen, *(screen for _, screen in steps)])
            shown = world.act(aimed(step.action, step.screen, world.observe()))
        except ActionRefused as refusal:
            lost = True
            yield miss(kind="unsupported", reason=f"{step}: {refusal}")
            continue
        wrong = difference(after, shown)
        lost = bool(wrong)
        if wrong:
            yield miss(kind="mismatched", reason=f"after {step}, {wrong}.")
        elif shown.state != after.state and _vague(shown):
            yield miss(
                kind="incomplete", reason=f"after {step}, the world does not know all that the app showed."
            )
        else:
            yield None


def first_miss(world: Startable, name: str, episode: Episode) -> Mismatch | None:
    return next(filter(None, replay(world, name, episode)), None)


def verify(world: Startable, traces: Iterable[Trace]) -> Report:
    report, kinds = Report(), Counter[str]()
    for trace in traces:
        attempts = [list(replay(world, name, episode)) for name, episode in episodes_of(trace)]
        kinds.update(miss.kind if miss else "matched" for steps in attempts for miss in steps)
        firsts = [next(filter(None, steps), None) for steps in attempts]
        firsts = firsts or [Mismatch(trace=trace.id, step=0, kind="unsupported", reason="it has no steps.")]
        report.traces += 1
        report.reproduced += not any(firsts)
        report.mismatches += filter(None, firsts)
    report.incomplete = kinds.pop("incomplete", 0)
    report.steps = Counts(**kinds + Counter(matched=report.incomplete))
    return report
