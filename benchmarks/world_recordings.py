"""Worlds from real recordings, app by app and with no model: reproduction, and each recording left out in turn.

Usage: python -m benchmarks.world_recordings RECORDINGS [--verbose]
"""

import sys
from collections import Counter
from pathlib import Path

from skillkit_runtime.traces.store import load_trace
from skillkit_runtime.worlds.rebuilt.build import build
from skillkit_runtime.worlds.rebuilt.kernel import Kernel
from skillkit_runtime.worlds.rebuilt.verify import verify


def apps(folder):
    for app in sorted(path for path in Path(folder).glob("*/*") if path.is_dir()):
        yield f"{app.parent.name}/{app.name}", [load_trace(p) for p in sorted(app.glob("*/recording.json"))]


def measure(name, traces):
    sources = verify(Kernel(build(traces)), traces)
    tally, misses = Counter(traces=sources.traces, reproduced=sources.reproduced), [*sources.mismatches]
    for held_out in traces if name.startswith("droidtask") else []:
        report = verify(Kernel(build([trace for trace in traces if trace is not held_out])), [held_out])
        tally.update(report.steps.model_dump())
        misses += [miss.model_copy(update={"trace": f"held out {miss.trace}"}) for miss in report.mismatches]
    return tally, misses


def row(name, tally):
    supported = tally["matched"] + tally["mismatched"]
    steps = supported + tally["unsupported"]
    shares = [(tally["reproduced"], tally["traces"]), (supported, steps), (tally["matched"], supported)]
    return f"| {name} | " + " | ".join(f"{a}/{b} ({a / b:.1%})" if b else "" for a, b in shares) + " |"


def main(folder, verbose=False):
    print(
        "| App | Source workflows reproduced | Held-out steps supported | Of those, matched |\n|---|---|---|---|"
    )
    total = Counter()
    for name, traces in apps(folder):
        tally, misses = measure(name, traces)
        total += tally
        print(row(name, tally), flush=True)
        for miss in misses if verbose else []:
            print(f"  {miss.trace} {miss.kind} {miss}", file=sys.stderr)
    print(row("All", total))


if __name__ == "__main__":
    main(*sys.argv[1:])
