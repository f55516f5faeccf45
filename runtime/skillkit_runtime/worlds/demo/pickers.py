"""Android's stock time and date pickers in their spinner form. Their values live in a page's entries."""

from calendar import monthrange
from collections.abc import Callable, Sequence
from datetime import date, time
from functools import partial

from skillkit_runtime.worlds.demo.activity import Activity
from skillkit_runtime.worlds.demo.view import View

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
YEARS = [str(year) for year in range(1900, 2101)]


def _numbers(first: int, last: int) -> list[str]:
    return [f"{number:02}" for number in range(first, last + 1)]


def _wheel(options: Sequence[str], index: int, choose: Callable[[int], object]) -> View:
    def enter(typed: str) -> None:
        plain = [option.lower().lstrip("0") for option in options]
        if typed and typed.lower().lstrip("0") in plain:
            choose(plain.index(typed.lower().lstrip("0")))

    def neighbour(step: int) -> View:
        other = (index + step) % len(options)
        if len(options) == 2 and other != index + step:
            return View("Space")
        return View("Button", text=options[other], on_tap=partial(choose, other))

    shown = View("EditText", "android:id/numberpicker_input", text=options[index], on_type=enter)
    return View("NumberPicker", "", [neighbour(-1), shown, neighbour(1)], pad=(24, 0))


def _picker(kind: str, id: str, wheels: Sequence[View]) -> View:
    return View(kind, id, [View("LinearLayout", "", wheels, across=True, pad=(60, 20))], height=480)


def time_picker(ui: Activity, key: str) -> View:
    now = time.fromisoformat(ui.entries[key])

    def put(hour: int, minute: int = now.minute) -> None:
        ui.entries[key] = time(hour, minute).isoformat()

    minutes = _wheel(_numbers(0, 59), now.minute, partial(put, now.hour))
    if ui.state.settings["Use 24-hour format"]:
        wheels = [_wheel(_numbers(0, 23), now.hour, put), minutes]
    else:
        half, hour = divmod(now.hour, 12)
        hours = _wheel(["12", *map(str, range(1, 12))], hour, lambda chosen: put(12 * half + chosen))
        halves = _wheel(["AM", "PM"], half, lambda chosen: put(12 * chosen + hour))
        wheels = [halves, hours, minutes] if ui.drift.moves("wheels") else [hours, minutes, halves]
    return _picker("TimePicker", "android:id/timePicker", wheels)


def date_picker(ui: Activity, key: str) -> View:
    now = date.fromisoformat(ui.entries[key])

    def put(year: int = now.year, month: int = now.month, day: int = now.day) -> None:
        ui.entries[key] = date(year, month, min(day, monthrange(year, month)[1])).isoformat()

    days = _wheel(_numbers(1, monthrange(now.year, now.month)[1]), now.day - 1, lambda i: put(day=i + 1))
    months = _wheel(MONTHS, now.month - 1, lambda i: put(month=i + 1))
    years = _wheel(YEARS, YEARS.index(str(now.year)), lambda i: put(year=int(YEARS[i])))
    wheels = [days, months, years] if ui.drift.moves("wheels") else [months, days, years]
    return _picker("DatePicker", "android:id/datePicker", wheels)
