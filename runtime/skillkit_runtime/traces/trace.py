"""The one record of what was done on a device, by whoever did it."""

from __future__ import annotations

import json
import secrets
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field, PlainSerializer, PlainValidator, SerializationInfo, ValidationInfo

from skillkit.slots import Value
from skillkit.ui.action import Action
from skillkit.ui.element import Element
from skillkit.ui.screen import Screen
from skillkit_runtime.models.base import Usage

Actor = Literal["model", "flow", "person", "script", "host"]
Status = Literal["succeeded", "failed", "stopped"]


def _load(value: Screen | str, info: ValidationInfo) -> Screen:
    return value if isinstance(value, Screen) else (info.context or {})["load"](value)


def _store(screen: Screen, info: SerializationInfo) -> str:
    return str((info.context or {})["store"](screen))


# In JSON a screen is the name of its XML file. The store passes the two functions as context.
StoredScreen = Annotated[Screen, PlainValidator(_load), PlainSerializer(_store, when_used="json")]


class Step(BaseModel):
    screen: StoredScreen
    """What the device showed just before the action."""
    action: Action
    after: StoredScreen | None = None
    """What it settled on afterwards. None if the device was lost, so the outcome is unknown."""
    by: Actor = "person"
    secret: str | None = None
    """The name of the secret that was typed. The action then holds a mask."""
    irreversible: bool | None = None
    judged: bool = False
    """The actor says that the choice or text came from judgement, so it must not be replayed as it is."""
    note: str = ""
    """The model's reasoning, or the flow's step in words."""
    handover: str = ""
    """What a person was asked to do by hand just before this step."""
    picture: str | None = None
    """The file name of a screenshot of `screen`."""

    @property
    def target(self) -> Element | None:
        return self.screen.target_of(self.action)

    def __str__(self) -> str:
        """The action in words, without the actor's reasoning."""
        action, target = self.action, self.target
        given = (
            getattr(action, name)
            for name in ("app", "key", "direction", "file", "path")
            if name in action.model_fields_set
        )
        words = [action.type.replace("_", " "), *given]
        if action.type == "type":
            words.append(
                f"secret {self.secret} into"
                if self.secret
                else f"{json.dumps(action.text, ensure_ascii=False)} into"
            )
        if action.point and action.type != "scroll":
            name = target and (" | ".join(target.texts[:2]) or (target.id and f"#{target.id}"))
            words.append(f'"{name[:80]}"' if name else f"at {action.x},{action.y}")
        return " ".join(words)

    @property
    def changed_nothing(self) -> bool:
        return self.after is not None and self.after.state == self.screen.state


class Episode(BaseModel):
    """One attempt or demonstration."""

    steps: list[Step] = []
    end: StoredScreen | None = None
    answer: str | None = None
    succeeded: bool | None = None
    """None where nothing has judged it, as in a plain recording."""
    diagnosis: str = ""

    @property
    def screens(self) -> list[Screen]:
        seen = [screen for step in self.steps for screen in (step.screen, step.after)]
        return [screen for screen in dict.fromkeys([*seen, self.end]) if screen]


def _new_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


class Trace(BaseModel):
    format: Literal[1] = 1
    id: str = Field(default_factory=_new_id)
    started: datetime = Field(default_factory=lambda: datetime.now(UTC))
    instruction: str = ""
    device: str = ""
    platform: str = "android"
    model: str | None = None
    library: str | None = None
    skill: str | None = None
    task: str | None = None
    """An environment's name for this kind of task."""
    seed: int | None = None
    apps: list[str] = []
    """Those that the model was told it may launch."""
    args: dict[str, Value] = {}
    status: Status | None = None
    """None while the run goes on, and so after a kill."""
    reason: str = ""
    episodes: list[Episode] = []
    usage: Usage = Usage()
    seconds: float = 0.0
    commits: list[str] = []
    branch: str | None = None
    """Where an edit waits for review."""

    @property
    def steps(self) -> list[Step]:
        return [step for episode in self.episodes for step in episode.steps]

    @property
    def last_effect(self) -> int | None:
        """The position in `steps` of the latest irreversible one."""
        return max((position for position, step in enumerate(self.steps) if step.irreversible), default=None)
