"""Turning the dismissal of a pop-up into a rule that may fire at any step."""

from collections.abc import Sequence

from skillkit import slots
from skillkit.skill.flow import Interruption
from skillkit.skill.privacy import Privacy
from skillkit.ui.locator import Locator
from skillkit.ui.ownership import notices
from skillkit_runtime.agent.flows.acts import Act, same_element, supplies, with_next
from skillkit_runtime.agent.flows.context import Context
from skillkit_runtime.agent.flows.lines import locate
from skillkit_runtime.agent.flows.names import Names
from skillkit_runtime.agent.words import says


def popup_rule(act: Act, names: Names, privacy: Privacy) -> Interruption | None:
    """The rule for this act, if it got rid of something that says a thing by which to know it."""
    button = act.target
    if act.do != "tap" or not button or act.step.irreversible or same_element(act.screen, button, act.after):
        return None
    texts = [text for text in notices(act.screen) if text in privacy.labels and text not in act.after.texts]
    tap = locate(act.screen, button, {}, lambda text: privacy.wording(text, {}))
    if not texts or tap.find(act.screen) is not button or tap.label == slots.ANYTHING:
        return None
    # An app may vary one sentence of a pop-up, so any of them will do. A single word would not.
    longest = max(texts, key=len)
    when = [Locator(role="text", label=slots.escape(t)) for t in texts if t == longest or len(t.split()) > 2]
    return Interruption(when=names.add(when), tap=names.add([tap]))


def without_popups(
    context: Context, acts: Sequence[Act], later: Sequence[str], names: Names
) -> tuple[list[Act], list[Interruption]]:
    """`later` is what the episode types or answers. A page that supplies it was no pop-up."""
    kept, rules = list[Act](), list[Interruption]()
    for act, then in with_next(acts):
        unasked = says(act.label, "dismissing") and not slots.occurs(act.label, context.instruction)
        if (
            then
            and unasked
            and not supplies(act.screen, later)
            and (rule := popup_rule(act, names, context.privacy))
        ):
            rules.append(rule)
            if kept and kept[-1].do == "tap" and kept[-1].target and kept[-1].target.role == "field":
                kept.pop()  # It only gave the field focus, which brought the pop-up.
        else:
            kept.append(act)
    return kept, rules
