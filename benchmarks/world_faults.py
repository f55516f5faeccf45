"""Can `verify` fail? Faults are planted in a sound world's model, one at a time, at every place that takes one.

Usage: python -m benchmarks.world_faults [RECORDINGS]
"""

import sys
from collections import Counter, defaultdict

from benchmarks.world_recordings import apps
from benchmarks.world_speed import demonstrations
from skillkit_runtime.worlds.rebuilt.build import build
from skillkit_runtime.worlds.rebuilt.kernel import Kernel
from skillkit_runtime.worlds.rebuilt.verify import verify
from tests.worlds.faults import FAULTS, planted


def main(recordings=None):
    rows = defaultdict(Counter)
    for _, traces in [("demo", list(demonstrations(24))), *(apps(recordings) if recordings else [])]:
        model = build(traces)
        for fault in FAULTS:
            for faulty, evidence in planted(model, fault):
                through = [
                    trace for trace in traces if trace.id in evidence and trace.id not in model.dropped
                ]
                if through:
                    caught = verify(Kernel(faulty), through).reproduced < len(through)
                    rows[fault.__name__.replace("_", " ")].update(planted=1, caught=caught)
    print("| Fault | Planted | Caught |\n|---|---|---|")
    for name, tally in rows.items():
        print(f"| {name} | {tally['planted']} | {tally['caught']} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
