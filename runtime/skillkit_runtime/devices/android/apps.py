"""Apps by label. Android's shell knows packages only, so labels come from their names or the launcher."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from skillkit.slots import tidy
from skillkit.storage import write_private
from skillkit.ui.action import Direction
from skillkit.ui.element import Element
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.android.gestures import KEY_CODES, scroll_path
from skillkit_runtime.devices.android.service import Service
from skillkit_runtime.devices.base import ActionRefused

NEW_TASK, MULTIPLE_TASK, RESET_TASK_IF_NEEDED = 0x10000000, 0x08000000, 0x00200000
_MAIN = ("-a", "android.intent.action.MAIN")
_LAUNCHER = (*_MAIN, "-c", "android.intent.category.LAUNCHER")
_COMPONENT = re.compile(r"^\s*(([\w.]+)/[\w.$]+)\s*$", re.MULTILINE)
_GENERIC = {"android", "app", "apps", "mobile", "client", "main", "release"}
_MOST_PAGES = 12
_MOVES_WITHIN = 0.5


def _key(label: str) -> str:
    return tidy(label).casefold().replace(" ", "")


def _own_name(package: str) -> str:
    return next((part for part in reversed(package.split(".")[1:]) if part not in _GENERIC), package)


def is_icon(element: Element) -> bool:
    """Whether this part of a launcher may open an app. A widget's button could do anything."""
    in_widget = any("WidgetHost" in part.class_name for part in (element, *element.ancestors()))
    return element.tappable and bool(element.label) and element.role != "field" and not in_widget


class Apps:
    def __init__(self, service: Service, folder: Path) -> None:
        self._service = service
        self._file = folder / "labels.json"

    @cached_property
    def _components(self) -> dict[str, str]:
        listing = self._service.ask(f"cmd package query-activities --brief {' '.join(_LAUNCHER)}")
        return {package: component for component, package in reversed(_COMPONENT.findall(listing))}

    @cached_property
    def _learned(self) -> dict[str, str]:
        with suppress(OSError, ValueError, LookupError, TypeError):
            stored = json.loads(self._file.read_bytes())
            if stored["format"] == 1:
                return {k: v for k, v in dict(stored["labels"]).items() if v in self._components}
        return {}

    def labels(self) -> dict[str, str]:
        """An app whose icon was never used goes by the telling part of its package name."""
        labels = dict(self._learned)
        for package in sorted(self._components.keys() - set(labels.values())):
            name = _own_name(package).capitalize()
            labels[name if self._candidates(name) == [package] else package] = package
        return labels

    @cached_property
    def home_package(self) -> str:
        line = f"cmd package resolve-activity --brief {' '.join(_MAIN)} -c android.intent.category.HOME"
        found = _COMPONENT.search(self._service.ask(line))
        return found[2] if found else ""

    def learn(self, label: str, package: str) -> bool:
        """Remember that this icon opened that package, if it is an app that can be launched."""
        if package not in self._components:
            return False
        self._learned[label] = package
        with suppress(OSError):
            write_private(self._file, json.dumps({"format": 1, "labels": self._learned}).encode())
        return True

    def launch(self, app: str, *, fresh: bool) -> None:
        if re.match(r"https?://", app, re.IGNORECASE):
            return self._start(app, "-a", "android.intent.action.VIEW", "-d", app)
        candidates = self._candidates(app)
        if len(candidates) == 1:
            return self._open(candidates[0], fresh=fresh)
        package = self._through_launcher(app, candidates)
        return self._open(package, fresh=True) if fresh and package in self._components else None

    def _candidates(self, app: str) -> list[str]:
        if app in self._components:
            return [app]
        name = _key(app)
        if learned := [package for label, package in self._learned.items() if _key(label) == name]:
            return learned[-1:]
        return sorted(package for package in self._components if _own_name(package).lower() == name)

    def _open(self, package: str, *, fresh: bool) -> None:
        flags = NEW_TASK | (MULTIPLE_TASK if fresh else RESET_TASK_IF_NEEDED)
        self._start(package, *_LAUNCHER, "-f", hex(flags), "-n", self._components[package])

    def _start(self, app: str, *intent: str) -> None:
        output = self._service.run("am", "start", *intent)
        if problem := re.search(r"^(Error:|\S*Exception).*", output, re.MULTILINE):
            raise ActionRefused(f"The phone could not open {app}. {problem[0].strip()}")

    def _through_launcher(self, label: str, candidates: list[str]) -> str:
        left = self._service.dump().package
        icons: list[Element] = []
        if not re.fullmatch(r"[a-z]\w*(\.\w+){2,}|\s*", label):
            for screen in takewhile(lambda page: page.package == self.home_package, self._launcher_pages()):
                if icons := [e for e in screen.elements if is_icon(e) and _key(e.label) == _key(label)]:
                    break
        # The dock repeats an app. Two icons side by side are two apps.
        if icons and len({icon.parent for icon in icons}) == len(icons) and (point := screen.reach(icons[0])):
            self._service.send("click", *point)
            opened = self._service.until(
                lambda now: now.package in self._components.keys() - {screen.package}
            )
            if opened.package != screen.package:
                self.learn(icons[0].label, opened.package)
            return opened.package
        if left in self._components and self._service.dump().package != left:
            self._open(left, fresh=False)
        if icons or candidates:
            known = f": {', '.join(candidates)}" if candidates else ""
            raise ActionRefused(f"Several apps could be {label}{known}. Name one by its package.")
        # A maker's name is no proof: com.amazon.kindle is not the app called Amazon.
        similar = ", ".join(package for package in self._components if _key(label) in package.split("."))
        hint = f" Packages with that word: {similar}." if similar else ""
        raise ActionRefused(f"No app named {label} is installed, or the launcher does not show it.{hint}")

    def _launcher_pages(self) -> Iterator[Screen]:
        """The home screen, then the app drawer, then the pages to the side."""
        self._service.send("pressKeyCode", KEY_CODES["home"])
        self._service.until(lambda screen: screen.package == self.home_package)
        yield (screen := self._service.at_rest())
        directions: tuple[Direction, ...] = ("down", "right")
        for direction in directions:
            for _ in range(_MOST_PAGES):
                start, end = scroll_path(screen, screen.bounds.centre, direction)
                self._service.send("swipe", *start, *end, 30)
                if not self._moves_on_from(screen):
                    break
                yield (screen := self._service.at_rest())

    def _moves_on_from(self, screen: Screen) -> bool:
        return self._service.until(lambda now: now.state != screen.state, _MOVES_WITHIN).state != screen.state
