import pytest

from skillkit.errors import SkillkitError
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.worlds.demo.hands import with_role
from skillkit_runtime.worlds.demo.phone import DemoPhone
from tests.demo.user import User


@pytest.fixture
def phone():
    return DemoPhone()


@pytest.fixture
def user(phone):
    return User(phone)


def test_every_app_opens_from_its_icon_and_survives_xml(phone, user):
    for label, package in phone.apps().items():
        user.tap(label)
        screen = phone.observe()
        assert screen.package == package
        assert Screen.from_xml(screen.to_xml()).describe() == screen.describe()
        user.do(type="key", key="back")
    assert phone.changes() == []


def test_an_unknown_app_and_typing_at_no_field_are_refused(user):
    with pytest.raises(ActionRefused, match="no app Camera"):
        user.launch("Camera")
    with pytest.raises(ActionRefused, match="no text field"):
        user.type("Mail", "hello")


def test_a_fresh_launch_leaves_the_draft_in_its_own_task(phone, user):
    user.open("Mail", "Compose")
    user.type("Body", "half a thought")
    user.do(type="launch", app="org.skillkit.demo.mail", fresh=True)
    assert user.sees("Inbox")
    assert [draft.body for draft in phone.drafts()] == ["half a thought"]
    user.do(type="key", key="back")
    user.launch("mail")
    assert user.sees("half a thought")


def test_back_puts_a_draft_at_risk(phone, user):
    user.open("Mail", "Compose")
    user.type("Subject", "Plans")
    user.do(type="key", key="back")
    assert phone.observe().dialog
    user.tap("Discard")
    assert phone.drafts() == []


def test_sent_mail_is_reported_and_its_snackbar_lasts_one_action(phone, user):
    user.open("Mail", "Compose", "Send")
    assert user.sees("Cannot send")
    user.tap("OK")
    for hint, text in (("To", "a@example.com"), ("Subject", "Grüße"), ("Body", "你好")):
        user.type(hint, text)
    user.tap("Send")
    assert phone.changes() == [
        "Added to sent:\nFrom: me@example.com\nTo: a@example.com\nSubject: Grüße\n你好"
    ]
    assert user.sees("Message sent")
    user.launch("Mail")
    assert not user.sees("Message sent")


def test_a_list_holds_only_its_visible_rows(phone, user):
    user.launch("Files")
    first, last = phone.state.files[0].name, phone.state.files[-1].name
    assert (user.sees(first), user.sees(last)) == (True, False)
    user.do(type="swipe", x=500, y=2200, x2=500, y2=300)
    assert (user.sees(first), user.sees(last)) == (False, True)


def test_what_a_test_plants_shows_and_is_no_change(phone, user):
    phone.state.inbox[0].subject = "MARKER"
    user.launch("Mail")
    assert user.sees("MARKER")
    assert phone.changes() == []


def test_the_password_is_checked_and_never_shown(phone, user):
    user.open("Shop", "Account")
    user.type("Email", "me@example.com")
    user.type("Password", "wrong")
    user.tap("Sign in")
    user.tap("OK")
    user.type("Password", phone.state.password)
    assert phone.state.password.encode() not in phone.observe().to_xml()
    user.tap("Sign in")
    assert phone.changes() == ["Added to accounts: me@example.com"]


def test_files_go_to_the_phone_and_back(user, tmp_path):
    (tmp_path / "a.bin").write_bytes(b"\x00\xff")
    user.do(type="push", file=str(tmp_path / "a.bin"), path="/sdcard/Download/")
    user.do(type="pull", file=str(tmp_path / "b.bin"), path="/sdcard/Download/a.bin")
    assert (tmp_path / "b.bin").read_bytes() == b"\x00\xff"
    for kind, file, path in (
        ("pull", "c", "Download/none"),
        ("push", "none", "Download/c"),
        ("push", "a.bin", "c"),
    ):
        with pytest.raises(ActionRefused):
            user.do(type=kind, file=str(tmp_path / file), path=f"/sdcard/{path}")


def test_a_select_without_the_option_is_closed_unchanged(phone, user):
    user.open("Settings", "Sound")
    before = phone.observe().state
    with pytest.raises(SkillkitError, match="no single option"):
        user.set(with_role("select"), "Har")
    assert phone.observe().state == before
