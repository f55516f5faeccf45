from types import SimpleNamespace

from skillkit.ui.action import Action
from skillkit_runtime.worlds.demo import phone as phone_module
from skillkit_runtime.worlds.demo.hands import labelled
from skillkit_runtime.worlds.demo.phone import DemoPhone, Drift
from skillkit_runtime.worlds.demo.solutions import demonstrate
from tests.demo.user import User

MAIL = Action(type="launch", app="Mail")


def send_button(drift):
    phone = DemoPhone(drift)
    User(phone).open("Mail", "Compose")
    return labelled("Send")(phone.observe())


def test_an_update_changes_the_label_the_id_or_both():
    buttons = [send_button(Drift(seed, renamed=True)) for seed in range(12)]
    assert {(button.label, button.id) for button in buttons} == {
        ("Send now", "send"),
        ("Send", "action_submit"),
        ("Send now", "action_submit"),
    }


def test_moved_controls_keep_their_names():
    buttons = [send_button(Drift(seed, moved=True)) for seed in range(12)]
    assert {button.label for button in buttons} == {"Send"}
    assert len({button.bounds for button in buttons}) > 1


def test_popups_are_seeded_and_of_three_kinds():
    def dialogs(seed):
        phone = DemoPhone(Drift(seed, popups=True))
        steps = demonstrate(phone, "send-email", phone.reset("send-email", 0)).steps
        return [(step.screen.package, step.screen.texts[0]) for step in steps if step.screen.dialog]

    seen = [dialogs(seed) for seed in range(12)]
    assert seen == [dialogs(seed) for seed in range(12)]
    kinds = {kind for episode in seen for kind in episode}
    assert len(kinds) == 3
    assert ("com.android.permissioncontroller", "Allow notifications?") in kinds


def test_agreeing_to_a_popup_is_a_side_effect():
    phones = (DemoPhone(Drift(seed, popups=True)) for seed in range(200))
    phone = next(phone for phone in phones if "Allow" in phone.act(MAIL).texts)
    User(phone).tap("Allow")
    assert phone.changes() == ["Added to consents: Allow (Allow notifications?)"]


def test_a_slow_page_spins_or_is_half_drawn_and_then_settles(monkeypatch):
    clock = SimpleNamespace(now=10.0)
    monkeypatch.setattr(phone_module, "time", SimpleNamespace(monotonic=lambda: clock.now))
    whole, seen = DemoPhone().act(MAIL).state, set()
    for seed in range(20):
        phone = DemoPhone(Drift(seed, slow_loads=True))
        first = phone.act(MAIL)
        seen.add("spinner" if first.busy else "whole" if first.state == whole else "half")
        clock.now += 0.61
        assert phone.observe().state == whole
    assert seen == {"spinner", "half", "whole"}
    assert (phone.patience, DemoPhone().patience) == (1, 0)
