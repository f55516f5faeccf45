import pytest

from skillkit import Locator, slots
from tests.screens import button, column, field, named, rows, screen, text


def learn(shown, label, nth=0, **values):
    return Locator.learn(shown, named(shown, label, nth), values, lambda words: slots.slotted(words, values))


@pytest.mark.parametrize(
    "new", [button("Send", id="submit"), button("SEND"), button("Send now", id="send"), button("", id="send")]
)
def test_it_survives_a_change_of_label_or_of_id(new):
    after = screen(text("Banner"), column(button("Attach"), new))
    assert (
        learn(screen(button("Send", id="send"), button("Attach")), "Send").find(after) is after.elements[-1]
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (button("Play", id="toggle"), button("Pause", id="toggle")),
        (button("Follow", id="toggle"), button("Unfollow", id="toggle")),
        (button("Delete", id="delete"), button("Delete all", id="delete")),
        (button("Turn on"), button("Turn off")),
        (button("1 minute"), button("5 minutes")),
        (button("Settings"), text("Settings")),
    ],
)
def test_another_action_in_the_same_place_is_refused(old, new):
    before = screen(old)
    assert Locator.learn(before, before.elements[-1]).find(screen(new)) is None


def test_a_rival_that_was_in_sight_never_stands_in():
    assert (
        learn(screen(button("Save draft"), button("Save")), "Save draft").find(screen(button("Save"))) is None
    )


def test_a_rows_button_follows_its_row():
    locator = learn(screen(rows(["Ann"], ["Bob"], action="Call")), "Call", 1)
    moved = screen(rows(["Bob"], ["Cy"], ["Ann"], action="Call"))
    assert locator.find(moved) is named(moved, "Call", 0)
    assert locator.find(screen(rows(["Ann"], action="Call"))) is None


def test_an_unlabelled_field_follows_its_caption():
    def form(*captions):
        return screen(*(column(text(caption), field()) for caption in captions))

    before, after = form("Genre", "Year", "Director"), form("Year", "Director", "Genre")
    assert Locator.learn(before, before.elements[3]).find(after) is after.elements[-1]


def test_a_value_matches_exactly_and_only_where_it_was_shown():
    locator = learn(screen(rows(["Bob", "Hi"], ["Cy", "Ho"])), "Bob", name="Bob")
    inbox = screen(rows(["Anna", "Ann"], ["Ann-Marie", "x"], ["Kevin", "a"], ["Kevin", "b"], ["Zoë", "c"]))
    assert [len(locator.matches(inbox, {"name": name})) for name in ("Ann", "Kevin", "Zoe\u0308")] == [
        0,
        2,
        1,
    ]
    assert locator.find(inbox, {"name": "Kevin"}) is None
