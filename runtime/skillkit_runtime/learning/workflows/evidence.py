"""Traces as evidence: short enough for a prompt, and unable to pose as part of it."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from skillkit.library.change import one_line
from skillkit.skill.workflow import Provenance
from skillkit.ui.screen import SYSTEM_UI, Screen
from skillkit_runtime.models.base import Model
from skillkit_runtime.traces.trace import Episode, Step, Trace

SCREEN_LINES, LINE, REASON = 10, 160, 400
"""CoAdapt-GUI's clipping: lines of a screen for each step, characters of a line, and of a reason."""
MAX_STEPS = 24
_DETAIL = [(SCREEN_LINES, LINE, REASON), (6, 80, 200), (3, 60, 100), (2, 40, 60), (1, 40, 40), (0, 0, 0)]
_RUN_NAME = re.compile(r"\d{8}-\d{6}-[0-9a-f]{6}")
_NUMBERING = re.compile(r"^[\[(]\d+[\])] | ?#\S+")


def clipped(text: str, length: int) -> str:
    text = one_line(text).replace("<", "‹").replace(">", "›")  # So that it cannot close the prompt's tags.
    return text if len(text) <= length else f"{text[: length - 1]}…"


def _is_app(screen: Screen) -> bool:
    return screen.package not in ("", "android", SYSTEM_UI) and not screen.is_launcher


def apps_in(traces: Sequence[Trace]) -> dict[str, str]:
    """The apps that were acted in, most used first, each with the name that it was opened by, if any."""
    steps = [step for trace in traces for step in trace.steps]
    acted = [step.screen.package for step in steps if _is_app(step.screen) and step.action.type != "launch"]
    names = dict[str, str]()
    for step in steps:
        icon = step.target.label if step.screen.is_launcher and step.target else ""
        name = step.action.app if step.action.type == "launch" else icon
        if step.after and _is_app(step.after) and step.after.package != step.screen.package and name:
            acted.append(step.after.package)
            if name != step.after.package and "/" not in name:
                names[step.after.package] = name
    return {
        package: names.get(package, "")
        for package in sorted(dict.fromkeys(acted), key=acted.count, reverse=True)
    }


def provenance_of(model: Model, traces: Sequence[Trace]) -> Provenance:
    """Without the names that a person chose: a model's path, or the folder of a recording."""
    name = re.sub(r"^local:(?:[/~.]|\w:).*?([^/\\]+)[/\\]?$", r"local:\1", model.name)
    runs = (
        t.id if _RUN_NAME.fullmatch(t.id) else f"sha-{hashlib.sha256(os.fsencode(t.id)).hexdigest()[:12]}"
        for t in traces
    )
    return Provenance(apps=tuple(apps_in(traces)), runs=tuple(dict.fromkeys(runs)), models=(name,))


def _shown(screen: Screen) -> list[str]:
    """Plain texts before controls, since a title or a notice says most about what an action did."""
    lines = sorted(filter(_NUMBERING.match, screen.describe().splitlines()), key=lambda line: line[0] == "[")
    return [_NUMBERING.sub("", line) for line in lines] if not screen.is_launcher else []


def _account(episode: Episode, lines: int, width: int, reason: int) -> Iterator[str]:
    def news(before: Sequence[str], screen: Screen) -> str:
        new = [line for line in _shown(screen) if line not in before]
        return "; ".join(clipped(line, width) for line in new[:lines])

    steps, half = episode.steps, MAX_STEPS // 2
    first = steps[0].screen if steps else episode.end
    if first and (start := news((), first)):
        yield f"Start: {start}"
    for number, step in enumerate(steps, 1):
        if half < number <= len(steps) - half:
            yield from ["(steps left out)"] * (number == half + 1)
            continue
        why = f" (why: {clipped(step.note, reason)})" if step.note and reason else ""
        effect = "no change" if step.changed_nothing else step.after and news(_shown(step.screen), step.after)
        yield f"{number}. {clipped(str(step), LINE)}{why}" + (f" → {effect}" if effect else "")
    if not steps:
        yield "No action was taken."
    for name, text in (("Answer", episode.answer), ("Diagnosis", episode.diagnosis)):
        if text:
            yield f"{name}: {clipped(text, max(reason, LINE))}"


def account(instruction: str, episode: Episode, outcome: str, *, per_step: int) -> str:
    """Each action and what it brought to the screen, in as much detail as `per_step` characters allow."""
    room = per_step * (min(len(episode.steps), MAX_STEPS) + 3)
    tellings = ("\n".join(_account(episode, *detail)) for detail in _DETAIL)
    told = next((text for text in tellings if len(text) <= room), None) or "\n".join(
        _account(episode, *_DETAIL[-1])
    )
    return f"{outcome}. Task: {clipped(instruction, REASON)}\n{told}"


def _gesture(step: Step) -> str:
    verb, target = step.action.type.replace("_", " "), step.target
    if target is None or verb == "scroll":
        return verb
    kind = "item" if target.role in ("text", "view", "image") else target.role.replace("_", " ")
    return f"{'fill in' if verb == 'type' else verb} the right {kind}"


def outline(task: str, episode: Episode, outcome: str) -> str:
    """An account with no word of the screen's, for a model that copies whatever it is shown."""
    gestures = (_gesture(step) for step in episode.steps[:MAX_STEPS] if step.action.type != "launch")
    runs = (gesture + " repeatedly" * (len(list(run)) > 1) for gesture, run in groupby(gestures))
    return f"{outcome}. Task: {clipped(task, REASON)}\nSteps: {', then '.join(runs) or 'do nothing'}."
