"""MiniWoB++ (Liu et al., 2018) as an Environment, on the pages that the `miniwob` package ships."""

import runpy
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from skillkit.errors import UsageError
from skillkit_runtime.devices.base import ActionRefused, Task, Verdict
from skillkit_runtime.devices.browser.device import BrowserDevice

SIZE = (320, 320)  # Tasks are 160 by 210, and their menus and dialogs spill over.

_TASK_AREA_ONLY = """
#query, #query * { visibility: hidden !important }
#reward-display, #sync-task-cover, #click-canvas { display: none !important }
"""
_START = """async (seed) => {
  Math.seedrandom(seed);
  core.EPISODE_MAX_TIME = 2 ** 31 - 1;
  core.startEpisodeReal();
  while (!WOB_TASK_READY) await new Promise(requestAnimationFrame);
  const said = core.getUtterance();
  return typeof said === "string" ? { utterance: said } : said;
}"""
_OUTCOME = "[window.WOB_DONE_GLOBAL, window.WOB_RAW_REWARD_GLOBAL]"


class MiniWoB(BrowserDevice):
    def __init__(self) -> None:
        # Importing the package would load Gymnasium and Selenium, which are not needed.
        spec = find_spec("miniwob")
        if not (spec and spec.origin):
            raise UsageError("MiniWoB++ is not installed: pip install 'skillkit-gui[browser]'")
        package = Path(spec.origin).parent
        self._pages = {page.stem: page for page in sorted(package.glob("html/miniwob/*.html"))}
        self._extractors = runpy.run_path(str(package / "fields.py"))["FIELD_EXTRACTORS"]
        super().__init__(str(next(iter(self._pages.values()))), SIZE)
        self.name = "miniwob"

    def tasks(self) -> Sequence[str]:
        return list(self._pages)

    def reset(self, task: str, seed: int) -> Task:
        if task not in self._pages:
            raise UsageError(f"MiniWoB++ has no task named {task}.")
        self._browser.answer(accept=False)
        self._start = self._pages[task].as_uri()
        said: Any = self._browser.run(self._begin(self._start, seed))
        values = said.get("fields", {})
        with suppress(KeyError, ValueError):  # Not every task, or every wording, has fields.
            values = values or self._extractors[task](said["utterance"])
        return Task(said["utterance"], dict(values))

    def judge(self, answer: str | None) -> Verdict:
        done, reward = self._browser.run(self._browser.page.evaluate(_OUTCOME)) or (False, 0)
        if not done:
            return Verdict(False, reason="Nothing was submitted.")
        return Verdict(reward >= 1, wrong=reward < 1, reason=f"The page gave a reward of {reward:g}.")

    async def _begin(self, url: str, seed: int) -> Any:
        page = self._browser.page
        await page.mouse.move(SIZE[0] - 1, SIZE[1] - 1)  # Or the last episode's pointer would hover here.
        await self._open_first(url)
        await page.wait_for_load_state()
        await page.add_style_tag(content=_TASK_AREA_ONLY)
        return await page.evaluate(_START, seed)

    async def _launch(self, app: str) -> None:
        """Loading a page would end the episode, and the task's own is open already."""
        if app not in (*self.apps(), *self.apps().values()):
            raise ActionRefused("A MiniWoB++ task has nothing to launch.")
