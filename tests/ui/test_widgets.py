import pytest

from skillkit.errors import SkillkitError
from skillkit.ui.element import Bounds, Element
from skillkit.ui.readings import same_value
from skillkit.ui.screen import Screen
from skillkit.ui.widgets import holds, moves, value_of, widget_around

BOX = Bounds(100, 500, 1000, 620)


def node(kind, *children, box=BOX, package="app", **fields):
    return Element(f"android.widget.{kind}", box, package, children=list(children), **fields)


def screen_of(*elements):
    page = node("FrameLayout", *elements, box=Bounds(0, 0, 1080, 2000), package=elements[0].package)
    return Screen([page])


def drive(model, value):
    """Sets a model widget, which has `element()` and `take(action)`. Returns the actions."""
    widget, actions = model.element(), []
    setting = moves(screen_of(widget), widget, value)
    try:
        action = next(setting)
        while True:
            actions.append(action)
            model.take(action)
            widget = model.element()
            action = setting.send((screen_of(widget), widget))
    except StopIteration:
        return actions


class Slider:
    def __init__(self, low, high, value, place=lambda share: share, box=BOX):
        self.low, self.high, self.value, self.place, self.box = low, high, value, place, box

    def element(self):
        return node("SeekBar", text=str(float(self.value)), box=self.box)

    def take(self, action):
        box = self.box
        along = action.x - box.left if box.width > box.height else box.bottom - action.y
        share = min(1, max(0, (along - 40) / (max(box.width, box.height) - 80)))
        self.value = round(self.low + (self.high - self.low) * self.place(share))


class Wheels:
    """As on Android, a typed value counts only once the focus has left its wheel."""

    def __init__(self, kind, *texts):
        self.kind, self.shown, self.taken = kind, list(texts), list(texts)

    def element(self):
        wheels = []
        for i, (shown, taken) in enumerate(zip(self.shown, self.taken, strict=True)):
            above = str(int(taken) + 1) if taken.isdecimal() else taken[::-1]
            left, right = 100 + 300 * i, 400 + 300 * i
            parts = [
                node("Button", text=above, box=Bounds(left, 500, right, 560), clickable=True),
                node("EditText", text=shown, box=Bounds(left, 560, right, 620)),
            ]
            wheels.append(node("NumberPicker", *parts, box=Bounds(left, 500, right, 620)))
        return node(self.kind, *wheels)

    def take(self, action):
        self.taken = list(self.shown)
        if action.type == "type":
            self.shown[(action.x - 100) // 300] = action.text


class Leaf:
    def __init__(self, kind, **fields):
        self.kind, self.fields = kind, fields

    def element(self):
        return node(self.kind, **self.fields)

    def take(self, action):
        self.fields |= {"text": action.text} if action.type == "type" else {"checked": True}


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Harp", " harp"), ("50", "50.0"), ("50%", "50"), ("on", "True"), ("off", "no"), ("7:30", "07:30"),
        ("7:30 am", "07:30"), ("12:05 AM", "0:05"), ("12 p.m.", "12:00"), ("7:30\u202fPM", "19:30"),
        ("March 4th, 2027", "2027-03-04"), ("4 Mar 2027", "2027/3/4"), ("13/03/2027", "03/13/2027"),
    ],
)  # fmt: skip
def test_one_value_in_two_forms(a, b):
    assert same_value(a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Ann", "Anna"), ("on", "off"), ("1", "on"), ("7", "7:00"), ("7:30", "7:30 pm"), ("-5", "5"),
        ("03/04/2027", "2027-03-04"), ("03/04/2027", "2027-04-03"), ("", "0"), ("25:00", "1:00"),
    ],
)  # fmt: skip
def test_different_values(a, b):
    assert not same_value(a, b)


def test_a_field_holds_only_the_very_text():
    assert holds(node("EditText", text="007"), "007")
    assert not holds(node("EditText", text="007"), "7")


def test_the_widget_around_an_element():
    picker = Wheels("TimePicker", "7", "30").element()
    assert widget_around(picker.children[0].children[1]) is picker
    row = node("LinearLayout", node("Switch", checkable=True, checked=True), clickable=True)
    assert widget_around(row) is row
    assert value_of(row) == "on"
    assert widget_around(node("Button", text="OK")) is None


def test_a_switch_is_tapped_only_when_it_must_be_and_never_twice():
    assert drive(Leaf("Switch", checkable=True), "off") == []
    assert len(drive(Leaf("Switch", checkable=True), "on")) == 1
    with pytest.raises(SkillkitError, match="did not take"):
        drive(Leaf("Switch", checkable=True, checked=True), "off")


@pytest.mark.parametrize(
    "slider",
    [
        (0, 100), (0, 7), (0, 255), (-15, 15), (200, 600), (0, 100, lambda share: 1 - share),
        (0, 100, lambda share: share**2), (0, 50, lambda share: share, Bounds(100, 300, 200, 1300)),
    ],
)  # fmt: skip
def test_a_slider_of_unknown_range_reaches_every_value(slider):
    low, high, *shape = slider
    for wanted in [*range(low, high, max(1, (high - low) // 25)), high]:
        model = Slider(low, high, (low + high) // 2, *shape)
        drive(model, str(wanted))
        assert model.value == wanted


def test_a_value_out_of_range_leaves_the_slider_as_it_was():
    model = Slider(0, 15, 4)
    with pytest.raises(SkillkitError, match="did not take"):
        drive(model, "40")
    assert model.value == 4


@pytest.mark.parametrize(
    ("kind", "before", "value", "after"),
    [
        ("TimePicker", ["06", "00"], "7:05 pm", ["19", "05"]),
        ("TimePicker", ["6", "00", "PM"], "0:30", ["12", "30", "AM"]),
        ("TimePicker", ["a.m.", "6", "00"], "13:00", ["PM", "1", "00"]),
        ("DatePicker", ["Jan", "01", "2000"], "2027-03-04", ["Mar", "4", "2027"]),
        ("DatePicker", ["01", "January", "2000"], "4 March 2027", ["4", "Mar", "2027"]),
        ("DatePicker", ["2000", "01", "01"], "2027-03-04", ["2027", "3", "4"]),
    ],
)
def test_pickers_in_any_column_order(kind, before, value, after):
    model = Wheels(kind, *before)
    drive(model, value)
    assert model.taken == after


@pytest.mark.parametrize(
    ("kind", "hint", "value", "typed"),
    [
        ("Spinner", "", "Harp", "Harp"),
        ("SeekBar", "", "40%", "40"),
        ("TimePicker", "HH:MM", "7:30 pm", "19:30"),
        ("DatePicker", "MM/DD/YYYY", "03/04/2027", "2027-03-04"),
        ("DatePicker", "DD.MM.YYYY", "03/04/2027", "2027-04-03"),
        ("DatePicker", "YYYY-MM", "2027-03", "2027-03"),
    ],
)
def test_one_action_sets_a_web_control(kind, hint, value, typed):
    actions = drive(Leaf(kind, package="https://shop.test", hint=hint), value)
    assert [(action.type, action.text) for action in actions] == [("type", typed)]


@pytest.mark.parametrize(
    ("widget", "value", "cause"),
    [
        (Wheels("DatePicker", "Jan", "01", "2000").element(), "03/04/2027", "unambiguous date"),
        (Wheels("DatePicker", "Jan", "01", "2000").element(), "2027-02-30", "unambiguous date"),
        (Wheels("DatePicker", "02", "03", "2000").element(), "2027-03-04", "no wheels"),
        (Wheels("TimePicker", "6", "00").element(), "soon", "a time"),
        (node("TimePicker", node("EditText", text="7"), node("EditText", text="30")), "7:30", "no wheels"),
        (node("SeekBar"), "5", "does not report"),
        (node("SeekBar", text="1.0"), "loud", "a number"),
        (node("Switch", checkable=True), "maybe", "on or off"),
        (node("Switch", checkable=True, enabled=False), "on", "disabled"),
        (node("RadioButton", checkable=True, checked=True), "off", "radio button"),
        (node("Button", text="OK"), "on", "no switch"),
    ],
)
def test_what_cannot_be_set_is_refused_before_any_action(widget, value, cause):
    with pytest.raises(SkillkitError, match=cause):
        next(moves(screen_of(widget), widget, value))
