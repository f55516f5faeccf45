"""What the screen itself tells about whether an action can be undone."""

from typing import Literal

from skillkit.ui.action import Action
from skillkit.ui.element import SETTABLE, Element
from skillkit.ui.screen import Screen
from skillkit.ui.traits import id_words
from skillkit_runtime.agent.words import mentions, says

Risk = Literal["irreversible", "unknown", "harmless"]

_LABEL_WORDS = 6


def _labels(screen: Screen, target: Element) -> list[str]:
    """The texts that say what a tap does. A row's content, such as a subject line, does not."""
    row = screen.rows.around(target)
    if row is target and len(target.texts) > 2:
        return []
    texts = target.texts[:1] if row is target else target.texts
    return [" ".join(text.split()[:_LABEL_WORDS]) for text in texts]


def _tap_risk(screen: Screen, target: Element | None) -> Risk:
    if target is None:
        return "unknown"
    if target.role == "field" or target.role in SETTABLE or target.toggle:
        return "harmless"
    labels = _labels(screen, target)
    worded = any(character.isalnum() for text in target.texts for character in text)
    if not worded or not screen.rows.around(target):
        labels += [" ".join(id_words(part.id)) for part in target.owned]
    if any(says(label, "agreeing") for label in labels):
        # OK means whatever the question above it says.
        others = (
            e for e in screen.elements if e.role not in ("button", "field") and not screen.rows.around(e)
        )
        labels += [text for element in others for text in element.own_texts]
    if any(mentions(label, "irreversible") for label in labels):
        return "irreversible"
    return "harmless" if worded and not screen.is_backdrop(target) else "unknown"


def is_irreversible(screen: Screen, target: Element) -> bool:
    return _tap_risk(screen, target) == "irreversible"


def risk_of(screen: Screen, action: Action) -> Risk:
    if action.type in ("tap", "long_press"):
        return _tap_risk(screen, screen.at(action.x, action.y))
    if action.type == "swipe" or (action.type == "key" and action.key == "enter"):
        return "unknown"
    if action.type == "scroll" and action.direction in ("left", "right"):
        # Sideways in an upright list is a row swipe.
        area = screen.scroller_at(action.x, action.y)
        return "harmless" if area and area.role != "list" else "unknown"
    return "harmless"
