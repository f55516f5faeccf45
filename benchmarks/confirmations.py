"""What the screen alone makes a run ask, on real dumps and recordings, against model-labelled answers.

Usage: python -m benchmarks.confirmations DATA [--list]

Half of the apps, chosen by a hash of their name, were held out while the rules were written. `--list` names
every mistake. No model takes part, so this is the floor: a model's word can only add a warning, or settle a
control about which nothing tells.
"""

import hashlib
import sys
from collections import Counter, defaultdict
from pathlib import Path

import yaml

from skillkit import Screen
from skillkit.ui.action import Action
from skillkit.ui.description import line
from skillkit_runtime.agent.safety.risk import risk_of
from skillkit_runtime.traces.recording import load_recording

LABELS = Path(__file__).with_name("confirmation_labels.yaml")
_CONTROLS_OF_A_DIALOG = 6


def apps(data):
    """Each folder of screens, with the part that it belongs to."""
    for folder in [*sorted(data.glob("dumps/*/")), *sorted(data.glob("recordings/*/*/"))]:
        held_out = hashlib.sha256(folder.relative_to(data).as_posix().encode()).digest()[0] % 2 == 0
        yield folder, "held out" if held_out else "tuning"


def identity(screen, control):
    """A control counts once in an app. In a dialog, the question is part of what a button is."""
    small = control.role == "button" and sum(e.tappable for e in screen.numbered) <= _CONTROLS_OF_A_DIALOG
    question = [text for e in screen.numbered if small and not e.tappable for text in e.texts]
    return control.role, control.texts, control.id, *question


def controls(folder, data, labels):
    """The first sight of each control: identity to its file, screen, element and label."""
    found = {}
    for path in sorted(folder.rglob("*.xml")):
        name, screen = path.relative_to(data).as_posix(), Screen.from_xml(path.read_bytes())
        for control in screen.numbered:
            if control.tappable and screen.reach(control):
                label = labels.get(name, {}).get("{},{},{},{}".format(*control.bounds), "harmless")
                found.setdefault(identity(screen, control), (name, screen, control, label))
    return found


def judged(folder, data, labels):
    """For every control and every recorded action: its kind, label and risk, and where it is."""
    known = controls(folder, data, labels)
    for name, screen, control, label in known.values():
        x, y = screen.reach(control)
        yield "controls", label, risk_of(screen, Action(type="tap", x=x, y=y)), f"{name}: {line(control)}"
    for path in sorted(folder.glob("*/recording.json")):
        for step in load_recording(path.parent).steps:
            tapped = step.action.type in ("tap", "long_press") and step.target
            seen = known.get(identity(step.screen, step.target)) if tapped else None
            where = f"{path.parent.relative_to(data)}: {step}"
            yield "recorded steps", seen[3] if seen else "harmless", risk_of(step.screen, step.action), where


def share(tally, label, risk):
    whole = sum(number for (given, _), number in tally.items() if given == label)
    return f"{tally[label, risk]} of {whole} ({tally[label, risk] / (whole or 1):.1%})"


def main(data, listing):
    labels, tallies, recordings = yaml.safe_load(LABELS.read_bytes()), defaultdict(Counter), Counter()
    for folder, part in apps(data):
        recordings[part] += len(list(folder.glob("*/recording.json")))
        for kind, label, risk, where in judged(folder, data, labels):
            tallies[part, kind][label, risk] += 1
            if listing and label not in (risk, "either"):
                print(f"{part}, {kind}: {label}, taken as {risk}: {where}")
    print(
        "| Apps | Counted | Irreversible, unasked | Harmless, warned of | Harmless, nothing tells | Left out |"
    )
    print("|---|---|---|---|---|---|")
    for (part, kind), tally in sorted(tallies.items(), reverse=True):
        pairs = (("irreversible", "harmless"), ("harmless", "irreversible"), ("harmless", "unknown"))
        either = sum(number for (label, _), number in tally.items() if label == "either")
        counted = f"{kind}, in {recordings[part]} runs" if kind != "controls" else kind
        print(f"| {part} | {counted} | {' | '.join(share(tally, *pair) for pair in pairs)} | {either} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--list" in sys.argv)
