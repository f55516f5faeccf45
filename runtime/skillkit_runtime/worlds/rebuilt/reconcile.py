"""From the steps of many traces to guarded transitions. Nothing here counts votes or knows a trace's name."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from skillkit.ui.element import Element
from skillkit.ui.ownership import WORD, in_menu, plain
from skillkit.ui.widgets import widget_around
from skillkit_runtime.worlds.rebuilt.evidence import Sighting
from skillkit_runtime.worlds.rebuilt.layout import DESCRIPTION, IN_ROW, OPTION, SWITCH, Control
from skillkit_runtime.worlds.rebuilt.model import Effect, Outcome, Transition
from skillkit_runtime.worlds.rebuilt.state import CHOSEN, ROW, is_dialog

Key = tuple[str, str, Control]
Guard = dict[str, list[str]]

_LONGEST_MESSAGE_WORDS = 8
_MOMENT = re.compile(r"\d:\d\d|\d[./-]\d+[./-]\d")
_COMPARED = 20  # Keeps the build linear. Verification finds a clash with a later step.


def _message(text: str, *, of_entity: bool) -> bool:
    """Words of the app, such as Saved or Wrong password, and not a number, a long text or an entity's name."""
    short = len(WORD.findall(text)) <= _LONGEST_MESSAGE_WORDS
    return short and not any(map(str.isdigit, text)) and (not of_entity or plain(text))


def _clash(one: Sighting, other: Sighting) -> bool:
    """Whether two steps did different things, and did not merely meet different data."""
    ours, theirs, layout = one.effect, other.effect, one.after.layout
    if layout.screen.page != other.after.layout.screen.page:
        return True
    if ours.view == theirs.view:
        return False
    cells, rivals, written = one.after.cells, other.after.cells, {*ours.writes, *theirs.writes}
    fixed = [p for p in cells if p in rivals and p not in ours.copies and p not in theirs.copies]
    if (ours.source, ours.given, ours.listed) == (theirs.source, theirs.given, theirs.listed):
        # From the same state only the time may come out otherwise.
        changed = any(p in written and cells[p] != rivals[p] and not _MOMENT.search(cells[p]) for p in fixed)
        if changed or (ours.rows == "kept") != (theirs.rows == "kept"):
            return True
    texts = [p for p in fixed if IN_ROW not in p and p[-1] != DESCRIPTION and p not in layout.inputs]
    texts = [place for place in texts if not widget_around(layout.holders[place])]
    says = partial(_message, of_entity=bool(ours.about or theirs.about))
    differing = [p for p in texts if cells[p] != rivals[p] and says(cells[p]) and says(rivals[p])]
    if not differing or written.intersection(differing):
        return bool(differing)
    # On a page that opens, a value among unchanged captions is launch data. Another heading is another outcome.
    return ours.listed is None and (differing[0] == texts[0] or 3 * len(differing) >= len(texts))


def guards(groups: Sequence[Sequence[Mapping[str, str]]]) -> list[Guard] | None:
    """For each group, its values of every fact that all have and that keeps the groups apart."""
    names = sorted(set.intersection(*(set(facts) for group in groups for facts in group)))
    values = {name: [{facts[name] for facts in group} for group in groups] for name in names}
    telling = [name for name in names if len(set().union(*values[name])) == sum(map(len, values[name]))]
    return (
        [{name: sorted(values[name][n]) for name in telling} for n in range(len(groups))] if telling else None
    )


def _effects(group: Sequence[Sighting]) -> list[Effect]:
    """Equal effects become one, with all of their evidence."""
    merged: dict[str, Effect] = {}
    for effect in (sighting.effect for sighting in group):
        key = effect.model_dump_json(exclude={"steps"})
        merged.setdefault(key, effect.model_copy(update={"steps": []})).steps.extend(effect.steps)
    return [merged[key] for key in sorted(merged)]


def _grouped(seen: Sequence[Sighting], *, strict: bool) -> list[list[Sighting]]:
    """One group for each outcome."""

    def fits(sighting: Sighting, group: list[Sighting]) -> bool:
        if strict and sighting.effect.view != group[0].effect.view:
            return False
        return not any(_clash(sighting, other) for other in group[:_COMPARED])

    groups: list[list[Sighting]] = []
    for sighting in seen:
        if group := next((group for group in groups if fits(sighting, group)), None):
            group.append(sighting)
        else:
            groups.append([sighting])
    return groups


def _outcomes(groups: Sequence[Sequence[Sighting]]) -> list[Outcome] | None:
    found: list[Guard] | None = [{}]
    if len(groups) > 1:
        kinds = range(len(groups[0][0].facts))
        found = next(filter(None, (guards([[s.facts[k] for s in g] for g in groups]) for k in kinds)), None)
    if found is None:
        return None
    outcomes = []
    for group, guard in zip(groups, found, strict=True):
        # Dialogs look alike, and what their buttons do depends on where they were opened.
        if is_dialog(group[0].frame.layout.screen) and not (
            group[0].touch.sets and group[0].after.page == group[0].frame.page
        ):
            guard = guard | {name: sorted({s.facts[0][name] for s in group}) for name in group[0].facts[0]}
        outcomes.append(Outcome(page=group[0].after.page, when=guard, effects=_effects(group)))
    return outcomes


def _among_settings(sighting: Sighting, row: Element) -> bool:
    """Everyday words in a list that also holds headings or other controls name a page, not an entity."""
    rows = sighting.frame.layout.screen.rows.beside(row)
    others = (child for child in (row.parent or row).children if child not in rows)
    mixed = any(part.own_texts for child in others for part in child.walk())
    return (mixed or len({tuple(p.id for p in r.walk()) for r in rows}) > 1) and plain(
        sighting.touch.control.label
    )


def _switches_agree(seen: Sequence[Sighting]) -> bool:
    """Whether each thing that a switch did besides flipping was done by every switch beside it, and by two."""
    moves = {(s.frame.layout.screen.page, s.after.layout.screen.page, s.touch.control) for s in seen}
    counts = Counter((before, after) for before, after, _ in moves)
    one_way = len(counts) == len({before for before, _ in counts})
    return (
        one_way
        and not any(s.effect.writes for s in seen)
        and all(n > 1 or a == b for (a, b), n in counts.items())
    )


def _rebinds(seen: Sequence[Sighting]) -> bool:
    """Whether the evidence says that these controls differ in their entity or value only."""
    first = seen[0]
    screen, target = first.frame.layout.screen, first.touch.target
    if target is None or len({sighting.after.page for sighting in seen}) > 1:
        return False
    if first.touch.control.kind == SWITCH:
        return _switches_agree(seen)
    if first.touch.control.kind.startswith(OPTION):
        return True
    row = screen.rows.around(target)
    chosen = any(s.effect.listed is not None and CHOSEN in s.effect.given for s in seen)
    if row is None or in_menu(screen, target):
        return row is not None and chosen and first.after.page != first.frame.page
    carried = any(name == CHOSEN or name.startswith(ROW) for s in seen for name in s.effect.given)
    acts_on_row = " " in first.touch.control.kind or any(s.effect.rows == "edited" for s in seen)
    is_tab = first.touch.entity not in first.after.address and not (chosen or acts_on_row)
    several = len({sighting.touch.control for sighting in seen}) > 1
    return not is_tab and (acts_on_row or several or (carried and not _among_settings(first, row)))


def reconcile(sightings: Sequence[Sighting], strict: Collection[str]) -> list[Transition]:
    """At the steps named in `strict`, any difference between two views needs a guard."""
    controls: dict[Key, list[Sighting]] = defaultdict(list)
    kinds: dict[tuple[str, str, str], list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        page, touch = sighting.frame.page, sighting.touch
        controls[page, touch.verb, touch.control].append(sighting)
        kinds[page, touch.verb, touch.control.kind].append(sighting)
    rebinding = {kind for kind, seen in kinds.items() if _rebinds(seen)}
    transitions = []
    for (page, verb, control), seen in sorted(controls.items()):
        groups = _grouped(seen, strict=any(s.effect.steps[0] in strict for s in seen))
        outcomes = _outcomes(groups)
        transitions.append(
            Transition(
                page=page,
                verb=verb,
                control=control,
                outcomes=outcomes or [Outcome(page=g[0].after.page, effects=_effects(g)) for g in groups],
                resolved=outcomes is not None,
                rebinds=(page, verb, control.kind) in rebinding,
                commits=any(sighting.commits for sighting in seen),
            )
        )
    return transitions
