"""The named locators of one flow."""

import re
from collections.abc import Sequence

from skillkit.skill.flow import Locators
from skillkit.ui.locator import Locator
from skillkit_runtime.agent.naming import unused_name


class Names:
    def __init__(self, stored: Locators | None = None) -> None:
        self._stored = stored or Locators(format=1)
        self._named = dict(self._stored.locators)

    @property
    def locators(self) -> Locators:
        return self._stored.model_copy(update={"locators": dict(self._named)})

    def add(self, alternatives: Sequence[Locator]) -> str:
        """Their name, new unless the same ones have one."""
        for name, stored in self._named.items():
            if stored == list(alternatives):
                return name
        first = alternatives[0]
        hints = (
            re.findall(r"[^\W_]+", text or "") for text in (first.label, first.id, first.near, first.role)
        )
        name = unused_name("_".join(next(filter(None, hints), ["element"])[:3]).lower(), set(self._named))
        self._named[name] = list(alternatives)
        return name

    def extend(self, name: str, alternative: Locator) -> None:
        self._named[name] = [*self._named[name], alternative]
