"""A scripted host agent. It reads only what skillkit replies, and proves plumbing, never ability."""

from tests.scripted import number

EMAIL = 'Email ann@example.com with the subject "Lunch" and the text "Noon at the usual place?"'
OTHER_EMAIL = 'Email bo@example.org with the subject "Keys" and the text "They are under the mat."'
WRITE_EMAIL = [
    ("launch", None, "Mail"),
    ("tap", "Compose", ""),
    ("type", "To", "ann@example.com"),
    ("type", "Subject", "Lunch"),
    ("type", "Body", "Noon at the usual place?"),
]
SEND = ("tap", "Send", "")


def move(view, do, label=None, text="", **more):
    """The arguments of `act` for the control with this label."""
    on = label and number(f"\nScreen:\n{view['text']}", label)
    assert on or not label, view["text"]
    return {"do": do, "on": on, "screen": view["screen"], "text": text, **more}
