"""A world that may leave this computer: the app's own labels, and made-up values for all else.

Its workflows are played with the texts replaced and the world is built anew, so nothing old can linger in it."""

import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random

from skillkit import slots
from skillkit.errors import UsageError
from skillkit.library.library import Library
from skillkit.skill.flow import flattened
from skillkit.skill.skill import Skill
from skillkit.slots import Value
from skillkit.ui.action import Action
from skillkit.ui.element import MASK, Element
from skillkit.ui.ownership import WORD, Tap, in_menu, plain, sort_texts
from skillkit.ui.screen import Screen
from skillkit_runtime.traces.trace import Episode, Step, Trace
from skillkit_runtime.worlds.rebuilt.build import build
from skillkit_runtime.worlds.rebuilt.kernel import Kernel
from skillkit_runtime.worlds.rebuilt.layout import Layout, identity
from skillkit_runtime.worlds.rebuilt.model import AppModel, Workflow
from skillkit_runtime.worlds.rebuilt.renaming import made_up
from skillkit_runtime.worlds.rebuilt.suite import as_case

_SHORTEST_NAME = 3


def _steps(kernel: Kernel, workflow: Workflow) -> Iterator[Step]:
    kernel.start(workflow.launch)
    for move in workflow.moves:
        yield Step(screen=kernel.observe(), action=move.action, after=kernel.act(move.action))


def _published(skill: Skill) -> Iterator[str]:
    """The fixed words of a skill. They have passed the privacy filter and are in git."""
    templates = [*skill.metadata.phrasings]
    templates += [
        text for known in skill.locators.locators.values() for one in known for text in one.templates
    ]
    if flow := skill.flow:
        templates += [step.value or "" for step in flattened(flow.steps)]
        templates += [text or "" for check in flow.all_checks() for text in (check.shows, check.value)]
    for template in templates:
        yield from (part.strip() for part in slots.parts(template)[::2] if any(map(str.isalpha, part)))


def _disguise(labels: set[str], phrases: Iterable[str]) -> Callable[[str], str]:
    """The same word always gets the same stand-in, so a value that was copied still is."""
    salt = secrets.token_hex()
    kept = re.compile(
        "({})".format("|".join([MASK, *map(slots.whole, sorted(phrases, key=len, reverse=True))]))
    )

    def disguised(text: str) -> str:
        if slots.tidy(text) in labels:
            return text
        pieces = enumerate(kept.split(text))
        return "".join(p if n % 2 else made_up(p, lambda word: Random(salt + word)) for n, p in pieces)

    return disguised


def _personal(text: str) -> bool:
    return any(map(str.isdigit, text)) or not plain(text)


def _spaced(text: str) -> str:
    return f" {' '.join(WORD.findall(text))} "


def _row_button(layout: Layout, element: Element) -> bool:
    """Whether it is a button that other rows have too, such as Add to cart."""
    alike = (
        other for other in layout.screen.elements if other.role == "button" and other.label == element.label
    )
    return element.role == "button" and element.id != "" and len(list(alike)) > 2


def _content(kernel: Kernel, workflows: Sequence[Workflow]) -> set[str]:
    """What the world knows to be the user's: values, the rows of entities, and the texts on an entity's page."""
    ways: dict[str, set[str]] = defaultdict(set)
    for transition in kernel.model.transitions:
        ways[transition.control.kind] |= {outcome.page for outcome in transition.outcomes}
    content, screens = set[str](), list[Screen]()
    shown_for: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for workflow in workflows:
        content |= {workflow.answer or "", *(move.action.text for move in workflow.moves)}
        content |= {text for value in workflow.args.values() for text in slots.texts_of(value)}
        for step in _steps(kernel, workflow):
            screen, about = kernel.observe(), kernel.ledger().end[1:]
            screens += [step.screen, screen]
            for element in screen.elements if about else []:
                if element.text and element.role != "button" and not in_menu(screen, element):
                    shown_for[slots.tidy(element.text)].add(about)
    for layout in map(Layout, dict.fromkeys(screens)):
        for element in (e for e in layout.screen.elements if e.own_texts and layout.entity_at(e)):
            # Everyday words in rows that lead to different pages are a menu of the app's own making.
            rows = layout.screen.rows.beside(layout.screen.rows.around(element) or element)
            is_menu = len(ways[layout.control(element).kind]) > 1 and not any(
                map(_personal, map(identity, rows))
            )
            if not (is_menu or _row_button(layout, element)):
                content.update(element.own_texts)
    return content | {text for text, entities in shown_for.items() if len(entities) == 1}


def _labels(steps: Sequence[Step], content: set[str]) -> set[str]:
    """Stricter than the filter for skills, since a world holds every text and not only those that were used."""
    taps = [
        Tap(step.screen, step.target, step.after)
        for step in steps
        if step.action.type == "tap" and step.target
    ]
    tapped = {tap.target.label for tap in taps}
    names = [_spaced(text) for text in content if len(text) >= _SHORTEST_NAME]
    return {
        label
        for label in sort_texts(Episode(steps=list(steps)).screens, taps)[0] - content
        if (label in tapped or plain(label))
        and not re.search(r"[\d@]", label)
        and not any(name in _spaced(label) for name in names)
    }


def _action(step: Step, disguised: Callable[[str], str]) -> Action:
    action = step.action
    if action.type == "launch" and step.after:
        return Action(type="launch", app=step.after.package, fresh=action.fresh)
    texts = {"text", "file", "path"} & action.model_fields_set
    return action.model_copy(update={name: disguised(getattr(action, name)) for name in texts})


def exported(model: AppModel, library: Library) -> AppModel:
    """The fixed words of the library's skills for these workflows stay too, so that they can still be tested."""
    workflows = [as_case(library, workflow, model.platform) for workflow in model.workflows]
    skills = [library.get(name) for name in {w.skill for w in workflows} if name and library.has(name)]
    kernel = Kernel(model)
    played = [list(_steps(kernel, workflow)) for workflow in workflows]
    if not played:
        raise UsageError("This world has no reproduced workflow, so there is nothing to export.")
    labels = _labels([step for steps in played for step in steps], _content(kernel, workflows))
    disguised = _disguise(labels, {text for skill in skills for text in _published(skill)})

    def shown(screen: Screen) -> Screen:
        return Screen(screen.app_windows, screen.rotation).rewritten(disguised)

    def value(given: Value) -> Value:
        if isinstance(given, bool):
            return given
        return list(map(disguised, given)) if isinstance(given, list) else disguised(str(given))

    traces = []
    for number, (workflow, steps) in enumerate(zip(workflows, played, strict=True), 1):
        hidden = [
            Step(screen=shown(s.screen), action=_action(s, disguised), after=s.after and shown(s.after))
            for s in steps
        ]
        skill = next((skill for skill in skills if skill.id == workflow.skill), None)
        traces.append(
            Trace(
                id=f"workflow-{number}",
                platform=model.platform,
                skill=skill and skill.id,
                instruction=disguised(workflow.instruction) if skill else "",
                args={name: value(given) for name, given in workflow.args.items()} if skill else {},
                episodes=[Episode(steps=hidden, answer=workflow.answer and disguised(workflow.answer))],
            )
        )
    return build(traces)
