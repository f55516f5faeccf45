import pytest

from skillkit.skill.privacy import Privacy
from tests.screens import button, field, rows, screen, text

INBOX = screen(
    text("Inbox"),
    button("Compose"),
    button("Call Priyanka"),
    field("To", text="boss@corp.example"),
    rows(
        ["Priyanka Rose", "Divorce papers", "please sign the forms today"],
        ["张伟", "明天下午开会", "PIN 48213"],
    ),
)


@pytest.fixture
def privacy():
    return Privacy(
        "Write to Kevin", {"name": "Kevin", "count": "1"}, [INBOX], produced=["Kind regards", "13186"]
    )


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("1. Tap Compose in the Inbox, then sign it.", "1. Tap Compose in the Inbox, then sign it."),
        ("Open kevin's CV for {name}.", "Open {name}'s CV for {name}."),
        ("Skip the row of Priyanka Rose.", "Skip the row of …."),
        ("It was about divorce papers.", "It was about …."),
        ('It said "sign the forms".', 'It said "…".'),
        ("Use 48213 or boss@corp.example.", "Use … or …."),
        ("点击张伟的消息", "点击…的消息"),
        ("End with Kind regards, and do not answer 13186.", "End with Kind regards, and do not answer …."),
    ],
)
def test_prose_keeps_the_apps_words_and_loses_the_users(privacy, written, kept):
    assert privacy.scrub(written) == kept


def test_a_line_that_git_has_already_is_left_alone(privacy):
    assert privacy.scrub("Ask Priyanka.\nTell Priyanka.", known="Ask Priyanka.") == "Ask Priyanka.\nTell …."


@pytest.mark.parametrize(
    ("shown", "template"),
    [
        ("Compose", "Compose"),
        ("Divorce papers", None),
        ("Call Priyanka", None),
        ("Kevin_CV.pdf", "{name}_CV.pdf"),
        ("Kevin Rose", "{name} {*}"),
        ("To: Kevin", "To: {name}"),
    ],
)
def test_a_locator_may_hold_only_labels_and_slots(privacy, shown, template):
    assert privacy.wording(shown) == template
