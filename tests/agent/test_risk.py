"""What a label, an id and the page around them tell about a tap."""

import pytest

from skillkit.ui.action import Action
from skillkit_runtime.agent.safety.risk import risk_of
from tests.screens import button, field, named, node, screen, text

DIAL_PAD = [button(key) for key in "0123456789*#"]


def risk(control, *beside):
    shown = screen(*beside, control)
    _, _, fields = control
    x, y = named(shown, fields["text"] or fields["resource_id"].rpartition("/")[2]).bounds.centre
    return risk_of(shown, Action(type="tap", x=x, y=y))


@pytest.mark.parametrize(
    "label",
    ["Call history", "Payment methods", "Date and time format", "Go to checkout", "通话记录", "주문 내역"],
)
def test_a_label_that_names_a_page_is_harmless(label):
    assert risk(button(label)) == "harmless"


@pytest.mark.parametrize(
    "label",
    [
        "Delete call history",
        "Clear call log",
        "Clear conversation",
        "Reset settings",
        "删除通话记录",
        "$4.99",
    ],
)
def test_a_verb_before_such_a_name_and_a_bare_price_are_not(label):
    assert risk(button(label)) == "irreversible"


def test_checkout_pays_where_the_page_shows_how():
    assert risk(button("Checkout"), text("Total $12")) == "unknown"
    assert risk(button("Checkout"), text("Visa ending in 1234")) == "irreversible"
    assert risk(button("Checkout $12.00")) == "irreversible"


def test_reply_sends_once_something_is_written():
    assert risk(button("Reply"), field("Your reply")) == "harmless"
    assert risk(button("Reply"), field("Your reply", text="Thanks")) == "irreversible"


@pytest.mark.parametrize("answer", [button("Yes, I'm sure"), button("Go ahead", id="button1")])
def test_any_yes_means_what_the_dialog_asks(answer):
    assert risk(answer, text("Delete 3 photos?")) == "irreversible"
    assert risk(answer, text("Use dark colours?")) == "harmless"


@pytest.mark.parametrize(
    ("label", "name", "expected"),
    [
        ("", "btnPlaceOrder", "irreversible"),
        ("", "action_sign_out", "irreversible"),
        ("", "top_up", "irreversible"),
        ("", "call_back", "irreversible"),
        ("Piga simu", "call_button", "irreversible"),
        ("Speaker", "call_toggle_speaker", "unknown"),
        ("", "titlebar_search_icon", "harmless"),
        ("", "trade_close", "unknown"),
    ],
)
def test_an_id_is_read_in_order(label, name, expected):
    assert risk(button(label, id=name)) == expected


def test_beside_a_dial_pad_keys_are_harmless_and_a_contact_may_ring():
    assert risk(button("."), *DIAL_PAD) == "harmless"
    assert risk(button("×")) == risk(button("➤"), *DIAL_PAD) == "unknown"
    assert risk(button("Ann", id="contact_name"), *DIAL_PAD) == "unknown"
    assert risk(button("Ann", id="contact_name")) == "harmless"


def test_a_button_that_calls_itself_checkable_is_still_read():
    assert risk(button("Reset", checkable=True)) == "unknown"
    assert risk(node("CheckBox", text="Delete", checkable=True)) == "harmless"
