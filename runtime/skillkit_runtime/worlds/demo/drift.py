"""The ways in which a real phone differs from one day to the next, each behind a seeded switch."""

from dataclasses import dataclass
from random import Random

from skillkit_runtime.worlds.demo.view import View

VARIANTS = 3

# A control's label, and the label and id that an update gives it.
RENAMES = {
    "Send": ("Send now", "action_submit"),
    "Compose": ("Write", "new_message"),
    "To": ("Recipients", "recipients"),
    "Subject": ("Topic", "topic"),
    "Body": ("Message", "message_text"),
    "Reply": ("Respond", "respond"),
    "Forward": ("Send on", "send_on"),
    "Delete": ("Remove", "action_remove"),
    "More options": ("More actions", "more"),
    "Rename": ("Change name", "change_name"),
    "Create contact": ("New contact", "new_contact"),
    "Name": ("Full name", "full_name"),
    "Phone": ("Mobile", "mobile"),
    "Save": ("Done", "action_done"),
    "Edit": ("Modify", "action_modify"),
    "Call": ("Dial", "dial"),
    "Cart": ("Basket", "basket"),
    "Add to cart": ("Add to basket", "add_to_basket"),
    "Search products": ("Find products", "query"),
    "Checkout": ("Go to checkout", "proceed"),
    "Address": ("Ship to", "ship_to"),
    "Place order": ("Buy now", "buy_now"),
    "Add alarm": ("New alarm", "new_alarm"),
    "Network & internet": ("Connections", "connections"),
    "Display": ("Screen", "screen"),
    "Sound": ("Sounds & vibration", "sounds"),
}
_POSITIONS = {label: position for position, label in enumerate(RENAMES)}


@dataclass(frozen=True)
class Drift:
    seed: int = 0
    popups: bool = False
    slow_loads: bool = False
    moved: bool = False
    renamed: bool = False

    def dice(self, *occasion: object) -> Random:
        return Random(repr((self.seed, *occasion)))

    def moves(self, part: str) -> bool:
        """Whether that part of the layout is in its other place."""
        return self.moved and self.dice(part).random() < 0.6

    def update(self, root: View) -> None:
        """Change a page as an app update would."""
        for view in list(root.walk()) if self.moved or self.renamed else ():
            if self.renamed and view.fixed_label:
                self._rename(view)
            if self.moved and view.loose:
                view.children = [_wrapped(child) for child in view.children]
                self.dice(view.id).shuffle(view.children)

    def _rename(self, view: View) -> None:
        label = view.hint or view.text or view.description
        if label not in RENAMES:
            return
        new_label, new_id = RENAMES[label]
        # Over the variants, each control changes its label alone, its id alone, and both.
        variant = (_POSITIONS[label] + self.seed) % VARIANTS
        if variant != 0 and view.id and ":" not in view.id:
            view.id = new_id
        if variant != 1:
            setattr(view, "hint" if view.hint else "text" if view.text else "description", new_label)


def _wrapped(view: View) -> View:
    return View("FrameLayout", "", [view], width=view.width, height=view.height)
