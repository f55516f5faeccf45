"""A Chromium with a new, empty profile, and the wait for what it is asked to do."""

import asyncio
import os
import shutil
import threading
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from importlib.resources import files
from typing import Any, TypeVar

from skillkit.errors import UsageError
from skillkit_runtime.devices.base import DeviceLost

try:
    from playwright.async_api import Dialog, Error, Page, async_playwright
except ImportError as error:
    raise UsageError("The browser device needs Playwright: pip install 'skillkit-gui[browser]'") from error

__all__ = ["Chromium", "Error", "summary"]

T = TypeVar("T")

TIMEOUT = 40.0
FLAGS = (
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
)  # fmt: skip


def summary(error: Exception) -> str:
    return str(error).partition("\n")[0]


def _page_script() -> str:
    parts = (
        files(__package__).joinpath(f"{name}.js").read_text("utf-8") for name in ("meaning", "tree", "input")
    )
    return "(() => {\n" + "\n".join(parts) + "\n})();"


class Chromium:
    """Runs Playwright on a thread of its own: a JavaScript dialog blocks every call until it is answered,
    and the caller must get control back to answer it."""

    def __init__(self, width: int, height: int) -> None:
        self.size = width, height
        self.dialog: Dialog | None = None
        self._asked = asyncio.Event()
        self._cleanup = AsyncExitStack()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        try:
            asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        except Error as error:
            self.close()
            raise UsageError(
                f"No browser started ({summary(error)}). "
                "Install chromium, or run `playwright install chromium`."
            ) from error

    async def _start(self) -> None:
        playwright = await self._cleanup.enter_async_context(async_playwright())
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            headless=os.environ.get("SKILLKIT_BROWSER_WINDOW") != "1",
            args=FLAGS,
            handle_sigint=False,
        )
        self._cleanup.push_async_callback(browser.close)
        self._context = await browser.new_context(
            viewport={"width": self.size[0], "height": self.size[1]},
            reduced_motion="reduce",
            accept_downloads=False,
        )
        self._context.on("dialog", self._hold)
        await self._context.add_init_script(_page_script())
        await self._context.new_page()

    def _hold(self, dialog: Dialog) -> None:
        self.dialog = dialog
        self._asked.set()

    def answer(self, accept: bool, text: str | None = None) -> None:
        dialog, self.dialog = self.dialog, None
        if dialog:
            self._loop.call_soon_threadsafe(self._asked.clear)
            self.run(
                dialog.accept(dialog.default_value if text is None else text) if accept else dialog.dismiss()
            )

    @property
    def page(self) -> Page:
        """The newest tab that is still open."""
        if not self._context.pages:
            raise DeviceLost("The browser has no page open any more.")
        return self._context.pages[-1]

    async def call(self, function: str, *arguments: object) -> Any:
        """Call a function of the page script."""
        script = "([name, values]) => window[Symbol.for('skillkit')][name](...values)"
        return await self.page.evaluate(script, [function, list(arguments)])

    def run(self, work: Coroutine[Any, Any, T]) -> T | None:
        """The result of `work`, or None if a dialog opened first, which ends the work."""
        future = asyncio.run_coroutine_threadsafe(self._until_asked(work), self._loop)
        try:
            return future.result(TIMEOUT)
        except TimeoutError:
            raise DeviceLost(f"The page did not answer for {TIMEOUT:.0f} seconds.") from None
        except Error as error:
            raise DeviceLost(f"The browser stopped answering: {summary(error)}") from None
        finally:
            future.cancel()  # After Ctrl-C, nothing more is sent.

    async def _until_asked(self, work: Coroutine[Any, Any, T]) -> T | None:
        task, asked = asyncio.create_task(work), asyncio.create_task(self._asked.wait())
        try:
            await asyncio.wait([task, asked], return_when=asyncio.FIRST_COMPLETED)
            return task.result() if task.done() else None
        finally:
            task.cancel()
            asked.cancel()

    def close(self) -> None:
        if self._loop.is_closed():
            return
        with suppress(Error, TimeoutError):
            asyncio.run_coroutine_threadsafe(self._cleanup.aclose(), self._loop).result(TIMEOUT)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
