"""Several demonstrations as one: what they share, what is optional, and what varies for no reason that we know."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise

from skillkit import slots
from skillkit.skill.flow import FlowStep
from skillkit.ui import widgets
from skillkit.ui.locator import Locator
from skillkit_runtime.agent.flows.lines import ITEM, Line, Sighting


def _label_slots(line: Line) -> set[str]:
    return {name for locator in line.locators for name in slots.names(locator.label or "")}


def alike(a: Line, b: Line) -> bool:
    """Whether two lines do the same thing, each with its own demonstration's values."""
    if a.step.do == "model" or b.step.do == "model":
        first, second = a.seen[0], b.seen[0]
        return (
            a.step.into == b.step.into
            and first.screen.page == second.screen.page
            and a.for_model().step.value == b.for_model().step.value
        )
    if (a.step.do, a.step.value, a.step.secret, a.step.into) != (
        b.step.do,
        b.step.value,
        b.step.secret,
        b.step.into,
    ):
        return False
    if _label_slots(a) or _label_slots(b):
        return bool(_label_slots(a) & _label_slots(b))
    if not a.locators or a.step.into or slots.names(a.step.value or ""):
        return True
    return a.finds(b.seen[0]) is b.seen[0].element or b.finds(a.seen[0]) is a.seen[0].element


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
    line = replace(a, step=step, seen=seen, locators=[], openers=_distinct([*a.openers, *b.openers]))
    line.doubt = a.doubt if a.needs_person else ""
    for locator in filter(None, (_sound(locator, line) for locator in (*a.locators, *b.locators))):
        missed = [sighting for sighting in seen if line.finds(sighting) is None]
        if not line.locators or any(replace(line, locators=[locator]).finds(sighting) for sighting in missed):
            line.locators.append(locator)
    lost = any(line.finds(sighting) is not sighting.element for sighting in seen) and not line.picks
    return replace(a.for_model(), seen=seen) if a.locators and (lost or not line.locators) else line


def _distinct(lines: Sequence[Line]) -> list[Line]:
    return [
        line
        for position, line in enumerate(lines)
        if all(line.locators != other.locators for other in lines[:position])
    ]


def _reveals(opener: Line, line: Line) -> bool:
    """Whether a tap did nothing but bring the next step's target into view."""
    if opener.step.do != "tap" or opener.step.irreversible or not line.picks or _label_slots(opener):
        return False
    return all(line.finds(sighting) is None for sighting in opener.seen)


def _numbered(line: Line) -> Line | None:
    """A tap on Section 2, as a tap on each section."""
    locator, sighting = line.locators[0], line.seen[0]
    label = "".join(slots.ANYTHING if character.isdigit() else character for character in locator.label or "")
    general = Locator(role=locator.role, label=label.replace(slots.ANYTHING * 2, slots.ANYTHING) or None)
    siblings = (
        general.matches(sighting.screen, sighting.values) if label != locator.label and len(label) > 4 else []
    )
    return replace(line, locators=[general]) if len(siblings) > 1 else None


def with_openers(lines: Sequence[Line]) -> list[Line]:
    """Fold a search, through numbered sections or page after page, into the step that it led to."""
    result: list[Line] = []
    for line in lines:
        while result and _reveals(result[-1], line):
            last = result[-1]
            repeated = any(alike(last, other) for other in (*result[-2:-1], *line.openers))
            opener = _numbered(last) or (last if repeated else None)
            if opener is None:
                break
            line = replace(line, openers=_distinct([opener, *line.openers]))
            result.pop()
        result.append(line)
    return result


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
        needed = set(slots.names(line.step.value or "")) | _label_slots(line)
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
    a: Sequence[Line], b: Sequence[Line], ends: tuple[list[Sighting], list[Sighting]]
) -> list[Line]:
    b = _in_order_of(a, b)
    result: list[Line] = []
    done_a = done_b = 0
    for i, j in (*_aligned(a, b), (len(a), len(b))):
        only_a, only_b = a[done_a:i], b[done_b:j]
        shared = _joined(a[i], b[j]) if i < len(a) else None
        if shared and all(_reveals(line, shared) for line in (*only_a, *only_b)):
            shared.openers = _distinct([*shared.openers, *only_a, *only_b])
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


def _merged(parts: Sequence[Sequence[Line]], ends: Sequence[Sighting] = ()) -> list[Line]:
    return list(
        reduce(
            lambda a, n: _merged_pair(a, parts[n], (list(ends[:n]), list(ends[n : n + 1]))),
            range(1, len(parts)),
            parts[0] if parts else [],
        )
    )


def first_uses(lines: Sequence[Line]) -> list[int]:
    items = [line.item for line in lines]
    return [position for position, item in enumerate(items) if item and item not in items[:position]]


def _common_start(a: Sequence[Line], b: Sequence[Line]) -> int:
    return next(
        (n for n, pair in enumerate(zip(a, b, strict=False)) if not alike(*pair)), min(len(a), len(b))
    )


def merge(demonstrations: Sequence[Sequence[Line]], ends: Sequence[Sighting], over: str | None) -> list[Line]:
    """`over` names the list argument, if there is one. Its items must have been taken one after the other."""
    model = max(demonstrations, key=lambda lines: len(first_uses(lines)))
    uses = first_uses(model)
    if over is None or len(uses) < 2:
        return _merged(demonstrations, ends)
    # One round reaches as far to each side of an item's first use as the first and the last round agree.
    gap = model[uses[0] : uses[1]]
    after = max(1, _common_start(gap, model[uses[-1] :]))
    before = _common_start(gap[after:][::-1], model[: uses[0]][::-1])
    heads, rounds, joins, tails = (list[Sequence[Line]]() for _ in range(4))
    for lines in demonstrations:
        spans = [(max(0, use - before), use + after) for use in first_uses(lines)]
        heads.append(lines[: spans[0][0] if spans else uses[0] - before])
        rounds += [lines[start:end] for start, end in spans]
        joins += [lines[one[1] : other[0]] for one, other in pairwise(spans)]
        tails.append(lines[spans[-1][1] if spans else uses[0] - before :])
    step = FlowStep.model_construct(do="repeat", over=over, into=ITEM)
    repeat = Line(step, rounds[0][0].seen, body=_merged(rounds), between=_merged(joins))
    return [*_merged(heads), repeat, *_merged(tails, ends)]
