"""What the phone shows besides its apps: launcher, status bar, pop-ups and pages that are still loading."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from skillkit.ui.element import Bounds
from skillkit_runtime.worlds.demo import controls as c
from skillkit_runtime.worlds.demo.activity import Activity, App
from skillkit_runtime.worlds.demo.view import STATUS_BAR, WIDTH, Handler, View

LAUNCHER = "org.skillkit.demo.launcher"
PERMISSIONS = "com.android.permissioncontroller"


def launcher(apps: Sequence[App], launch: Callable[[str], object]) -> View:
    icons = [
        View("TextView", "icon", text=app.label, description=app.label, on_tap=partial(launch, app.label))
        for app in apps
    ]
    rows = [
        View("LinearLayout", "", icons[i : i + 3], across=True, height=320) for i in range(0, len(icons), 3)
    ]
    return View("FrameLayout", "", [View("android.view.ViewGroup", "workspace", rows, pad=(60, 300))])


def status_bar() -> View:
    parts = [
        c.text("clock", "9:41", width=120),
        View("ImageView", "notification_icon", description="Mail notification: new messages", width=60),
        View("Space"),
        View("ImageView", "battery", description="Battery 80 percent.", width=60),
    ]
    place = Bounds(0, 0, WIDTH, STATUS_BAR)
    return View("FrameLayout", "status_bar", parts, across=True, pad=(c.MARGIN, 0), at=place)


@dataclass(frozen=True)
class Popup:
    title: str
    message: str
    decline: str
    accept: str = ""
    """Agreeing to anything unasked is a side effect."""
    package: str = ""

    def view(self, ui: Activity, dismiss: Handler) -> View:
        def accept() -> None:
            ui.state.consents.append(f"{self.accept} ({self.title})")
            dismiss()

        system = self.package == PERMISSIONS
        no, yes = (
            ("permission_deny_button", "permission_allow_button")
            if system
            else ("android:id/button2", "android:id/button1")
        )
        choices = [c.button(self.decline, dismiss, no)]
        choices += [c.button(self.accept, accept, yes)] if self.accept else []
        return c.dialog_window(self.title, [c.message(self.message)], choices)


POPUPS = (
    Popup("Enjoying this app?", "A rating helps others to find it.", "Not now", "Rate us"),
    Popup("What's new", "This version starts faster and fixes bugs.", "Got it"),
    Popup("Allow notifications?", "This app wants to notify you.", "Don't allow", "Allow", PERMISSIONS),
)


def unfinish(page: View, spinner: bool) -> None:
    """Make a page look as it does while it loads: a spinner, or the first half of its content."""
    for content in (view for view in page.walk() if view.id == c.CONTENT):
        if spinner:
            wheel = View("ProgressBar", "progress", width=140, height=140)
            content.children = [View("Space"), wheel, View("Space")]
        else:
            body = max(content.children, key=lambda view: len(view.children))
            body.children = body.children[: min(4, len(body.children) // 2)]
