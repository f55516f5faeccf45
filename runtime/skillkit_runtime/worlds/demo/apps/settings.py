from collections.abc import Callable
from functools import partial

from skillkit_runtime.worlds.demo import controls as c
from skillkit_runtime.worlds.demo.activity import Activity
from skillkit_runtime.worlds.demo.data import CONNECTIONS, RINGTONES
from skillkit_runtime.worlds.demo.view import Handler, View


def _preference(title: str, summary: str, on_tap: Handler | None, *widget: View) -> View:
    lines = [View("TextView", "android:id/title", text=title, fixed_label=True)]
    return c.row(lines + ([c.text("android:id/summary", summary)] if summary else []), on_tap, *widget)


def _setter(ui: Activity, name: str) -> Callable[[str | int | bool], None]:
    return partial(ui.state.settings.__setitem__, name)


def _switch(name: str, ui: Activity) -> View:
    on = bool(ui.state.settings[name])
    return _preference(name, "", partial(_setter(ui, name), not on), c.switch("android:id/switch_widget", on))


def _slider(name: str, most: int, ui: Activity) -> View:
    parts = [
        c.text("android:id/title", name, 80),
        c.slider(int(ui.state.settings[name]), most, _setter(ui, name)),
    ]
    return View("LinearLayout", "row", parts, height=240, pad=(c.MARGIN, 24))


def _ringtone(ui: Activity) -> View:
    choice = c.spinner(ui, "ringtone", str(ui.state.settings["Ringtone"]), RINGTONES, _setter(ui, "Ringtone"))
    return _preference("Ringtone", "", None, choice)


def _device_name(ui: Activity) -> View:
    name = str(ui.state.settings["Device name"])
    rename = c.prompting(ui, "Name this phone", "Device name", name, _setter(ui, "Device name"))
    return _preference("Device name", name, rename)


_SECTIONS: dict[str, tuple[str, list[Callable[[Activity], View]]]] = {
    "Network & internet": ("Wireless and mobile", [partial(_switch, name) for name in CONNECTIONS]),
    "Display": (
        "Light level and theme",
        [partial(_slider, "Brightness", 100), partial(_switch, "Dark theme")],
    ),
    "Sound": ("Volume and ringing", [partial(_slider, "Media volume", 15), _ringtone]),
    "Date & time": ("Clock format", [partial(_switch, "Use 24-hour format")]),
    "About phone": ("Name and version", [_device_name, lambda _: _preference("Android version", "14", None)]),
}


def sections(ui: Activity) -> View:
    rows = [
        _preference(name, about, ui.opener(partial(_section, name))) for name, (about, _) in _SECTIONS.items()
    ]
    return c.scaffold(ui, "Settings", c.listing(ui, "recycler_view", rows, loose=True))


def _section(name: str, ui: Activity) -> View:
    rows = [build(ui) for build in _SECTIONS[name][1]]
    return c.scaffold(ui, name, c.listing(ui, "recycler_view", rows, loose=True))
