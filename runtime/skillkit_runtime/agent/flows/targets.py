"""Tracing the choice of an element to an argument, a value read, or a fixed part of the app."""

import re

from skillkit import slots
from skillkit.slots import ANYTHING
from skillkit.ui.element import Element
from skillkit.ui.locator import Locator
from skillkit.ui.ownership import WORD, in_menu
from skillkit.ui.screen import Screen
from skillkit.ui.traits import path_of
from skillkit_runtime.agent.flows.acts import Act
from skillkit_runtime.agent.flows.context import Context
from skillkit_runtime.agent.flows.lines import UNNAMED, Line, locate
from skillkit_runtime.agent.words import mentions

_STEM = 5


def trace_target(
    context: Context, act: Act, target: Element, line: Line, previous: Line | None, *, last: bool
) -> bool:
    """Give the line its locator. False if the choice was a judgement."""
    screen = act.screen
    by_chance = set() if _is_suggestion(act, target, previous) else context.only_typed
    values = {name: value for name, value in context.values.items() if name not in by_chance}
    locator = locate(screen, target, values, lambda text: context.privacy.wording(text, values))
    in_list = act.scrolled or locator.picks or any(above.scrollable for above in target.ancestors())
    sideways = act.scrolled if act.scrolled in ("left", "right") else None
    line.change(target=UNNAMED, scroll=sideways or ("down" if in_list else None))
    line.locators = [locator]
    if act.step.judged and act.do != "type":
        return False
    if locator.picks or act.do == "type":
        return target in locator.matches(screen, context.values)
    if locator.find(screen, context.values) is not target or screen.is_backdrop(target):
        return False
    is_data = bool(screen.rows.around(target)) and not in_menu(screen, target)
    is_data &= act.do != "set" or target.toggle is not None
    one_of_many = is_data or len(_look_alikes(target)) > 2
    unexplained = one_of_many and not _is_command(screen, target) and not _named(context, locator, target)
    if unexplained and context.judging:
        return False
    if (is_data and _row_is_nameless(screen, target, locator)) or (
        locator.place and locator.label == ANYTHING
    ):
        return _offer_content(context, screen, target, line)
    # A tap that leads to another page is the way there. One that does not may be an answer.
    answers = last and (act.step.irreversible or not act.after.frame - screen.frame)
    numbered = bool(re.search(r"\d", target.label)) and not re.search(r"[^\W\d]{4}", target.label)
    line.needs_person |= unexplained and numbered  # A day or an amount may have been worked out.
    if unexplained and (answers or numbered or (target.toggle and act.do == "set")):
        line.doubt = f'Always choose "{target.label or target.id}" here?'
    return True


def is_choice(screen: Screen, target: Element) -> bool:
    """Whether it is one of several like options, and not a command or a menu's entry."""
    among_others = (
        screen.rows.around(target) is not None or target.toggle is not None or len(_look_alikes(target)) > 1
    )
    return among_others and not in_menu(screen, target) and not _is_command(screen, target)


def _is_suggestion(act: Act, target: Element, previous: Line | None) -> bool:
    """Whether the typing just before brought it up."""
    if previous is None or previous.step.do != "type":
        return False
    return not set(target.texts) <= set(previous.seen[0].screen.texts) and not act.screen.dialog


def _offer_content(context: Context, screen: Screen, target: Element, line: Line) -> bool:
    """Only the row's own text identifies it. A person may let that into the skill."""
    locator = locate(screen, target, context.values, slots.escape)
    line.locators, line.needs_person = [locator], True
    line.doubt = f"Always choose {' / '.join(locator.templates)}, and keep that text in the skill?"
    return bool(locator.templates) and not locator.place


def _row_is_nameless(screen: Screen, target: Element, locator: Locator) -> bool:
    return not locator.near and (locator.label in (None, ANYTHING) or not screen.rows.named_by(target))


def _named(context: Context, locator: Locator, target: Element) -> bool:
    """Whether the instruction uses a word of the label."""
    said = {word[:_STEM].casefold() for word in WORD.findall(context.own_words)}
    words = [word for word in WORD.findall(target.label) if len(word) > 2 or len(target.label) < 4]
    return locator.label not in (None, ANYTHING) and any(word[:_STEM].casefold() in said for word in words)


def _is_command(screen: Screen, target: Element) -> bool:
    """Save among a dialog's buttons is no choice, but the Add of one row among many is."""
    verb = any(mentions(target.label, meaning) for meaning in ("irreversible", "committing", "agreeing"))
    return verb and (not screen.rows.around(target) or screen.rows.named_by(target))


def _look_alikes(target: Element) -> list[Element]:
    """Siblings that nothing but their text tells apart."""

    def form(element: Element) -> tuple[bool, str, str]:
        return element.tappable, path_of(element), re.sub(r"\d", "", element.id)

    return [sibling for sibling in (target.parent or target).children if form(sibling) == form(target)]
