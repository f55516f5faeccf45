"""What each step of a trace shows about the app."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from skillkit import slots
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.safety.risk import risk_of
from skillkit_runtime.agent.words import mentions
from skillkit_runtime.traces.trace import Episode, Step
from skillkit_runtime.worlds.rebuilt.layout import IN_ROW, TICK, Cells, Layout
from skillkit_runtime.worlds.rebuilt.model import Effect, Launch, Page
from skillkit_runtime.worlds.rebuilt.state import TYPED, Frame, State, Touch, resemble, variant
from skillkit_runtime.worlds.rebuilt.verify import steps_of

_MOST_EXTRAS = 3


@dataclass(frozen=True)
class Sighting:
    """One step, as the state of the app saw it."""

    frame: Frame
    touch: Touch
    facts: list[dict[str, str]]
    after: Frame
    effect: Effect
    commits: bool


def _title(screen: Screen) -> str:
    texts = (e.label for e in screen.elements if e.text and e.role != "field" and not screen.rows.around(e))
    return next(texts, next(iter(screen.texts), screen.package))[:40]


def _stays(step: Step, after: Screen) -> bool:
    """Scrolling, typing and ticking show more of a page, or less."""
    target = step.target
    if step.action.type == "scroll":
        return step.action.direction in ("up", "down") and after.package == step.screen.package
    return bool(target and (step.action.type == "type" or target.toggle)) and resemble(step.screen, after)


def pages_of(steps: Sequence[tuple[Step, Screen]]) -> dict[str, Page]:
    """Two screens are one page if a step stayed on it, or if one only adds a few things that take no touch."""
    screens = {variant(screen): screen for step, after in reversed(steps) for screen in (after, step.screen)}
    ordered = sorted(screens, key=lambda name: (len(screens[name].frame), name))
    same = [
        (variant(s.screen), variant(after))
        for s, after in steps
        if s.screen.page != after.page and _stays(s, after)
    ]
    alike: dict[tuple[object, ...], list[Screen]] = defaultdict(list)
    for screen in map(screens.__getitem__, ordered):
        controls = (
            e for e in screen.elements if (e.tappable or e.role == "list") and not screen.rows.around(e)
        )
        plainer = alike[screen.package, len(screen.app_windows), frozenset((e.role, e.id) for e in controls)]
        bases = (s for s in plainer if s.frame < screen.frame and len(screen.frame - s.frame) <= _MOST_EXTRAS)
        if base := next(bases, None):
            same.append((variant(base), variant(screen)))
        else:
            plainer.append(screen)
    families = {name: {name} for name in ordered}
    for one, other in same:
        family = families[one] | families[other]
        families |= dict.fromkeys(family, family)
    pages: dict[str, Page] = {}
    for name in ordered:
        if not families[name] & pages.keys():
            screen = screens[name]
            pages[name] = Page(name=_title(screen), app=screen.package, variants=sorted(families[name]))
    return pages


def launch_of(episode: Episode) -> Launch:
    screens = [episode.steps[0].screen, *(after for _, after in steps_of(episode))]
    return Launch(
        start=screens[0].state,
        apps={screen.package: screen.state for screen in reversed(screens)},
        views=list(dict.fromkeys(screen.state for screen in screens)),
    )


def _rows(
    before: Layout, after: Layout, about: Sequence[str], typed: str
) -> Literal["kept", "edited", "filtered", "replaced"]:
    gone = [entity for entity in before.entities if entity not in after.entities]
    new = [entity for entity in after.entities if entity not in before.entities]
    if before.entities == after.entities:
        return "kept"
    fits = [typed.casefold() in entity.casefold() for entity in (*after.entities, *gone)]
    if typed and gone and fits == [True] * len(after.entities) + [False] * len(gone):
        return "filtered"
    pushed_out = new and gone == before.entities[-1:]
    return (
        "edited" if (gone or new) and len(new) < 2 and (pushed_out or set(gone) <= set(about)) else "replaced"
    )


def _copies(cells: Cells, offers: Mapping[str, str], page: str) -> tuple[dict[str, str], dict[str, str]]:
    """The offered values that the cells show, and a template for each such cell."""
    sources: dict[str, str] = {}
    copies = {}
    for place, text in cells.items():
        found = [
            (name, value) for name, value in offers.items() if value in text and name != f"{page} {place}"
        ]
        found = [
            (name, value) for name, value in found if value.strip() and TICK not in (name[-1], place[-1])
        ]
        whole = next((f"{{{n}}}" for n, (_, value) in enumerate(found) if value == text), None)
        parts = slots.parts(
            whole or slots.slotted(text, {str(n): value for n, (_, value) in enumerate(found)})
        )
        if len(parts) > 1:
            numbers = (sources.setdefault(found[int(n)][0], str(len(sources))) for n in parts[1::2])
            parts[1::2], parts[::2] = [f"{{{n}}}" for n in numbers], map(slots.escape, parts[::2])
            copies[place] = "".join(parts)
    return {name: offers[name] for name in sources}, copies


def _effect(state: State, touch: Touch, expected: Frame, source: str, name: str) -> Effect:
    layout, held = expected.layout, state.memory.get(expected.address, {})
    earlier, offers, about = state.open_frame(layout.screen), state.offers(touch), state.about(touch)
    writes = [place for place, value in layout.cells.items() if expected.cells[place] != value]
    new = {place: value for place, value in layout.cells.items() if place in writes or place not in held}
    if earlier:  # What only scrolled or slid into sight copies nothing.
        new = {p: v for p, v in new.items() if touch.verb.split()[0] != "scroll" and p[-1] != TICK}
    given, copies = _copies(new, offers, expected.page)
    entered = (f"{state.front.page} {place}" for place in state.front.layout.inputs if IN_ROW not in place)
    given |= {name: offers[name] for name in (TYPED, *entered) if name in offers}
    return Effect(
        source=source,
        view=layout.screen.state,
        about=about,
        given=given,
        copies=copies,
        writes=writes,
        listed=earlier.layout.entities if earlier else None,
        rows=_rows(earlier.layout, layout, about, touch.given.get(TYPED, "")) if earlier else "kept",
        steps=[name],
    )


def _commits(step: Step, touch: Touch, frame: Frame, effect: Effect, stays: bool) -> bool:
    target = touch.target
    widget = touch.sets or (target and target.role in ("field", "slider"))
    if step.action.type == "scroll" or (widget and stays):
        return False
    if step.irreversible or risk_of(step.screen, step.action) == "irreversible":
        return True
    if touch.verb.startswith("key") and touch.verb != "key enter":
        return False
    label = "" if touch.entity or target is None else target.label
    changes = bool(effect.writes) or effect.rows != "kept"
    returns = effect.listed is not None and (changes or stays or not mentions(label, "leaving"))
    return returns or (
        any(IN_ROW not in place for place in frame.layout.inputs) and mentions(label, "committing")
    )


def sightings(
    name: str, episode: Episode, pages: Mapping[str, Page], layouts: Mapping[str, Layout]
) -> Iterator[Sighting]:
    state = State(pages)
    state.show(state.frame_for(layouts[episode.steps[0].screen.state], None))
    for number, (step, after) in enumerate(steps_of(episode), 1):
        layout, frame = layouts[after.state], state.front
        # What a person did by hand before the next step is no effect of this one.
        by_hand = any(later.handover for later in episode.steps[number : number + 1])
        if step.action.type == "launch" or by_hand:
            state.show(state.frame_for(layout, None).holding(layout.cells))
            continue
        touch, facts = state.touch(step.action), state.facts(frame)
        state.show(frame.holding(touch.sets))
        expected = state.frame_for(layout, touch)
        shown = expected.holding(
            {p: v for p, v in layout.cells.items() if not layout.holders[p].password or not v}
        )
        effect = _effect(state, touch, expected, step.screen.state, f"{name}:{number}")
        effect = effect.model_copy(
            update={"writes": [p for p in effect.writes if shown.cells[p] != expected.cells[p]]}
        )
        state.show(shown)
        yield Sighting(
            frame, touch, facts, shown, effect, _commits(step, touch, frame, effect, shown.page == frame.page)
        )
