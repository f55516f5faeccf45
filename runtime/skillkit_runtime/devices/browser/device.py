"""Any web page as a Device."""

import io
import re
from collections.abc import Mapping
from pathlib import Path

from PIL import Image, ImageDraw

from skillkit.errors import UsageError
from skillkit.ui.action import Action
from skillkit.ui.origin import origin
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.devices.browser.chromium import Chromium, Error, summary
from skillkit_runtime.devices.browser.screens import ACCEPT, DISMISS, dialog_screen, page_screen

KEYS = {
    "enter": "Enter", "tab": "Tab", "delete": "Backspace", "escape": "Escape",
    "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
}  # fmt: skip
LONG_PRESS_MS = 800
KEYED_CHARACTERS = 40  # The end of a text is typed key by key, and the rest arrives as one input.
OBSERVE_TRIES = 5

_WEB = re.compile(r"https?://[^/]", re.IGNORECASE)


def _address(url: str) -> str:
    if _WEB.match(url) or url.startswith("file://"):
        return url
    if Path(url).is_file():
        return Path(url).resolve().as_uri()
    raise UsageError(f"{url} is neither a file nor a URL that starts with https://, http:// or file://.")


def _refuse(reason: str | None) -> None:
    if reason:
        raise ActionRefused(reason)


class BrowserDevice:
    platform = "web"
    patience = 1.0

    def __init__(self, url: str, size: tuple[int, int] = (1024, 768)) -> None:
        self._start = _address(url)
        self.name = f"browser:{origin(self._start)}"
        self._entered: str | None = None  # The answer to an open prompt.
        self._browser = Chromium(*size)
        try:
            self._browser.run(self._open_first(self._start))
        except BaseException:
            self.close()
            raise

    def observe(self) -> Screen:
        while True:
            if dialog := self._browser.dialog:
                entered = dialog.default_value if self._entered is None else self._entered
                url = (dialog.page or self._browser.page).url
                return dialog_screen(url, self._browser.size, dialog.type, dialog.message, entered)
            if report := self._browser.run(self._report()):
                return page_screen(report)

    def act(self, action: Action) -> Screen:
        if self._browser.dialog:
            self._answer(action)
        else:
            self._browser.run(self._send(action))
        return self.observe()

    def screenshot(self) -> bytes | None:
        screen = self.observe()
        picture = None if self._browser.dialog else self._browser.run(self._browser.page.screenshot())
        secrets = [element.bounds for element in screen.elements if element.password]
        if not (picture and secrets):
            return picture
        image, masked = Image.open(io.BytesIO(picture)), io.BytesIO()
        for bounds in secrets:
            ImageDraw.Draw(image).rectangle(bounds, fill="grey")
        image.save(masked, "PNG")
        return masked.getvalue()

    def apps(self) -> Mapping[str, str]:
        home = origin(self._start)
        return {home.partition("://")[2]: home}

    def close(self) -> None:
        self._browser.close()

    async def _open_first(self, url: str) -> None:
        page = self._browser.page
        try:
            await page.goto(url, wait_until="domcontentloaded")
        except Error as error:
            raise UsageError(f"The page did not open: {summary(error)}") from None
        # Back must not lead to the blank page that a tab starts with.
        session = await page.context.new_cdp_session(page)
        await session.send("Page.resetNavigationHistory")
        await session.detach()

    async def _report(self) -> str:
        for _ in range(OBSERVE_TRIES - 1):
            try:
                return str(await self._browser.call("observe"))
            except Error:  # A navigation or a closing tab took the page away in the middle.
                continue
        return str(await self._browser.call("observe"))

    def _answer(self, action: Action) -> None:
        target = self.observe().at(*action.point) if action.point else None
        if action.type == "type" and target and target.role == "field":
            self._entered = action.text
            return
        pressed = target.id if target and action.type == "tap" else ""
        if action.type == "key" and action.key in ("back", "escape"):
            pressed = DISMISS
        if pressed not in (ACCEPT, DISMISS):
            raise ActionRefused("The page's dialog must be answered first.")
        entered, self._entered = self._entered, None
        self._browser.answer(pressed == ACCEPT, entered)

    async def _send(self, action: Action) -> None:
        page = self._browser.page
        try:
            await self._perform(action)
        except Error:
            if not page.is_closed():  # Closing its own tab is an ordinary thing for a button to do.
                raise

    async def _perform(self, action: Action) -> None:
        mouse = self._browser.page.mouse
        match action.type:
            case "tap":
                await self._tap(action.x, action.y)
            case "long_press":
                await mouse.click(action.x, action.y, delay=LONG_PRESS_MS)
            case "type":
                await self._type(action.x, action.y, action.text.replace("\r\n", "\n"))
            case "scroll":
                await self._browser.call("scroll", action.x, action.y, action.direction)
            case "swipe":
                await mouse.move(action.x, action.y)
                await mouse.down()
                await mouse.move(action.x2, action.y2, steps=8)
                await mouse.up()
            case "key":
                await self._press(action.key)
            case "launch":
                await self._launch(action.app)
            case _:
                raise ActionRefused(f"A browser cannot {action.type} files.")

    async def _tap(self, x: int, y: int) -> None:
        page, how = self._browser.page, await self._browser.call("tapAt", x, y)
        if how == "click":
            await page.mouse.move(x, y)
            await self._browser.call("awaitHover", x, y)
            await page.mouse.click(x, y)
        elif how == "toggle":
            await page.keyboard.down("ControlOrMeta")
            try:
                await page.mouse.click(x, y)
            finally:
                await page.keyboard.up("ControlOrMeta")

    async def _type(self, x: int, y: int, text: str) -> None:
        page, begun = self._browser.page, await self._browser.call("beginTyping", x, y, text)
        _refuse(begun.get("refusal"))
        if not begun.get("keyboard"):
            return
        await page.mouse.click(x, y)
        _refuse(await self._browser.call("checkFocus"))
        await page.keyboard.press("ControlOrMeta+a")
        # A line break or tab sent as a key could submit the form or leave the field.
        keyed = re.split(r"[\n\r\t]", text[-KEYED_CHARACTERS:])[-1]
        if pasted := text.removesuffix(keyed):
            await page.keyboard.insert_text(pasted)
        await (page.keyboard.type(keyed) if text else page.keyboard.press("Delete"))
        _refuse(await self._browser.call("checkTyped", text))

    async def _press(self, key: str) -> None:
        page = self._browser.page
        if key in KEYS:
            await page.keyboard.press(KEYS[key])
        elif key != "back":
            raise ActionRefused(f"A browser has no {key} key.")
        elif len(page.context.pages) > 1 and await page.evaluate("history.length") == 1:
            await page.close()
        else:
            await page.go_back(wait_until="commit")

    async def _launch(self, app: str) -> None:
        """The site's name or origin stands for the page that the device was opened on."""
        home = app in (self._start, *self.apps(), *self.apps().values())
        if not (home or _WEB.match(app)):
            raise ActionRefused("A browser launches only URLs that start with https:// or http://.")
        try:
            await self._browser.page.goto(self._start if home else app, wait_until="domcontentloaded")
        except Error as error:
            raise ActionRefused(f"The page did not open: {summary(error)}") from None
