"""What an episode did, without its detours: the raw material of a flow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, zip_longest
from typing import TypeVar

from skillkit import slots
from skillkit.skill.flow import Verb
from skillkit.ui import widgets
from skillkit.ui.action import Action, Direction
from skillkit.ui.element import Element
from skillkit.ui.locator import Locator
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.words import mentions, says, unquoted
from skillkit_runtime.traces.trace import Episode, Step

Item = TypeVar("Item")


@dataclass(frozen=True)
class Act:
    do: Verb
    screen: Screen
    after: Screen
    step: Step
    """The last step that it stands for."""
    target: Element | None = None
    text: str = ""
    """What was typed or set, or the key, direction or app."""
    scrolled: Direction | None = None
    """Which way the actor scrolled to get to the target."""

    @property
    def label(self) -> str:
        return self.target.label if self.target else ""


def with_next(items: Sequence[Item]) -> Iterator[tuple[Item, Item | None]]:
    return zip_longest(items, items[1:])


def same_element(before: Screen, element: Element | None, after: Screen) -> Element | None:
    return Locator.learn(before, element).find(after) if element else None


def finger(action: Action) -> Direction:
    across, down = action.x2 - action.x, action.y2 - action.y
    if abs(across) > abs(down):
        return "right" if across > 0 else "left"
    return "down" if down > 0 else "up"


def act_of(step: Step, after: Screen) -> Act:
    action, screen = step.action, step.screen
    target = screen.at(action.x, action.y) if action.point else None
    if action.type == "launch" or (
        action.type == "tap" and screen.is_launcher and after.package != screen.package
    ):
        return Act("launch", screen, after, step, text=action.app if "://" in action.app else after.package)
    widget = target and widgets.widget_around(target)
    if widget and (
        action.type == "tap" if widget.toggle else widget.role != "select" or action.type == "type"
    ):
        now = same_element(screen, widget, after)
        if now and (not widget.toggle or widgets.value_of(now) != widgets.value_of(widget)):
            return Act(
                "set",
                screen,
                after,
                step,
                widget,
                action.text if "://" in screen.package and action.text else widgets.value_of(now),
            )
    text = {"type": action.text, "key": action.key, "scroll": action.direction, "swipe": finger(action)}
    if action.type == "swipe" and target and not screen.rows.around(target):
        target = None
    return Act(
        action.type,
        screen,
        after,
        step,
        None if action.type == "scroll" else target,
        text.get(action.type, ""),
    )


def supersedes(act: Act, earlier: Act) -> bool:
    """Typing or setting makes the tap that gave focus, and an earlier try, pointless."""
    if act.do not in ("type", "set") or earlier.do not in ("tap", act.do) or earlier.step.irreversible:
        return False
    return same_element(earlier.screen, earlier.target, act.screen) is act.target


def _picks_option(act: Act, earlier: Act) -> bool:
    """Whether the two taps opened a drop-down and chose from it."""
    if earlier.do != "tap" or earlier.target is None or earlier.target.role != "select":
        return False
    select = same_element(earlier.screen, earlier.target, act.after)
    return select is not None and bool(act.label) and widgets.holds(select, act.label)


def _idle(act: Act, then: Step | None) -> bool:
    """A tap that missed. One on a live control may work unseen, as a shutter does, unless it had to be repeated."""
    if act.do != "tap" or act.step.irreversible or act.step.handover or act.after.state != act.screen.state:
        return False
    dead = (
        act.target is not None and bool(act.target.texts) and not (act.target.tappable and act.target.enabled)
    )
    return dead or (
        then is not None
        and str(then) == str(act.step)
        and not then.changed_nothing
        and then.after is not None
    )


def _commits(act: Act) -> bool:
    is_row = (
        act.target is not None
        and act.screen.rows.around(act.target) is act.target
        and len(act.target.texts) > 1
    )
    return bool(act.step.irreversible) or (
        not is_row and any(mentions(act.label, m) for m in ("committing", "irreversible"))
    )


def goes_back(act: Act) -> bool:
    return (act.do, act.text) == ("key", "back") or (act.do == "tap" and says(act.label, "leaving"))


def supplies(screen: Screen, later: Sequence[str]) -> bool:
    """Whether something that is typed or answered later shows on the screen."""
    return any(slots.occurs(wanted, text) for wanted in later for text in screen.texts)


def _is_detour(there: Act, back: Act, instruction: str, later: Sequence[str]) -> bool:
    if there.do != "tap" or not goes_back(back) or _commits(there) or back.after.texts != there.screen.texts:
        return False
    if there.target is None or there.target.role == "field":
        return False  # What came up was a pop-up.
    asked_for = any(slots.occurs(text, instruction) for text in there.target.texts)
    return not asked_for and not any(supplies(screen, later) for screen in (there.after, back.screen))


def produced(episode: Episode, instruction: str) -> list[str]:
    """What the episode typed or answered that the instruction does not hold."""
    texts = [step.action.text for step in episode.steps if not step.secret] + [episode.answer or ""]
    return [text for text in texts if text and not slots.occurs(text, instruction)]


def acts_of(episode: Episode, instruction: str) -> list[Act]:
    later = produced(episode, instruction)
    acts: list[Act] = []
    scrolled: Direction | None = None
    for step, then in with_next(episode.steps):
        act = replace(act_of(step, then.screen if then else episode.end or step.screen), scrolled=scrolled)
        if act.do == "scroll":
            scrolled = step.action.direction
            continue
        if _idle(act, then):
            continue
        scrolled = None
        while act.do == "launch" and acts and (acts[-1].do == "key" and acts[-1].text in ("home", "recents")):
            acts.pop()
        if acts and not step.handover and _is_detour(acts[-1], act, instruction, later):
            scrolled = acts.pop().scrolled
        elif acts and _picks_option(act, acts[-1]):
            acts[-1] = replace(acts[-1], do="set", after=act.after, step=step, text=act.label)
        elif acts and supersedes(act, acts[-1]):
            first = acts.pop()
            acts.append(replace(act, screen=first.screen, target=first.target, scrolled=first.scrolled))
        else:
            acts.append(act)
    return _from_app_start(_without_dead_ends(_with_keypads(acts), later))


def has_effect(act: Act) -> bool:
    return act.do in ("set", "push", "pull") or _commits(act)


def asks_question(instruction: str) -> bool:
    return instruction.rstrip().endswith(("?", "？")) or mentions(unquoted(instruction), "asking")


def wants_answer(instruction: str, episode: Episode) -> bool:
    """A model may sum up any task when it is done, but only some tasks ask for something."""
    return asks_question(instruction) or not any(map(has_effect, acts_of(episode, instruction)))


def stands_alone(episodes: Sequence[Episode], instruction: str) -> bool:
    """Whether the last episode would have worked without the earlier ones, which nobody undid."""
    *earlier, last = (acts_of(episode, instruction) for episode in episodes)
    before = [act for acts in earlier for act in acts]
    starts = [
        {act.screen.package: act.screen.page for act in reversed(acts) if act.do != "launch"}
        for acts in (before, last)
    ]
    return not any(map(has_effect, before)) and all(
        starts[0].get(app, page) == page for app, page in starts[1].items()
    )


def is_key(screen: Screen, target: Element | None) -> bool:
    """Whether it is one of a keypad's digits."""
    digits = {e.label for e in screen.elements if e.tappable and e.label.isdecimal()}
    return target is not None and target.label in digits and digits == set("0123456789")


def _with_keypads(acts: Sequence[Act]) -> list[Act]:
    """Digits tapped one after another are one entry."""
    result: list[Act] = []
    for keys, group in groupby(acts, lambda act: act.do == "tap" and is_key(act.screen, act.target)):
        run = list(group)
        entry = Act(
            "keypad", run[0].screen, run[-1].after, run[-1].step, text="".join(act.label for act in run)
        )
        result += [entry] if keys else run
    return result


def _without_dead_ends(acts: list[Act], later: Sequence[str]) -> list[Act]:
    """Drop a look into one app for something that was then found in the next."""
    starts = [position for position, act in enumerate(acts) if act.do == "launch"]
    visits = [acts[start:end] for start, end in pairwise([0, *starts, len(acts)]) if start < end]

    def found_in(visit: Sequence[Act]) -> bool:
        return any(supplies(act.after, later) for act in visit if act.do != "type") and not any(
            map(has_effect, visit)
        )

    def in_vain(visit: Sequence[Act]) -> bool:
        looked = all(
            act.do in ("launch", "tap", "key") and not has_effect(act) and not act.step.handover
            for act in visit
        )
        return looked and not found_in(visit)

    return [
        act
        for visit, then in with_next(visits)
        if not (then and in_vain(visit) and found_in(then))
        for act in visit
    ]


def _from_app_start(acts: list[Act]) -> list[Act]:
    """A replay finds its own way to an app's first page, so going back to it is no step."""
    kept: list[Act] = []
    launched = set[str]()
    for act in acts:
        opening = not kept or (kept[-1].do == "launch" and kept[-1].text not in launched)
        if opening and goes_back(act) and act is not acts[-1] and "://" not in act.screen.package:
            continue
        if kept and kept[-1].do == "launch":
            launched.add(kept[-1].text)
        if not kept and act.do != "launch" and "://" not in act.screen.package:
            kept.append(
                Act(
                    "launch",
                    act.screen,
                    act.screen,
                    act.step.model_copy(update={"irreversible": None, "handover": ""}),
                    text=act.screen.package,
                )
            )
            launched.add(act.screen.package)
        kept.append(act)
    return kept
