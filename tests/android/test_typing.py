import logging
import traceback

import pytest

from skillkit.ui.action import Action
from skillkit.ui.element import Bounds, Element
from skillkit.ui.readings import reads_as
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.base import ActionRefused, DeviceLost
from tests.android.helpers import Form, launch, tap, write

TEXTS = ["你好 héllo 😀", "a'b\"; $(id) %s", "two\nlines", ""]


@pytest.mark.parametrize("refuses", [False, True])
@pytest.mark.parametrize("text", TEXTS)
def test_typing_replaces_the_text_of_that_field_alone(serve, connect, text, refuses):
    form = Form(First="keep", Second="old")
    phone = serve(form, refuses_set_text=refuses, clipboard="the user's")
    write(connect(phone), "Second", text)
    assert form.values == {"First": "keep", "Second": text, "Password": ""}
    assert phone.clipboard == "the user's"


def test_typing_costs_one_action_and_one_dump(phone, device):
    launch(device, "Mail")
    x, y = next(e for e in tap(device, "Compose").elements if e.role == "field").bounds.centre
    phone.actions, phone.dumps = [], 0
    assert "Ann .." in device.act(Action(type="type", x=x, y=y, text="Ann 😀")).texts
    assert (len(phone.actions), phone.dumps) == (1, 1)


@pytest.mark.parametrize("refuses", [False, True])
def test_a_password_replaces_another_without_the_clipboard(serve, connect, refuses):
    form = Form(Password="old")
    phone = serve(form, refuses_set_text=refuses, refuses_clipboard=True)
    write(connect(phone), "Password", "new 'secret'$?")
    assert form.values["Password"] == "new 'secret'$?"


def test_a_password_that_keys_cannot_spell_is_refused_rather_than_pasted(serve, connect):
    form = Form()
    with pytest.raises(ActionRefused, match="clipboard is not used"):
        write(connect(serve(form, refuses_set_text=True)), "Password", "geheimß")
    assert form.values["Password"] == ""


@pytest.mark.parametrize(
    ("rule", "old", "text"),
    [
        (lambda text: text[:4], "old", "too long"),
        (lambda text: text.replace(".", ""), "7", "12.50"),
        (lambda text: "Anna", "Anna", "Ann"),
        (lambda text: "", "", "anything"),
    ],
)
def test_text_that_the_field_mangles_or_ignores_is_refused_and_undone(serve, connect, rule, old, text):
    form = Form(rule, First=old)
    with pytest.raises(ActionRefused, match="did not take"):
        write(connect(serve(form)), "First", text)
    assert form.values["First"] == old


def test_a_field_may_format_its_input(serve, connect):
    device = connect(serve(Form(lambda text: f"({text[:3]}) {text[3:6]}-{text[6:]}")))
    for _ in range(2):
        assert "(555) 010-9999" in write(device, "First", "5550109999").texts


@pytest.mark.parametrize(
    ("shown", "typed", "same"),
    [
        ("$1,250.00", "1250", True),
        ("4111 1111", "41111111", True),
        ("ann@example.com, ", "ann@example.com", True),
        ("01/02/2027", "01022027", True),
        ("(555) 010 9999", "555-010-9999", True),
        ("12.50", "1250", False),
        ("5", "-5", False),
        ("123", "0123", False),
        ("ab@c.de", "a.b@c.de", False),
        ("ab@c.de", "a-b@c.de", False),
        ("12", "1/2", False),
        ("helloworld", "hello world", False),
        ("Hi", "Hi 😀", False),
        ("??", "你好", False),
    ],
)
def test_formatting_is_told_from_damage(shown, typed, same):
    assert reads_as(shown, typed) == same


def test_an_app_with_an_empty_tree_is_typed_into_by_keys(serve, connect):
    game = Form()
    game.observe = lambda: Screen([Element("android.view.View", Bounds(0, 0, 600, 1200), "com.example.form")])
    game.act = lambda action: game.observe()
    phone = serve(game, refuses_clipboard=True)
    connect(phone).act(action := Action(type="type", x=300, y=300, text="player one"))
    assert phone.actions[-1] == action


def test_typing_on_a_button_does_not_press_it(phone, device):
    launch(device, "Mail")
    with pytest.raises(ActionRefused, match="no text field"):
        write(device, "Compose", "x")
    assert len(phone.actions) == 1


def test_typed_text_is_in_no_error_and_no_log(serve, connect, caplog):
    caplog.set_level(logging.DEBUG)
    phone, secret = serve(Form()), "hunter" + "2"
    phone.after(lambda step: step.action.type == "type", "500")
    with pytest.raises(DeviceLost) as lost:
        write(connect(phone), "Password", secret)
    assert secret not in "".join(traceback.format_exception(lost.value)) + caplog.text
