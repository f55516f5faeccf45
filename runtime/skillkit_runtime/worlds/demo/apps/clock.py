from datetime import time
from functools import partial

from skillkit_runtime.worlds.demo import controls as c
from skillkit_runtime.worlds.demo.activity import Activity
from skillkit_runtime.worlds.demo.pickers import time_picker
from skillkit_runtime.worlds.demo.state import Alarm
from skillkit_runtime.worlds.demo.view import View


def alarms(ui: Activity) -> View:
    def row(alarm: Alarm) -> View:
        edit = ui.opener(
            partial(_editor, alarm), time=f"{alarm.hour:02}:{alarm.minute:02}", Label=alarm.label
        )
        flip = partial(setattr, alarm, "enabled", not alarm.enabled)
        lines = [c.text("alarm_time", alarm.time), c.text("alarm_label", alarm.label or "No label")]
        return c.row(lines, edit, c.switch("onoff", alarm.enabled, flip))

    rows = [row(alarm) for alarm in sorted(ui.state.alarms, key=lambda alarm: (alarm.hour, alarm.minute))]
    add = c.icon("Add alarm", ui.opener(partial(_editor, None), time="06:00"))
    return c.scaffold(ui, "Alarms", c.listing(ui, "alarms", rows), fab=add)


def _editor(alarm: Alarm | None, ui: Activity) -> View:
    def save() -> None:
        when, saved = time.fromisoformat(ui.entries["time"]), alarm or Alarm(0, 0)
        saved.hour, saved.minute, saved.label = when.hour, when.minute, ui.entries["Label"].strip()
        if not alarm:
            ui.state.alarms.append(saved)
        ui.close(f"Alarm set for {saved.time}")

    def delete() -> None:
        if alarm in ui.state.alarms:
            ui.state.alarms.remove(alarm)
        ui.close("Alarm deleted")

    form = c.column(time_picker(ui, "time"), c.field(ui, "Label"), loose=True)
    actions = [*([c.icon("Delete", delete)] if alarm else []), c.icon("Save", save)]
    return c.scaffold(ui, "Alarm", form, actions=actions)
