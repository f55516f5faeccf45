"""What can be done to a device. A plain recording's actions have this form too."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, model_serializer, model_validator

Direction = Literal["up", "down", "left", "right"]
Key = Literal["back", "home", "enter", "recents", "tab", "delete", "escape", "up", "down", "left", "right"]
ActionType = Literal["tap", "long_press", "type", "scroll", "swipe", "key", "launch", "push", "pull"]

_NEEDS: dict[ActionType, tuple[str, ...]] = {
    "tap": ("x", "y"),
    "long_press": ("x", "y"),
    "type": ("x", "y", "text"),
    "scroll": ("x", "y", "direction"),
    "swipe": ("x", "y", "x2", "y2"),
    "key": ("key",),
    "launch": ("app",),
    "push": ("file", "path"),
    "pull": ("file", "path"),
}


class Action(BaseModel):
    """Coordinates are the screen's own pixels."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, defer_build=True)

    type: ActionType
    x: int = 0
    y: int = 0
    x2: int = 0
    y2: int = 0
    text: str = ""
    """Replaces what the field at (x, y) holds."""
    direction: Direction = "down"
    """Where the wanted content lies: `down` shows what is further down."""
    key: Key = "back"
    app: str = ""
    """An app's label or package, or a URL."""
    fresh: bool = False
    """Open the app beside its running task instead of resuming that task."""
    file: str = ""
    """A file on this computer."""
    path: str = ""
    """A file on the device."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if missing := [name for name in _NEEDS[self.type] if name not in self.model_fields_set]:
            raise ValueError(f"a {self.type} action needs {' and '.join(missing)}")
        return self

    @model_serializer
    def _given_fields(self) -> dict[str, object]:
        return {name: value for name, value in self if name in self.model_fields_set}

    @property
    def point(self) -> tuple[int, int] | None:
        return (self.x, self.y) if "x" in _NEEDS[self.type] else None
