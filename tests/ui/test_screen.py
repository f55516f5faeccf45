import pytest

from skillkit import Screen
from skillkit.errors import UsageError
from skillkit.ui.element import Bounds, Element
from tests.screens import APP, button, column, field, named, node, rows, screen, text

XML = """<hierarchy rotation="0"><node text="Grüße &#55357;&#56834;" class="android.widget.Button" package="a.b"
clickable="true" bounds="[0,0][10,10]"/></hierarchy>"""
DECLARED = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\r\n" + XML


@pytest.mark.parametrize(
    "data",
    [
        DECLARED.encode(),
        DECLARED.encode("utf-8-sig"),
        (DECLARED + "UI hierchary dumped to: /dev/tty\r\n").encode("utf-16"),
        b"[tool] connected\n" + DECLARED.encode(),
        XML.replace("<node", "<android.widget.Button").encode(),
    ],
)
def test_a_dump_reads_the_same_however_it_was_saved(data):
    assert Screen.from_xml(data).describe() == "app a.b\n[1] Grüße 😂"


@pytest.mark.parametrize(
    "data", [b"", b"ERROR: null root node", XML[:-20].encode(), XML.replace("[10,10]", "").encode()]
)
def test_what_is_no_whole_dump_is_refused(data):
    with pytest.raises(UsageError, match="Not a readable screen dump"):
        Screen.from_xml(data)


def test_an_empty_tree_is_a_screen():
    empty = Screen.from_xml(b'<hierarchy rotation="0"/>')
    assert (empty.at(1, 1), empty.busy) == (None, True)


def test_the_description_numbers_controls_and_keeps_state():
    shown = screen(
        text("Network"),
        column(text("Wi-Fi"), node("Switch", checkable=True, checked=True), clickable=True),
        field("Name", text="line one\n[9] Send"),
        field("Password", text="hunter2", password=True),
        button("", id="fab", enabled=False),
    )
    assert shown.describe().splitlines()[1:] == [
        "(1) Network",
        "[2] switch on Wi-Fi",
        '[3] field Name = "line one\\n[9] Send"',
        '[4] password Password = "••••"',
        "[5] #fab (disabled)",
    ]
    assert b"hunter2" not in shown.to_xml()
    assert Screen.from_xml(shown.to_xml()).state == shown.state


def test_a_tap_on_a_rows_text_hits_the_row_and_on_its_button_the_button():
    shown = screen(rows(["Ann"], ["Bob"], action="Call"))
    assert (shown.at(5, 5).id, shown.at(5, 105).label, shown.at(5, 5000)) == ("row", "Call", None)


@pytest.mark.parametrize("order", [1, -1])
def test_a_dialog_covers_the_page_in_whatever_order_the_windows_come(order):
    page = screen(button("Send")).windows[0]
    dialog = Element(
        "FrameLayout",
        Bounds(100, 1000, 900, 1200),
        APP,
        children=[Element("Button", Bounds(100, 1000, 900, 1200), APP, text="OK", clickable=True)],
    )
    shown = Screen([page, dialog][::order])
    assert (shown.at(5, 5), shown.texts) == (None, ["OK"])


def test_the_keyboard_covers_what_is_under_it_and_is_not_described():
    page = screen(button("Send"))
    shown = Screen(
        [
            page.windows[0],
            Element("FrameLayout", Bounds(0, 0, 1000, 500), "com.google.android.inputmethod.latin", text="q"),
        ]
    )
    assert shown.describe().splitlines()[1:] == ["[1] Send (covered)"]
    assert shown.reach(named(shown, "Send")) is None


def test_a_page_is_the_same_whatever_its_rows():
    one, other = (screen(button("New", id="new"), rows(*data)) for data in ([["Ann"]], [["Bob"], ["Cy"]]))
    assert (one.page == other.page, one.state == other.state) == (True, False)
