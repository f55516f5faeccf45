"""One demonstration's acts as lines. What cannot be traced to its source is left to a model."""

import re
from collections.abc import Sequence

from skillkit import slots
from skillkit.skill.flow import FlowStep
from skillkit.ui.element import Element
from skillkit.ui.ownership import WORD
from skillkit.ui.readings import same_value
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.flows.acts import Act
from skillkit_runtime.agent.flows.context import Context
from skillkit_runtime.agent.flows.inference import slot_name
from skillkit_runtime.agent.flows.lines import ITEM, Line, Sighting, is_search
from skillkit_runtime.agent.flows.reading import reading
from skillkit_runtime.agent.flows.targets import trace_target
from skillkit_runtime.agent.naming import unused_name
from skillkit_runtime.agent.words import demands_effect

_ANSWER = "Work out the answer that the task asks for. See all of any list that it depends on."


def trace(
    context: Context, acts: Sequence[Act], end: Screen, answer: str | None
) -> tuple[list[Line], str | None]:
    """The lines, and the template of the answer."""
    lines: list[Line] = []
    typed = {act.text for act in acts if act.do == "type" and act.target and not is_search(act.target)}
    context.only_typed = {
        name for name, value in slots.single(context.values).items() if slots.as_text(value) in typed
    }
    for act in acts:
        if act.step.handover:
            task = context.privacy.scrub(act.step.handover)
            lines.append(Line(FlowStep(do="handover", value=task), [context.sighting(act.screen)]))
        line = _line(context, act, lines, last=act is acts[-1] and not answer)
        lines.append(line)
    if demands_effect(context.instruction) and not any(line.step.irreversible for line in lines):
        lines[-1].change(irreversible=True)  # The task is to call, and no label said which tap does.
    if not answer:
        return lines, None
    name = unused_name("answer", context.values)
    if context.judging or not _insert_reading(context, lines, end, name, answer):
        lines.append(Line(FlowStep(do="model", value=_ANSWER, into=name), [context.sighting(end)]))
    return lines, f"{{{name}}}"


def _line(context: Context, act: Act, earlier: list[Line], *, last: bool) -> Line:
    line = Line(FlowStep.model_construct(do=act.do), [], item=_item_of(context, act))
    if line.item:
        context.values[ITEM] = line.item
    # That a labelled tap is harmless goes without saying. For the rest it is worth remembering.
    self_evident = act.do in ("launch", "type", "set", "keypad") or (act.do == "tap" and bool(act.label))
    line.change(irreversible=(act.step.irreversible or None) if self_evident else act.step.irreversible)
    traced = act.target is not None or act.do not in ("tap", "long_press", "type")
    if act.do in ("launch", "key", "swipe"):
        line.change(value=slots.escape(act.text))
    elif act.do in ("push", "pull"):
        file, path = (
            slots.slotted(text, context.values) for text in (act.step.action.file, act.step.action.path)
        )
        line.change(file=file, path=path)
        traced = slots.is_slot(file)
    elif act.do == "keypad":
        line.change(value=slots.slotted(act.text, slots.single(context.values)))
        if not slots.is_slot(str(line.step.value)):
            line.doubt, line.needs_person = f"Always enter {act.text} here, and keep that in the skill?", True
    elif act.target and act.do in ("type", "set"):
        traced = _trace_text(context, act, act.target, line, earlier)
    line.seen.append(context.sighting(act.screen, act.target))
    if act.target:
        traced &= trace_target(context, act, act.target, line, earlier[-1] if earlier else None, last=last)
    return line if traced else line.for_model()


def _item_of(context: Context, act: Act) -> str | None:
    """The item of a list argument that the act types or chooses."""
    holder = act.target and (act.screen.rows.around(act.target) or act.target)
    texts = [act.text, *(holder.all_texts if holder else ())]
    items = next((value for value in context.values.values() if isinstance(value, list)), [])
    named = [item for item in items if any(item in text and slots.occurs(item, text) for text in texts)]
    return max(named, key=len, default=None)


def _template(context: Context, act: Act, target: Element) -> str:
    for name, value in slots.single(context.values).items():
        said = slots.as_text(value)
        same = said == act.text or (act.do == "set" and same_value(said, act.text))
        # A checkbox labelled Yes is chosen by the argument, not set to it.
        if same and not (target.toggle and said in target.texts):
            return f"{{{name}}}"
    return act.text if target.toggle else slots.slotted(act.text, slots.single(context.values))


def _trace_text(context: Context, act: Act, target: Element, line: Line, earlier: list[Line]) -> bool:
    """Give the line its text. False if that was composed or computed."""
    line.change(replace=act.do == "type" and bool(target.entered) and not is_search(target))
    if act.step.secret:
        line.change(secret=act.step.secret)
        return True
    template = _template(context, act, target)
    own_words = " ".join(slots.parts(template)[::2])
    if WORD.search(own_words) and not target.toggle:
        name = unused_name(slot_name(target, "value"), context.values)
        by_model = act.step.by in ("model", "host")
        if not act.step.judged and _insert_reading(context, earlier, act.screen, name, act.text, target):
            template = f"{{{name}}}"
        elif act.step.judged or act.step.by == "model":
            return False
        else:
            dated = context.judging or bool(re.search(r"\d", own_words))
            line.doubt = f'Always {act.do} "{template}" here?'
            line.needs_person = by_model or dated or context.privacy.quotes_screen(own_words)
    context.typed.add(slots.tidy(act.text))
    line.change(value=template)
    return True


def _insert_reading(
    context: Context, lines: list[Line], now: Screen, name: str, text: str, into: Element | None = None
) -> bool:
    """Read `text` on the latest screen that showed it. False if none did."""
    if text in context.privacy.labels or len(text.strip()) < (2 if into else 1):
        return False
    screens = [*(line.seen[0].screen for line in lines), now]
    for position, screen in reversed(list(enumerate(screens))):
        if line := reading(context, screen, name, text, into=into):
            for later in lines[position:]:
                later.seen = [Sighting(s.screen, s.element, {**s.values, name: text}) for s in later.seen]
            lines.insert(position, line)
            context.values[name] = text
            return True
    return False
