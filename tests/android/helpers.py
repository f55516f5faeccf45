import io

from PIL import Image

from skillkit.ui.action import Action
from skillkit.ui.element import Bounds, Element
from skillkit.ui.screen import Screen


def at(screen, label, kind="tap", **more):
    element = max((e for e in screen.elements if label in e.texts), key=lambda e: e.tappable)
    x, y = element.bounds.centre
    return Action(type=kind, x=x, y=y, **more)


def tap(device, *labels):
    for label in labels:
        screen = device.act(at(device.observe(), label))
    return screen


def write(device, label, text):
    return device.act(at(device.observe(), label, "type", text=text))


def launch(device, app, **more):
    return device.act(Action(type="launch", app=app, **more))


def compose(device):
    launch(device, "Mail")
    tap(device, "Compose")
    for label, text in {"To": "ann@example.com", "Subject": "Hello", "Body": "Hi"}.items():
        write(device, label, text)


def sends(step):
    return step.target is not None and step.target.label == "Send"


class Form:
    """One page of fields with no ids, which never reports the focus. `rule` is the app's input filter."""

    name, platform, patience = "form", "android", 0

    def __init__(self, rule=str, rotation=0, packages=("com.example.form",), **values):
        self.rule, self.rotation, self.packages = rule, rotation, packages
        self.values = {"First": "", "Second": "", "Password": ""} | values
        self.size = (1200, 600) if rotation % 2 else (600, 1200)
        self.reveals = False

    def observe(self):
        fields = [
            Element(
                "android.widget.EditText",
                Bounds(50, 50 + row * 100, 550, 130 + row * 100),
                self.packages[0],
                text=text,
                hint=hint,
                password=hint == "Password" and not self.reveals,
            )
            for row, (hint, text) in enumerate(self.values.items())
        ]
        root = Element(
            "android.widget.FrameLayout", Bounds(0, 0, *self.size), self.packages[0], children=fields
        )
        return Screen([root], self.rotation)

    def act(self, action):
        if action.type == "type":
            self.values[self.observe().at(action.x, action.y).hint] = self.rule(action.text)
        return self.observe()

    def screenshot(self):
        Image.new("RGB", self.size, "white").save(picture := io.BytesIO(), "PNG")
        return picture.getvalue()

    def apps(self):
        return {package: package for package in self.packages}
