"""What an adaptation ends with: a context and an adapter that can no longer change."""

import hashlib
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, PrivateAttr

from skillkit.errors import UsageError
from skillkit.skill.formats import parse
from skillkit.skill.workflow import Entry
from skillkit.storage import decode, write_private
from skillkit_runtime.learning.held_out import refuse_overlap
from skillkit_runtime.learning.rollouts import Arm, Speaker
from skillkit_runtime.learning.workflows.entries import in_words
from skillkit_runtime.models.adapters import CHECKPOINTS, LOCAL

MANIFEST, ADAPTER = "adapted.json", "adapter"


def is_adapted(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def seal(folder: Path) -> None:
    """The end of freezing, which is done again after a kill."""
    for file in (folder / MANIFEST, *(folder / ADAPTER).glob("*")):
        file.chmod(0o400)
    shutil.rmtree(folder / CHECKPOINTS, ignore_errors=True)


class Adapted(BaseModel):
    format: Literal[1] = 1
    model: Speaker
    """What it started from."""
    context: list[Entry]
    practised: list[str]
    digest: str = ""
    _folder: Path = PrivateAttr()

    @classmethod
    def freeze(
        cls,
        out: Path,
        model: Speaker,
        context: Sequence[Entry],
        practised: Collection[str],
        adapter: Path | None,
    ) -> Self:
        shutil.rmtree(out / ADAPTER, ignore_errors=True)
        if adapter:
            shutil.copytree(adapter, out / ADAPTER, ignore=shutil.ignore_patterns("*.pt"))
        adapted = cls(model=model, context=list(context), practised=sorted(practised))
        adapted._folder = out.resolve()
        adapted.digest = adapted._digest()
        write_private(out / MANIFEST, adapted.model_dump_json(indent=1).encode(), durable=True)
        seal(out)
        return adapted

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not is_adapted(folder):
            raise UsageError(f"{folder} holds no finished adaptation.")
        adapted = parse(cls, str(folder / MANIFEST), decode((folder / MANIFEST).read_bytes()))
        adapted._folder = folder.resolve()
        if adapted.digest != adapted._digest():
            raise UsageError(f"{folder} has changed since it was frozen.")
        return adapted

    @property
    def speaker(self) -> Speaker:
        adapter = self._folder / ADAPTER
        return self.model.renamed(f"{LOCAL}{adapter}") if adapter.is_dir() else self.model

    @property
    def guidance(self) -> str:
        return in_words(self.context)

    def arm(self, bare: Arm, held_out: Collection[str] = ()) -> Arm:
        refuse_overlap(str(self._folder), self.practised, held_out)
        same = bare.model and bare.model.name == self.model.name
        speaker = self.speaker.at(bare.model.api_base if bare.model and same else None)
        return bare.model_copy(update={"model": speaker, "guidance": self.guidance})

    def _digest(self) -> str:
        digest = hashlib.sha256(repr([[entry.lines for entry in self.context], self.practised]).encode())
        for file in sorted((self._folder / ADAPTER).glob("*.*")):
            digest.update(b"" if file.name.startswith(".") else file.read_bytes())
        return digest.hexdigest()
