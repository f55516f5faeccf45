import io

import pytest
from PIL import Image

from benchmarks.miniwob_demonstrations import Hand, control, demonstrate
from skillkit.errors import UsageError
from skillkit.ui.action import Action
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.devices.browser.device import BrowserDevice
from skillkit_runtime.devices.browser.miniwob import MiniWoB

PAGE = """<!doctype html><meta charset=utf-8><p id=log>-</p>
<label for=name>Name</label><input id=name onkeyup="log.textContent = 'key ' + event.key">
<input id=secret type=password><input id=day type=date><input id=level type=range max=10>
<select id=size><option>Ann<option>Anna</select><select multiple><option>Red<option>Blue</select>
<label><input type=checkbox>Agree</label><p hidden>Unseen</p><div id=host></div>
<iframe srcdoc="<button onclick='this.textContent = `Pressed`'>Framed</button>" height=50></iframe>
<button id=erase onclick="log.textContent = confirm('Sure?')">Erase</button>
<a href=other.html target=_blank>Other</a><span id=plain>Listens</span>
<div id=cover hidden style="position:fixed; inset:0; background:#0008">
<button onclick="cover.hidden = true">Shut</button></div>
<button id=shy onclick="log.textContent = `hit`"
  onmouseenter="this.onmouseenter = null; hidden = true; setTimeout(() => hidden = false, 50)">Shy</button>
<button id=show onclick="cover.hidden = false">Show</button>
<div id=box style="height:40px; overflow:auto"><p style="margin:0 0 40px">Top</p><div>Bottom</div></div>
<script>host.attachShadow({mode: "open"}).innerHTML = "<button>Shadowed</button>";
plain.addEventListener("click", () => {})</script>"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "page.html").write_text(PAGE)
    (folder / "other.html").write_text("<p>Second tab</p>")
    device = BrowserDevice(str(folder / "page.html"))
    yield device
    device.close()


@pytest.fixture
def page(browser):
    browser.act(Action(type="launch", app="file://page.html"))
    return browser


def find(screen, name):
    return next(e for e in screen.elements if e.id == name or (e.tappable and name in e.texts))


def do(device, kind, name, **fields):
    x, y = find(device.observe(), name).bounds.centre
    return device.act(Action(type=kind, x=x, y=y, **fields))


def test_shows_what_is_visible(page):
    screen = Hand(page).screen
    assert screen.package == "file://page.html" and find(screen, "name").hint == "Name"
    assert {"Shadowed", "Framed", "Listens", "Agree"} <= {e.label for e in screen.elements if e.tappable}
    assert not {"Unseen", "Shut", "Bottom"} & set(screen.texts)
    assert "Pressed" in do(page, "tap", "Framed").texts


@pytest.mark.parametrize(
    ("name", "text"),
    [("name", "Zoë 你好 😀 " * 6), ("name", ""), ("size", "Anna"), ("day", "2027-03-04"), ("level", "7")],
)
def test_type_sets_a_value(page, name, text):
    assert find(do(page, "type", name, text=text), name).text == text


@pytest.mark.parametrize(
    ("name", "text"),
    [("size", "An"), ("day", "2027-02-30"), ("level", "11"), ("name", "a\nb"), ("erase", "x")],
)
def test_a_refused_value_changes_nothing(page, name, text):
    before = find(page.observe(), name).text
    with pytest.raises(ActionRefused):
        do(page, "type", name, text=text)
    assert find(page.observe(), name).text == before


def test_typing_sends_keys_and_passwords_are_masked(page):
    assert "key b" in do(page, "type", "name", text="ab").texts
    screen = do(page, "type", "secret", text="hunter2")
    patch = Image.open(io.BytesIO(page.screenshot())).crop(find(screen, "secret").bounds)
    assert b"hunter2" not in screen.to_xml() and len(patch.getcolors()) == 1


def test_taps_toggle(page):
    for name in ("Red", "Blue", "Agree", "Red"):
        screen = do(page, "tap", name)
    assert [find(screen, name).toggle.checked for name in ("Red", "Blue", "Agree")] == [False, True, True]


def test_an_overlay_covers_what_is_under_it(page):
    screen = do(page, "tap", "show")
    assert screen.reach(find(screen, "show")) is None and screen.reach(find(screen, "Shut"))


@pytest.mark.parametrize(("button", "outcome"), [("OK", "true"), ("Cancel", "false")])
def test_a_dialog_waits_for_its_answer(page, button, outcome):
    assert do(page, "tap", "erase").texts == ["Sure?", "Cancel", "OK"]
    assert outcome in do(page, "tap", button).texts


def test_scroll(page):
    do(page, "scroll", "box", direction="down")
    assert "Bottom" in do(page, "scroll", "box", direction="down").texts


def test_follows_a_new_tab_and_comes_back(page):
    do(page, "tap", "Other")
    assert any("Second tab" in page.observe().texts for _ in range(2000))
    assert "Erase" in page.act(Action(type="key", key="back")).texts


def test_opens_only_web_addresses(page, tmp_path):
    with pytest.raises(ActionRefused):
        page.act(Action(type="launch", app=tmp_path.as_uri()))
    with pytest.raises(UsageError):
        BrowserDevice("nonesuch")


def test_miniwob_is_repeatable_and_judges():
    env = MiniWoB()
    try:
        task = env.reset("enter-text", 1)
        assert task == env.reset("enter-text", 1) != env.reset("enter-text", 2)
        assert task.values["target"] in task.instruction and env.observe().texts == ["Submit"]
        assert not (env.judge(None).succeeded or env.judge(None).wrong)
        Hand(env).tap(control("Submit"))
        assert env.judge(None).wrong
        trace = demonstrate(env, "login-user", 1)
        assert trace.episodes[0].succeeded and [s.irreversible for s in trace.steps] == [False, False, True]
    finally:
        env.close()


def test_a_tap_waits_for_an_icon_that_redraws_under_the_pointer(page):
    assert "hit" in do(page, "tap", "shy").texts
