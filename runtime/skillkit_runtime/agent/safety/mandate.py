"""How far a model's word and a skill's trust reach. A model reads the screen, so a stranger may speak through it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from skillkit.ui.element import Element
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.flows.lines import is_search
from skillkit_runtime.agent.words import says
from skillkit_runtime.traces.trace import Step


@dataclass
class Mandate:
    trusted: bool = False
    flagged: Callable[[Screen], Collection[Element]] | None = None
    """The controls that the flow flags as irreversible. None if the skill has no flow."""
    stand_in: Screen | None = None
    """While a model stands in for a flagged step: the screen on which it took over."""

    def covers(self, step: Step) -> bool:
        """Trust is for what the flow does, and not for whatever a model does once it has taken over."""
        in_its_place = self.stand_in is not None and self.stand_in.state == step.screen.state
        return self.trusted and (self.flagged is None or step.by == "flow" or in_its_place)

    def flags(self, step: Step) -> bool:
        touches = step.by != "flow" and step.action.type in ("tap", "long_press")
        return touches and self.flagged is not None and step.target in self.flagged(step.screen)

    def doubts(self, step: Step, *, lenient: bool) -> bool:
        """Whether a model's word that this is harmless is too little. If `lenient`, only against a flag."""
        action, screen, target = step.action, step.screen, step.target
        if step.by != "model" or not (action.type in ("tap", "long_press", "swipe") or action.key == "enter"):
            return False
        if self.stand_in is not None:
            return not (target and says(target.label, "dismissing"))
        if lenient:
            return False
        if action.type == "swipe":
            sideways = abs(action.x2 - action.x) > abs(action.y2 - action.y)
            return sideways and target is not None and screen.rows.around(target) is not None
        return any(e.role == "field" and e.entered and not is_search(e) for e in screen.elements)
