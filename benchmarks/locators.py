"""Locators on real app updates, and on real dumps that lose their target or their ids.

Usage: python -m benchmarks.locators DATA
"""

import hashlib
import json
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from skillkit import Locator, Screen
from skillkit.ui.element import Bounds


def load(path):
    return Screen.from_xml(path.read_bytes())


def app_updates(folder):
    tally = Counter()
    for line in (folder / "pairs.jsonl").read_text().splitlines():
        pair = json.loads(line)
        old, new = load(folder / pair["old"]), load(folder / pair["new"])
        found = Locator.learn(old, old.at(*Bounds(*pair["old_bounds"]).centre)).find(new)
        wanted = pair["new_bounds"] and Bounds(*pair["new_bounds"])
        if found is None:
            tally["missed" if wanted else "refused"] += 1
        else:
            right = wanted and any(
                b.holds(*found.bounds.centre) for b in (wanted, new.at(*wanted.centre).bounds)
            )
            tally["right" if right else "wrong"] += 1
    return tally


def rebuilt(screen, change, without=None):
    """A changed copy of the screen, and the copy of each element."""
    copies = {}

    def copy(element):
        children = [copy(child) for child in element.children if child is not without]
        copies[element] = replace(element, children=children, **change(element))
        return copies[element]

    return Screen([copy(window) for window in screen.windows], screen.rotation), copies


def scrambled(element):
    name = element.resource_id and "x:id/" + hashlib.sha1(element.resource_id.encode()).hexdigest()[:6]
    return {"resource_id": name, "bounds": Bounds(*(edge * 4 // 3 for edge in element.bounds))}


def mutations(folder):
    removed, disguised = Counter(), Counter()
    for path in sorted(folder.glob("*/*.xml")):
        screen = load(path)
        other, copies = rebuilt(screen, scrambled)
        for element in screen.elements:
            if not (element.tappable and element.parent and screen.reach(element)):
                continue
            locator = Locator.learn(screen, element)
            removed["wrong" if locator.find(rebuilt(screen, lambda _: {}, element)[0]) else "refused"] += 1
            found = locator.find(other)
            disguised["missed" if found is None else "right" if found is copies[element] else "wrong"] += 1
    return removed, disguised


def main(data):
    rows = zip(
        ("App updates", "Target removed", "Ids scrambled, screen rescaled"),
        (app_updates(data / "locators"), *mutations(data / "dumps")),
        strict=True,
    )
    print("| Case | Found | Rightly refused | Missed | Wrong element |\n|---|---|---|---|---|")
    for name, tally in rows:
        print(f"| {name} | {tally['right']} | {tally['refused']} | {tally['missed']} | {tally['wrong']} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
