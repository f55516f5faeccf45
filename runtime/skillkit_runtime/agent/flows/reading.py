"""Tracing a typed text, or an answer, to the place on a screen where it can be read again."""

from skillkit import slots
from skillkit.skill.flow import FlowStep
from skillkit.slots import ANYTHING
from skillkit.ui.element import Element
from skillkit.ui.ownership import plain
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.flows.context import Context
from skillkit_runtime.agent.flows.lines import UNNAMED, Line, locate


def reading(
    context: Context, screen: Screen, name: str, text: str, *, into: Element | None = None
) -> Line | None:
    """The step that gets `text` from this screen, or None if it is not there. `into` is where it was typed."""
    text, exactly = slots.tidy(text), text
    lines = [
        _line(context, screen, element, shown, name, text)
        for element in screen.elements
        for shown in (*element.own_texts, slots.tidy(element.entered))
        if element is not into and shown not in context.typed and text in shown and slots.occurs(text, shown)
    ]
    for line in lines:
        source = line.seen[0].element
        if line.step.do == "read" and source and source.entered not in ("", exactly):
            line.change(
                value=line.step.value or f"{{{name}}}"
            )  # With a pattern, spare white space is dropped.
    return min(lines, key=lambda line: line.step.do == "model", default=None)


def _line(context: Context, screen: Screen, element: Element, shown: str, name: str, text: str) -> Line:
    slot = f"{{{name}}}"
    pattern = context.privacy.wording(shown, {**context.values, name: text}) or ANYTHING

    def wording(seen: str) -> str | None:
        if seen == shown:
            return None if pattern == slot else pattern.replace(slot, ANYTHING)
        is_caption = plain(seen) and (seen.endswith(":") or seen.isalpha())
        return context.wording(seen) or (slots.escape(seen) if is_caption else None)

    locator = locate(screen, element, context.values, wording)
    step = FlowStep(
        do="read",
        target=UNNAMED,
        into=name,
        value=None if pattern == slot else pattern,
        scroll="down" if any(above.scrollable for above in element.ancestors()) else None,
    )
    line = Line(step, [context.sighting(screen, element)], [locator])
    in_row = screen.rows.around(element) is not None
    nameless = locator.label in (None, ANYTHING) and not locator.near
    by_position = nameless and (in_row or ("id" not in locator.by and element.role != "field"))
    judged = context.judging and in_row and not locator.picks
    exact = ANYTHING not in pattern and slot in pattern and locator.find(screen, context.values) is element
    return line if exact and not by_position and not judged else line.for_model()
