import io

from PIL import Image

from skillkit.ui.element import Bounds, Element
from skillkit.ui.screen import Screen
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.drawing import draw
from tests.demo.user import User


def picture(data):
    return Image.open(io.BytesIO(data))


def test_a_dialog_dims_the_page_behind_it():
    phone = DemoPhone()
    User(phone).open("Mail", "Compose")
    before = picture(phone.screenshot())
    User(phone).tap("Send")
    after = picture(phone.screenshot())
    assert (after.format, after.size) == ("PNG", (1080, 2400))
    assert sum(after.getpixel((20, 2000))) < sum(before.getpixel((20, 2000)))


def test_a_switch_looks_different_when_on():
    phone = DemoPhone()
    User(phone).open("Settings", "Display")
    before = phone.screenshot()
    User(phone).tap("Dark theme")
    assert phone.screenshot() != before


def test_any_tree_can_be_drawn():
    kinds = (
        "EditText",
        "Switch",
        "CheckBox",
        "SeekBar",
        "ProgressBar",
        "Spinner",
        "Button",
        "ImageButton",
        "TextView",
    )
    boxes = (
        Bounds(0, 0, 0, 0),
        Bounds(5, 5, 6, 6),
        Bounds(50, 50, 10, 10),
        Bounds(-90, -9, 900, 3),
        Bounds(0, 0, 200, 300),
    )
    parts = [
        Element(
            kind, box, text=text, description=text, clickable=True, checkable=kind in ("Switch", "CheckBox")
        )
        for kind in kinds
        for box in boxes
        for text in ("", "7", "é 日本語 😀\n" + "x" * 300)
    ]
    screen = Screen([Element("FrameLayout", Bounds(0, 0, 200, 300), children=parts)])
    assert picture(draw(screen)).size == (200, 300)
    assert picture(draw(Screen([]))).size == (1, 1)
