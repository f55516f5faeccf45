"""The one kernel: a frozen app model as a Device."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from skillkit.ui.action import Action
from skillkit.ui.element import Element
from skillkit.ui.origin import origin
from skillkit.ui.screen import Screen
from skillkit.ui.traits import id_text
from skillkit_runtime.agent.flows.lines import is_search
from skillkit_runtime.agent.words import mentions, says
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.worlds.rebuilt.effects import Unsupported, applied, typed_into, unlisted
from skillkit_runtime.worlds.rebuilt.layout import TICK, UNKNOWN, Layout
from skillkit_runtime.worlds.rebuilt.ledger import Deed, Ledger, deed_of, ledger_of
from skillkit_runtime.worlds.rebuilt.model import AppModel, Effect, Launch, Outcome, Transition
from skillkit_runtime.worlds.rebuilt.renaming import Renaming
from skillkit_runtime.worlds.rebuilt.state import Frame, State, Touch, is_dialog, resemble

WORLD_NAME = "world"
CONTAINS = " contains "

_OPPOSITES = ({"scroll up", "scroll down"}, {"scroll left", "scroll right"})


class Kernel:
    patience = 0.0

    def __init__(self, model: AppModel, name: str = WORLD_NAME) -> None:
        self.model, self.name, self.platform = model, name, model.platform
        self._transitions: dict[tuple[str, str], list[Transition]] = defaultdict(list)
        for transition in model.transitions:
            self._transitions[transition.verb, transition.control.kind].append(transition)
        self._holding: dict[str, list[int]] = defaultdict(list)
        for number, launch in enumerate(model.launches):
            for view in launch.views:
                self._holding[view].append(number)
        self._openings = {
            app: view for launch in reversed(model.launches) for app, view in launch.apps.items()
        }
        self.start(model.launches[0])

    def start(
        self, launch: Launch, renamed: Mapping[str, str] | None = None, on: Screen | None = None
    ) -> None:
        """Restore a launch state, perhaps with other names for its entities, or other data on its first page."""
        self._launch, self._renaming = launch, Renaming(renamed or {})
        self._data = {view: -number for number, view in enumerate(launch.views)}
        self._state, self._deeds = State(self.model.pages), list[Deed]()
        self._scrolled: list[tuple[Frame, str, Layout]] = []
        self._state.show(self._state.frame_for(Layout(on) if on else self.model.layout(launch.start), None))

    def start_like(self, screens: Sequence[Screen]) -> None:
        """Start on the first of these screens, in the launch state whose data agrees with most of them."""
        views, launches = list(dict.fromkeys(screen.state for screen in screens)), self.model.launches
        shared = Counter(number for view in views for number in self._holding.get(view, []))
        best = max(shared, key=lambda n: (shared[n], launches[n].views == views, -n), default=0)
        self.start(launches[best], on=None if launches[best].start == views[0] else screens[0])

    def observe(self) -> Screen:
        return self._renaming.screen(self._state.front.screen)

    def screenshot(self) -> bytes:
        from skillkit_runtime.worlds.drawing import draw  # Pillow is slow to import, and rarely needed.

        return draw(self.observe())

    def apps(self) -> Mapping[str, str]:
        return self.model.apps

    def close(self) -> None:
        """Nothing is held outside this object."""

    def ledger(self) -> Ledger:
        """What has been done since the start."""
        return ledger_of(self._state, self._deeds, self._renaming.text)

    def attempted(self, action: Action) -> Deed:
        """What the action would commit, if it is one that commits."""
        return deed_of(self._state, self._state.touch(action), action).shown_as(self._renaming.text)

    def act(self, action: Action) -> Screen:
        """Raises Unsupported, and changes nothing, where the evidence does not say what happens."""
        if action.type == "launch":
            self._open(action.app, fresh=action.fresh)
            return self.observe()
        if action.type == "type":
            action = action.model_copy(update={"text": self._renaming.text(action.text)})
        state, frame = self._state, self._state.front
        touch = state.touch(action)
        self._refuse_impossible(action, touch)
        transitions = self._fitting(touch)
        if not transitions:
            state.show(self._by_convention(touch))
            return self.observe()
        state.show(frame.holding(touch.sets))
        try:
            effect = self._effect(transitions, touch, frame)
            after = applied(effect, self.model.layout(effect.view), state, touch)
        except Unsupported:
            state.show(frame)
            if action.type != "scroll":
                raise
            state.show(self._by_convention(touch))
            return self.observe()
        if any(transition.commits for transition in transitions):
            self._deeds.append(deed_of(state, touch, action))
        if action.type == "scroll":
            self._scrolled.append((frame, touch.verb, after.layout))
        state.show(after)
        return self.observe()

    def _refuse_impossible(self, action: Action, touch: Touch) -> None:
        target = touch.target
        if touch.entity.startswith(UNKNOWN):
            raise Unsupported("No trace shows what this row is.")
        if action.type == "pull":
            raise Unsupported("A world holds no files.")
        if action.type == "type" and not (target and touch.sets):
            raise ActionRefused(f"There is no text field at ({action.x}, {action.y}).")
        options = target.hint if target and target.role == "select" else ""
        if action.type == "type" and options and action.text not in options.split(" | "):
            raise ActionRefused(f"The choice has no option {action.text}.")

    def _fitting(self, touch: Touch) -> list[Transition]:
        """The control's own transition, else those of its kind that rebind, else its twin's on a like page."""
        frame = self._state.front
        kin = self._transitions.get((touch.verb, touch.control.kind), [])
        here = [transition for transition in kin if transition.page == frame.page]
        found = [t for t in here if t.control == touch.control] or [
            t for t in here if t.rebinds and (not touch.sets or self._seen_on(t, frame))
        ]
        if found or not touch.control.label or touch.sets or is_dialog(frame.layout.screen):
            return found
        twins = [t for t in kin if t.control == touch.control and self._leads_away(t, frame.layout.screen)]
        return twins if len({outcome.page for t in twins for outcome in t.outcomes}) == 1 else []

    def _leads_away(self, transition: Transition, screen: Screen) -> bool:
        """Whether it only opens another page, from a page like this one."""
        effect = transition.outcomes[0].effects[0]
        source, view = (self.model.layout(name) for name in (effect.source, effect.view))
        opens = effect.listed is None and not transition.commits
        keeps_control = any(view.control(e) == transition.control for e in view.screen.elements if e.tappable)
        return opens and resemble(screen, source.screen) and not keeps_control

    def _seen_on(self, transition: Transition, frame: Frame) -> bool:
        sources = (effect.source for outcome in transition.outcomes for effect in outcome.effects)
        return any(self.model.layout(source).screen.page == frame.layout.screen.page for source in sources)

    def _effect(self, transitions: Sequence[Transition], touch: Touch, frame: Frame) -> Effect:
        state = self._state
        if unresolved := next((t for t in transitions if not t.resolved), None):
            raise Unsupported(f"The traces disagree on what {unresolved} does, and no state explains why.")
        outcomes = [outcome for transition in transitions for outcome in transition.outcomes]
        if any(outcome.when for outcome in outcomes):
            facts = {name: value for kind in reversed(state.facts(frame)) for name, value in kind.items()}
            outcomes = [
                o for o in outcomes if all(fact(n, facts, frame.cells) in seen for n, seen in o.when.items())
            ]
        if not outcomes:
            raise Unsupported(f"No trace shows what {transitions[0]} does in this state.")
        return self._likest(outcomes, touch, frame.layout.screen)

    def _likest(self, outcomes: Sequence[Outcome], touch: Touch, screen: Screen) -> Effect:
        """All of these effects do the same. The likest leaves the fewest values to work out."""
        state, effects = self._state, [effect for outcome in outcomes for effect in outcome.effects]
        if len(effects) == 1:
            return effects[0]
        about, offers = state.about(touch), state.offers(touch)
        frames = (
            frame for stack in state.stacks.values() for frame in stack if frame.page == outcomes[0].page
        )
        listed = next((frame.layout.entities for frame in frames), None)
        tests: list[Callable[[Effect], bool]] = [
            lambda effect: effect.about == about,
            lambda effect: effect.listed == listed,
            lambda effect: effect.given.items() <= offers.items(),
            lambda effect: effect.source == screen.state,
        ]
        for test in tests:
            effects = list(filter(test, effects)) or effects
        return max(effects, key=lambda effect: self._data.get(effect.view, -len(self._data)))

    def _by_convention(self, touch: Touch) -> Frame:
        """What the platform does in every app, unless a trace shows otherwise."""
        state, target = self._state, touch.target
        frame = state.front
        entered = {place for address, place, _ in state.changed_inputs() if address == frame.address}
        if touch.sets and target and is_search(target) and frame.layout.rows:
            return unlisted(frame.holding(touch.sets))
        if touch.sets and target and not _may_do_more(frame.layout.screen, target):
            return (
                typed_into(frame, touch.sets, entered) if touch.verb == "type" else frame.holding(touch.sets)
            )
        if touch.verb == "key tab" or (touch.verb == "tap" and target and target.role == "field"):
            return frame
        for before, verb, after in reversed(self._scrolled):
            if after is frame.layout and {verb, touch.verb} in _OPPOSITES and before.layout is not after:
                return state.frame_for(before.layout, None)
        leaves = touch.verb == "key back" or (
            touch.verb == "tap" and target and says(target.label, "leaving")
        )
        drafted = any(not place.endswith(TICK) for place in entered)
        if leaves and len(state.stack) > 1 and not drafted:
            return state.stack[-2]
        what = f'{touch.verb} "{target.label}"' if target and target.label else touch.verb
        raise Unsupported(f"No trace shows what {self._renaming.text(what)} does on this page.")

    def _open(self, name: str, *, fresh: bool) -> None:
        state = self._state
        wanted = origin(name) if "://" in name else name
        named = (
            app
            for label, app in self.apps().items()
            if wanted.casefold() in (label.casefold(), app.casefold())
        )
        app = next(named, None)
        if app is None:
            raise Unsupported(f"The world has no app {name}. It has: {', '.join(self.apps())}.")
        if stack := state.stacks.get(app):
            state.show(stack[0 if fresh else -1])
        else:
            state.show(
                state.frame_for(self.model.layout(self._launch.apps.get(app, self._openings[app])), None)
            )


def _may_do_more(screen: Screen, widget: Element) -> bool:
    """A tick may close a dialog that has no button to confirm it, and a text may wake a sleeping Send."""
    if widget.toggle:
        return is_dialog(screen) and not any(
            e.id == "button1" or says(e.label, "agreeing") for e in screen.elements
        )
    asleep = (e for e in screen.numbered if not (e.tappable and e.enabled))
    return any(e.tappable or mentions(id_text(e.id), "irreversible") for e in asleep)


def fact(name: str, facts: Mapping[str, str], cells: Mapping[str, str]) -> str | None:
    """A part of the state, or the answer to `PLACE contains TEXT`."""
    place, contains, text = name.partition(CONTAINS)
    if name in facts or not contains:
        return facts.get(name)
    return None if place not in cells else "yes" if text in cells[place] else "no"
