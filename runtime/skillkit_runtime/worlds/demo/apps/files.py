from functools import partial

from skillkit_runtime.worlds.demo import controls as c
from skillkit_runtime.worlds.demo.activity import Activity
from skillkit_runtime.worlds.demo.state import File
from skillkit_runtime.worlds.demo.view import Handler, View


def downloads(ui: Activity) -> View:
    def row(file: File) -> View:
        lines = [c.text("file_name", file.name), c.text("file_size", f"{len(file.data)} B")]
        view = c.row(lines, ui.opener(partial(_viewer, file)))
        view.on_hold = lambda: c.menu(ui, _commands(ui, file))()
        return view

    return c.scaffold(ui, "Downloads", c.listing(ui, "files", [row(file) for file in ui.state.files]))


def _viewer(file: File, ui: Activity) -> View:
    lines = [c.paragraph("line", line) for line in file.lines[:200] if line.strip()]
    document = c.column(c.listing(ui, "document", lines))
    return c.scaffold(ui, file.name, document, actions=[c.overflow(ui, _commands(ui, file))])


def _commands(ui: Activity, file: File) -> dict[str, Handler]:
    def rename(name: str) -> None:
        if not name or "/" in name or ui.state.file(name) not in (None, file):
            c.alert(ui, "Cannot rename", "That name is taken or not allowed.")
        else:
            file.name, ui.snackbar = name, "File renamed"

    def delete() -> None:
        if file in ui.state.files:
            ui.state.files.remove(file)
        ui.return_to_main("File deleted")

    return {
        "Rename": c.prompting(ui, "Rename file", "File name", file.name, rename),
        "Delete": c.confirming(ui, "Delete this file?", file.name, "Delete", delete),
    }
