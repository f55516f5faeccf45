"""Several demonstrations as one: what they share, what is optional, and what varies for no reason that we know."""

from collections.abc import Sequence
from dataclasses import replace

from skillkit import slots
from skillkit.ui import widgets
from skillkit.ui.locator import Locator
from skillkit_runtime.agent.flows.lines import Line, Sighting, alike
from skillkit_runtime.agent.flows.openers import distinct, reveals


def _sound(locator: Locator, line: Line) -> Locator | None:
    """The locator without the ways that lead to another element in any demonstration."""

    def misleads(way: str) -> bool:
        trial = replace(line, locators=[locator.model_copy(update={"by": [way]})])
        return any(trial.finds(sighting) not in (None, sighting.element) for sighting in line.seen)

    ways = [way for way in locator.by if not misleads(way)]
    return locator.model_copy(update={"by": ways}) if ways else None


def _joined(a: Line, b: Line) -> Line:
    seen = [*a.seen, *b.seen]
    if "model" in (a.step.do, b.step.do):
        return replace(a.for_model(), seen=seen)
    flags = {line.step.irreversible for line in (a, b)}
    step = a.step.model_copy(
        update={
            "scroll": a.step.scroll or b.step.scroll,
            "replace": a.step.replace or b.step.replace,
            "irreversible": True if True in flags else None if None in flags else False,
        }
    )
    line = replace(a, step=step, seen=seen, locators=[], openers=distinct([*a.openers, *b.openers]))
    line.pager = a.pager or b.pager
    line.doubt = a.doubt if a.needs_person else ""
    for locator in filter(None, (_sound(locator, line) for locator in (*a.locators, *b.locators))):
        missed = [sighting for sighting in seen if line.finds(sighting) is None]
        if not line.locators or any(replace(line, locators=[locator]).finds(sighting) for sighting in missed):
            line.locators.append(locator)
    lost = any(line.finds(sighting) is not sighting.element for sighting in seen) and not line.picks
    return replace(a.for_model(), seen=seen) if a.locators and (lost or not line.locators) else line


def _aligned(a: Sequence[Line], b: Sequence[Line]) -> list[tuple[int, int]]:
    """The longest common subsequence, as pairs of positions."""
    best: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for i in reversed(range(len(a))):
        for j in reversed(range(len(b))):
            paired = [(i, j), *best.get((i + 1, j + 1), [])] if alike(a[i], b[j]) else []
            best[i, j] = max(paired, best.get((i + 1, j), []), best.get((i, j + 1), []), key=len)
    return best.get((0, 0), [])


def _in_order_of(a: Sequence[Line], b: Sequence[Line]) -> list[Line]:
    """A form may be filled in any order."""
    result, run = list[Line](), list[Line]()
    for line in (*b, None):
        if (
            line
            and line.step.do in ("type", "set")
            and (not run or run[0].seen[0].screen.page == line.seen[0].screen.page)
        ):
            run.append(line)
            continue
        result += sorted(
            run, key=lambda entry: next((i for i, other in enumerate(a) if alike(other, entry)), len(a))
        )
        run = [line] if line and line.step.do in ("type", "set") else []
        result += [line] if line and not run else []
    return result


def _unshared(extra: Sequence[Line], elsewhere: Sequence[Sighting]) -> list[Line]:
    """Steps that only some demonstrations took are optional if the others could not have taken them."""

    def explained(line: Line) -> bool:
        needed = set(slots.names(line.step.value or "")) | line.label_slots
        lacking = all(not needed <= set(sighting.values) for sighting in elsewhere)
        return bool(line.locators) and (
            lacking or all(line.finds(sighting) is None for sighting in elsewhere)
        )

    def already_set(line: Line, sighting: Sighting) -> bool:
        known = line.step.do == "set" and set(slots.names(line.step.value or "")) <= set(sighting.values)
        target = line.finds(sighting) if known else None
        return target is not None and widgets.holds(target, slots.fill(str(line.step.value), sighting.values))

    if all(already_set(line, sighting) for line in extra for sighting in elsewhere) and elsewhere:
        return list(extra)
    if all(map(explained, extra)):
        return [replace(line, step=line.step.model_copy(update={"optional": True})) for line in extra]
    return [line.for_model() for line in extra]


def _are_variants(a: Line, b: Line) -> bool:
    """Search on one layout and Go on another: neither demonstration could have taken the other's control."""
    plain_taps = all(line.step.do == "tap" and not (line.picks or line.doubt) for line in (a, b))
    in_rows = any(s.element and s.screen.rows.around(s.element) for s in (*a.seen, *b.seen))
    return plain_taps and not in_rows and not any(map(a.finds, b.seen)) and not any(map(b.finds, a.seen))


def _merged_pair(
    a: Sequence[Line],
    b: Sequence[Line],
    ends: tuple[Sequence[Sighting], Sequence[Sighting]],
    same_words: bool,
) -> list[Line]:
    b = _in_order_of(a, b)
    result: list[Line] = []
    done_a = done_b = 0
    for i, j in (*_aligned(a, b), (len(a), len(b))):
        only_a, only_b = list(a[done_a:i]), b[done_b:j]
        shared = _joined(a[i], b[j]) if i < len(a) else None
        if (
            shared
            and (same_words or not only_a + only_b)
            and all(reveals(line, shared) for line in (*only_a, *only_b))
        ):
            shared.openers = distinct([*shared.openers, *only_a, *only_b])
        elif len(only_a) == len(only_b) == 1 and _are_variants(only_a[0], only_b[0]):
            result.append(_joined(only_a[0], only_b[0]))
        elif only_a and only_b:
            result += [replace(line.for_model(), seen=[*line.seen, *only_b[0].seen]) for line in only_a]
        else:
            result += _unshared(only_a, b[j].seen if shared else ends[1])
            result += _unshared(only_b, a[i].seen if shared else ends[0])
        result += [shared] if shared else []
        done_a, done_b = i + 1, j + 1
    return result


def merge(parts: Sequence[Sequence[Line]], ends: Sequence[Sighting], *, same_words: bool) -> list[Line]:
    """`ends` are where the parts ended, if they end the task. `same_words`: the instructions differ in values only."""
    merged = list(parts[0]) if parts else []
    for n in range(1, len(parts)):
        merged = _merged_pair(merged, parts[n], (ends[:n], ends[n : n + 1]), same_words)
    return merged
