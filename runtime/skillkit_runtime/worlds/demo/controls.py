"""The stock controls and page frame from which the apps are put together."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from skillkit.ui.element import Bounds
from skillkit_runtime.worlds.demo.activity import Activity
from skillkit_runtime.worlds.demo.view import HEIGHT, STATUS_BAR, WIDTH, Handler, View

MARGIN = 48
CONTENT = "content_frame"


def _id(label: str) -> str:
    return label.lower().replace(" ", "_")


def text(id: str, words: str, height: int = 0, width: int = 0) -> View:
    return View("TextView", id, text=words, height=height, width=width)


def paragraph(id: str, words: str) -> View:
    lines = sum(len(textwrap.wrap(line, 40)) or 1 for line in words.split("\n"))
    return text(id, words, 40 + 60 * lines)


def button(label: str, on_tap: Handler, id: str = "", width: int = 0) -> View:
    return View(
        "Button", id or _id(label), text=label, on_tap=on_tap, width=width, height=132, fixed_label=True
    )


def icon(label: str, on_tap: Handler, id: str = "") -> View:
    id = id or _id(label)
    return View("ImageButton", id, description=label, on_tap=on_tap, width=132, height=132, fixed_label=True)


def buttons(*children: View) -> View:
    return View("LinearLayout", "button_bar", children, across=True, height=180, loose=True)


def column(*children: View, loose: bool = False) -> View:
    return View("LinearLayout", "form" if loose else "", children, pad=(MARGIN, 24), loose=loose)


def field(ui: Activity, hint: str, height: int = 160, password: bool = False) -> View:
    """An EditText whose text is `ui.entries[hint]`."""
    page = ui.page

    def enter(words: str) -> None:
        page.entries[hint], page.focus = words, hint

    words = page.entries.setdefault(hint, "")
    return View(
        "EditText", _id(hint), text=words, hint=hint, password=password, focused=page.focus == hint,
        height=height, fixed_label=True, on_type=enter, on_tap=partial(enter, words),
    )  # fmt: skip


def switch(id: str, on: bool, on_tap: Handler | None = None) -> View:
    return View("Switch", id, checked=on, on_tap=on_tap, width=150, height=120)


def slider(value: int, most: int, on_change: Callable[[int], object]) -> View:
    def slide(place: float) -> None:
        on_change(round(most * min(1, max(0, (place - 0.04) / 0.92))))  # The track is inset, as Android's is.

    return View("SeekBar", "seekbar", text=str(float(value)), on_slide=slide, height=110)


def row(lines: Sequence[View], on_tap: Handler | None, *trailing: View) -> View:
    """Lines of text, with controls at their end."""
    words = View("LinearLayout", "", lines, height=62 * len(lines))
    height = 62 * max(2, len(lines)) + 56
    return View(
        "LinearLayout", "row", [words, *trailing], across=True, height=height, pad=(MARGIN, 0), on_tap=on_tap
    )


def listing(ui: Activity, id: str, rows: Sequence[View], loose: bool = False) -> View:
    if not rows:
        return column(text("empty", "Nothing here", 160))
    page = ui.page

    def scroll(position: int) -> None:
        page.scrolled = position

    kind = "androidx.recyclerview.widget.RecyclerView"
    return View(kind, id, rows, scrolled=page.scrolled, on_scroll=scroll, loose=loose)


def _closing(ui: Activity, then: Handler | None) -> Handler:
    def choose() -> None:
        ui.show(None)
        if then:
            then()

    return choose


def dialog_window(title: str, body: Sequence[View], choices: Sequence[View]) -> View:
    parts = [text("android:id/alertTitle", title, 130), *body, buttons(*choices)]
    half = sum(part.height for part in parts) // 2 + 24
    place = Bounds(70, HEIGHT // 2 - half, WIDTH - 70, HEIGHT // 2 + half)
    return View(
        "FrameLayout", "", [View("LinearLayout", "android:id/parentPanel", parts, pad=(60, 24))], at=place
    )


def dialog(
    ui: Activity, title: str, body: View, yes: str, on_yes: Handler | None, no: str = "Cancel"
) -> View:
    choices = [button(no, _closing(ui, None), "android:id/button2")] if no else []
    return dialog_window(title, [body], [*choices, button(yes, _closing(ui, on_yes), "android:id/button1")])


def message(words: str) -> View:
    return paragraph("android:id/message", words)


def confirming(ui: Activity, title: str, words: str, yes: str, on_yes: Handler) -> Handler:
    return lambda: ui.show(lambda ui: dialog(ui, title, message(words), yes, on_yes))


def alert(ui: Activity, title: str, words: str) -> None:
    ui.show(lambda ui: dialog(ui, title, message(words), "OK", None, no=""))


def prompting(ui: Activity, title: str, hint: str, start: str, on_ok: Callable[[str], object]) -> Handler:
    def ask() -> None:
        ui.entries[hint] = start
        ui.show(lambda ui: dialog(ui, title, field(ui, hint), "OK", lambda: on_ok(ui.entries[hint].strip())))

    return ask


def _drop_down(items: Sequence[View], top: int) -> View:
    place = Bounds(WIDTH - 560, top, WIDTH - 20, top + sum(item.height for item in items))
    return View("FrameLayout", "", [View("ListView", "", items)], at=place)


def menu(ui: Activity, entries: Mapping[str, Handler]) -> Handler:
    def build(ui: Activity) -> View:
        items = [
            View(
                "LinearLayout", "", [View("TextView", "android:id/title", text=label, fixed_label=True)],
                height=132, pad=(MARGIN, 0), on_tap=_closing(ui, handler),
            )
            for label, handler in entries.items()
        ]  # fmt: skip
        return _drop_down(items, STATUS_BAR + 20)

    return partial(ui.show, build)


def overflow(ui: Activity, entries: Mapping[str, Handler]) -> View:
    return icon("More options", menu(ui, entries), "overflow")


def spinner(
    ui: Activity, id: str, chosen: str, options: Sequence[str], choose: Callable[[str], object]
) -> View:
    def build(ui: Activity) -> View:
        items = [
            View(
                "CheckedTextView", "android:id/text1", text=option, checked=option == chosen, height=132,
                on_tap=_closing(ui, partial(choose, option)),
            )
            for option in options
        ]  # fmt: skip
        return _drop_down(items, 520)

    shown = [text("android:id/text1", chosen)]
    return View("Spinner", id, shown, width=420, height=132, pad=(24, 0), on_tap=partial(ui.show, build))


def scaffold(
    ui: Activity, title: str, *content: View, actions: Sequence[View] = (), fab: View | None = None
) -> View:
    """A page: toolbar, content, floating button and snackbar."""
    tools = View("LinearLayout", "actions", actions, across=True, width=132 * len(actions), loose=True)
    low = ui.drift.moves("actions")
    up = icon("Navigate up", ui.back, "up") if len(ui.pages) > 1 else View("Space", width=MARGIN - 12)
    bar = [up, text("toolbar_title", title), *([tools] if actions and not low else [])]
    parts = [View("android.view.ViewGroup", "toolbar", bar, across=True, height=168, pad=(12, 0))]
    if ui.drift.moves("banner"):
        parts.append(
            View(
                "FrameLayout", "banner", [text("tip", "Tip: we have a new look")], height=110, pad=(MARGIN, 0)
            )
        )
    parts.append(View("FrameLayout", CONTENT, content))
    if actions and low:
        parts.append(View("android.view.ViewGroup", "bottom_bar", [tools], height=168))
    if fab:
        left = MARGIN if ui.drift.moves("fab") else WIDTH - MARGIN - 168
        fab.at = Bounds(left, HEIGHT - 530, left + 168, HEIGHT - 362)
        parts.append(fab)
    if ui.snackbar:
        place = Bounds(24, HEIGHT - 340, WIDTH - 24, HEIGHT - 210)
        parts.append(
            View("FrameLayout", "snackbar", [text("snackbar_text", ui.snackbar)], at=place, pad=(40, 0))
        )
    below_status = Bounds(0, STATUS_BAR, WIDTH, HEIGHT)
    return View("FrameLayout", "", [View("LinearLayout", "android:id/content", parts, at=below_status)])
