"""Models that run in this process, on transformers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from threading import Lock
from typing import TYPE_CHECKING

from skillkit.errors import UsageError
from skillkit_runtime.models.adapters import locate
from skillkit_runtime.models.base import Choices, Message, Prose, Reply, Usage
from skillkit_runtime.models.grammar import bounded
from skillkit_runtime.models.replies import ask_with_repair, compact_schema
from skillkit_runtime.models.sampling import Sampling

if TYPE_CHECKING:
    from skillkit_runtime.models.decoder import Decoder

_loading = Lock()  # transformers changes global settings while it loads a model.


def need_train_extra(what: str) -> None:
    modules = ("torch", "transformers", "llguidance", "peft", "trl")
    if missing := [module for module in modules if not find_spec(module)]:
        raise UsageError(f"{what} needs {', '.join(missing)}: pip install 'skillkit-gui[train]'")


class LocalModel:
    def __init__(self, name: str, vision: bool | None) -> None:
        need_train_extra(name)
        self.name = name
        self._vision = vision
        self.sampling: Sampling | None = None
        """While set, replies are drawn at random and recorded."""

    @cached_property
    def decoder(self) -> "Decoder":
        from skillkit_runtime.models.decoder import Decoder
        from skillkit_runtime.models.network import Network

        with _loading:
            network = Network(*locate(self.name))
        if self._vision and not network.vision:
            raise UsageError(f"{self.name} is a text model and cannot see screenshots.")
        return Decoder(network)

    @property
    def vision(self) -> bool:
        return self._vision is not False and self.decoder.network.vision

    def ask(
        self, messages: Sequence[Message], reply: type[Reply], choices: Choices | None = None
    ) -> tuple[Reply, Usage]:
        schema = None if issubclass(reply, Prose) else bounded(compact_schema(reply), choices or {})
        shown = messages if self.vision else [replace(message, images=()) for message in messages]
        return ask_with_repair(lambda said: self.decoder.complete(said, schema, self.sampling), shown, reply)
