"""LoRA adapters on disk: standard PEFT folders, each with a card that says what it was trained on."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from skillkit.errors import UsageError
from skillkit.skill.formats import parse
from skillkit.skill.metadata import is_id
from skillkit.storage import decode, edit_state, home, load_state, write_private

LOCAL = "local:"
CARD = "skillkit.json"
CHECKPOINTS = "skillkit-checkpoints"
"""Deleted at the end, so it must be no name that a user's own folder has."""
BARE = "@bare"
"""After a base model's name: without its default adapter."""
_PEFT_CONFIG = "adapter_config.json"
_DEFAULTS = "adapters"


class Card(BaseModel):
    format: Literal[1] = 1
    base: str
    parent: str | None = None
    """The adapter that training went on from."""
    dialect: str | None = None
    learned: list[str] = []
    """The ids of the experience items that are in the weights, and so need no note."""
    traces: list[str] = []
    instances: list[str] = []
    """The environments' tasks that it or its parents were trained on, each as TASK@SEED."""
    samples: dict[str, int] = {}
    settings: dict[str, float | str] = {}

    def save(self, folder: Path) -> None:
        write_private(folder / CARD, self.model_dump_json(indent=1).encode())


def is_adapter(folder: Path) -> bool:
    return (folder / _PEFT_CONFIG).is_file()


def card_of(folder: Path) -> Card:
    """An adapter from elsewhere has no card, but names its base."""
    if (folder / CARD).is_file():
        return parse(Card, str(folder / CARD), decode((folder / CARD).read_bytes()))
    try:
        return Card(base=json.loads((folder / _PEFT_CONFIG).read_bytes())["base_model_name_or_path"])
    except (OSError, ValueError, KeyError) as error:
        raise UsageError(f"{folder} is not a PEFT adapter that names its base model.") from error


def folder_for(name: str) -> Path:
    """A bare name is kept under SKILLKIT_HOME."""
    return home("adapters") / name if is_id(name) else Path(name).expanduser().resolve()


def locate(model: str) -> tuple[str, Path | None]:
    """The base model that a `local:` name stands for, and the adapter on top: the named one, or the default."""
    source = model.removeprefix(LOCAL).removesuffix(BARE)
    folder = Path(source).expanduser()
    if source.startswith((".", "/", "~")) and not folder.is_dir():
        raise UsageError(f"There is no model folder {source}.")
    for candidate in (folder, folder_for(source)):
        if is_adapter(candidate):
            return card_of(candidate).base, candidate.resolve()
    base = str(folder.resolve()) if folder.is_dir() else source
    default = None if model.endswith(BARE) else load_state(_DEFAULTS).get(base)
    if default and not is_adapter(Path(default)):
        raise UsageError(f"The default adapter of {base}, {default}, is gone: skillkit demote {model}")
    return base, default and Path(default)


def pinned(model: str) -> str:
    """A name for what `model` means now, that keeps its meaning in another folder and after a promotion."""
    if not model.startswith(LOCAL):
        return model
    base, adapter = locate(model)
    return f"{LOCAL}{adapter or base + BARE}"


def without_default(model: str) -> str:
    """With an adapter only if it names one."""
    bare = model.removesuffix(BARE) + BARE
    return bare if model.startswith(LOCAL) and locate(bare) != locate(model) else model


def base_of(model: str) -> str:
    """What several adapters of one backbone have in common. The name itself, where that is not known."""
    try:
        card = card_for(model)
        return card.base if card else locate(model)[0] if model.startswith(LOCAL) else model
    except UsageError:
        return model


def card_for(model: str) -> Card | None:
    """Of the adapter that a model's name brings. A server's adapter is known by the name that it was trained under."""
    if model.startswith(LOCAL):
        folder = locate(model)[1]
        return card_of(folder) if folder else None
    served = home("adapters") / model.rpartition("/")[2]
    return card_of(served) if is_adapter(served) else None


def set_default(base: str, adapter: Path) -> None:
    with edit_state(_DEFAULTS) as defaults:
        defaults[base] = str(adapter)


def drop_default(model: str) -> str:
    source = model.removeprefix(LOCAL)
    with edit_state(_DEFAULTS) as defaults:
        dropped = defaults.pop(source, None) or defaults.pop(str(Path(source).expanduser().resolve()), None)
    if not dropped:
        raise UsageError(f"{model} has no default adapter.")
    return str(dropped)
