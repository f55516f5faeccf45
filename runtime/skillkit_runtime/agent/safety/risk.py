"""What the screen itself tells about whether an action can be undone."""

import re
from typing import Literal

from skillkit.ui.action import Action
from skillkit.ui.element import SETTABLE, Element
from skillkit.ui.screen import Screen
from skillkit.ui.traits import id_text
from skillkit_runtime.agent.words import mentions, says, warns

Risk = Literal["irreversible", "unknown", "harmless"]

_LABEL_WORDS = 6
_QUESTION_WORDS = 120
_KEYS = frozenset("*#.,=%÷×/-−()")
_YES_AND_MORE = re.compile(r"(yes|ok|sí|sim|oui|ja|да)[,!] ", re.IGNORECASE)
_CHECKOUT = re.compile(r"check ?out", re.IGNORECASE)
_PRICE = re.compile(r"([A-Z]{0,2}[$€£¥₹₩₽₺] ?\d[\d.,]*|\d[\d.,]* ?[$€£₽₺元円])( ?/ ?\w+)?")
_CALLEE = re.compile(r"\b(contact|recents?|number|phone|favou?rite)\b")


def _labels(screen: Screen, target: Element) -> list[str]:
    """The texts that say what a tap does. A row's content, such as a subject line, does not."""
    row = screen.rows.around(target)
    if row is target and len(target.texts) > 2:
        return []
    texts = target.texts[:1] if row is target else target.texts
    return [" ".join(text.split()[:_LABEL_WORDS]) for text in texts]


def _id_labels(target: Element) -> list[str]:
    """The ids as labels, without the words that only say what kind of control it is."""
    ids = (id_text(part.id).split() for part in target.owned)
    return [label for words in ids if (label := " ".join(w for w in words if not says(w, "parts")))]


def _names_its_page(id_label: str) -> bool:
    """In call_toggle_speaker, "call" may be the page and not the effect."""
    first, _, rest = id_label.partition(" ")
    return bool(rest) and says(first, "nouns") and not warns(rest)


def _question(screen: Screen) -> list[str]:
    """The page's own words. A licence or an article asks nothing."""
    others = (e for e in screen.elements if e.role not in ("button", "field") and not screen.rows.around(e))
    return [text for e in others for text in e.own_texts if len(text.split()) <= _QUESTION_WORDS]


def _is_effect_here(screen: Screen, target: Element, labels: list[str]) -> bool:
    """Whether the page makes an effect of a label that is none alone."""
    agrees = any(says(label, "agreeing") or _YES_AND_MORE.match(label) for label in labels)
    is_positive = target.id == "button1" and not any(says(label, "dismissing") for label in labels)
    doubtful = any(warns(label, "doubtful") for label in labels)
    if (agrees or is_positive or (doubtful and screen.dialog)) and any(map(warns, _question(screen))):
        return True
    if doubtful and any(map(_CHECKOUT.search, labels)):
        return any(mentions(text, "paying") for text in screen.texts) or any(map(_PRICE.search, labels))
    if any(says(label, "posting") for label in labels):
        return any(e.entered and "search" not in e.id.lower() for e in screen.elements)
    return target.role == "button" and any(map(_PRICE.fullmatch, labels))


def _has_keys(screen: Screen, keys: str) -> bool:
    return {*keys} <= {*screen.texts}


def _may_call(screen: Screen, target: Element) -> bool:
    """In a dialler, a tap on a contact or a recent call may ring at once."""
    in_dialler = "dialer" in screen.package or _has_keys(screen, "0*#")
    return in_dialler and any(_CALLEE.search(label) for label in _id_labels(target))


def _tap_risk(screen: Screen, target: Element | None) -> Risk:
    if target is None:
        return "unknown"
    if target.role == "field" or target.role in SETTABLE:
        return "harmless"
    if toggle := target.toggle:
        # Compose apps mark some plain buttons as checkable.
        may_be_button = toggle.class_name.endswith((".View", ".Button"))
        return "unknown" if may_be_button and says(target.label, "irreversible") else "harmless"
    labels = _labels(screen, target)
    worded = any(character.isalnum() for text in target.texts for character in text)
    ids = _id_labels(target) if not worded or not screen.rows.around(target) else []
    # An id is written in English whatever the label's language, and names what the label leaves out.
    warning_ids = [label for label in ids if warns(label)]
    if (
        any(map(warns, labels))
        or any(not (worded and _names_its_page(label)) for label in warning_ids)
        or _is_effect_here(screen, target, labels + ids)
    ):
        return "irreversible"
    if warning_ids or screen.is_backdrop(target) or _may_call(screen, target):
        return "unknown"
    if worded:
        return "unknown" if any(warns(label, "doubtful") for label in labels) else "harmless"
    is_key = target.label == "+" or (target.label in _KEYS and _has_keys(screen, "0123456789"))
    return "harmless" if is_key or (ids and all(says(label, "navigating") for label in ids)) else "unknown"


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
