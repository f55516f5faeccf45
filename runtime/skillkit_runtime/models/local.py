"""Models that run in this process, on transformers."""

from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from skillkit.errors import UsageError
from skillkit_runtime.models.base import Choices, Message, Reply, Usage
from skillkit_runtime.models.grammar import bounded
from skillkit_runtime.models.replies import ask_with_repair, compact_schema

if TYPE_CHECKING:
    from skillkit_runtime.models.decoder import Decoder

PREFIX = "local:"


class LocalModel:
    def __init__(self, name: str, vision: bool | None) -> None:
        if missing := [module for module in ("torch", "transformers", "llguidance") if not find_spec(module)]:
            raise UsageError(f"{name} needs {', '.join(missing)}: pip install 'skillkit-gui[train]'")
        self.name = name
        self._vision = vision

    @cached_property
    def decoder(self) -> "Decoder":
        from skillkit_runtime.models.decoder import Decoder

        source = self.name.removeprefix(PREFIX)
        folder = Path(source).expanduser()
        if source.startswith((".", "/", "~")) and not folder.is_dir():
            raise UsageError(f"There is no model folder {source}.")
        decoder = Decoder(str(folder) if folder.is_dir() else source)
        if self._vision and not decoder.vision:
            raise UsageError(f"{self.name} is a text model and cannot see screenshots.")
        return decoder

    @property
    def vision(self) -> bool:
        return self._vision is not False and self.decoder.vision

    def ask(
        self, messages: Sequence[Message], reply: type[Reply], choices: Choices | None = None
    ) -> tuple[Reply, Usage]:
        schema = bounded(compact_schema(reply), choices or {})
        return ask_with_repair(lambda said: self.decoder.complete(said, schema, self.vision), messages, reply)
