"""Worlds from real recordings, app by app and with no model: reproduction, and each recording left out in turn.

Usage: python -m benchmarks.world_recordings RECORDINGS
"""

import sys
from collections import Counter
from pathlib import Path

from skillkit_runtime.traces.store import load_trace
from skillkit_runtime.worlds.rebuilt.build import build
from skillkit_runtime.worlds.rebuilt.kernel import Kernel
from skillkit_runtime.worlds.rebuilt.state import variant
from skillkit_runtime.worlds.rebuilt.verify import replay, verify


def apps(folder):
    for app in sorted(path for path in Path(folder).glob("*/*") if path.is_dir()):
        yield f"{app.parent.name}/{app.name}", [load_trace(p) for p in sorted(app.glob("*/recording.json"))]


def measure(name, traces):
    sources = verify(Kernel(build(traces)), traces)
    tally = Counter(traces=sources.traces, reproduced=sources.reproduced)
    for held_out in traces if name.startswith("droidtask") else []:
        model = build([trace for trace in traces if trace is not held_out])
        pages = {known for page in model.pages.values() for known in page.variants}
        unbroken = True
        for step, miss in zip(held_out.steps, replay(Kernel(model), "", held_out.episodes[0]), strict=True):
            kind = miss.kind if miss else "matched"
            supported, matched = kind != "unsupported", kind in ("matched", "incomplete")
            tally.update(steps=1, supported=supported, matched=matched, incomplete=kind == "incomplete")
            tally.update(known=supported and variant(step.screen) in pages, unbroken=supported and unbroken)
            tally.update(page=matched or (supported and "another page" not in miss.reason))
            unbroken = unbroken and matched
    return tally


def share(part, whole):
    return f"{part}/{whole} ({part / whole:.1%})" if whole else ""


def row(name, tally):
    pairs = [
        ("reproduced", "traces"),
        ("supported", "steps"),
        ("matched", "supported"),
        ("page", "supported"),
    ]
    return f"| {name} | " + " | ".join(share(tally[part], tally[whole]) for part, whole in pairs) + " |"


def main(folder):
    print("| App | Source workflows reproduced | Held-out steps supported | Of those, matched | Right page |")
    print("|---|---|---|---|---|")
    total = Counter()
    for name, traces in apps(folder):
        total += (tally := measure(name, traces))
        print(row(name, tally), flush=True)
    print(row("All", total))
    print(f"\nMatched with some text left unknown: {total['incomplete']}.")
    print(f"Supported on a page that the other recordings show: {share(total['known'], total['steps'])}.")
    print(f"Supported with no restart since step zero: {share(total['unbroken'], total['steps'])}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
