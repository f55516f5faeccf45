"""Irreversible actions whose outcome nobody has seen yet. Written before the action is sent."""

import secrets
from datetime import UTC, datetime

from pydantic import BaseModel, Field

from skillkit import slots
from skillkit.errors import UsageError
from skillkit.storage import edit_state, load_state

_JOURNAL = "journal"


class Entry(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(3))
    time: datetime = Field(default_factory=lambda: datetime.now(UTC))
    run: str
    device: str
    app: str
    instruction: str
    values: list[str]
    action: str

    def same_effect(self, instruction: str, values: list[str]) -> bool:
        """Another run may word the task, or split it into arguments, differently. In doubt it is the same."""
        now, then = " ".join([instruction, *values]), " ".join([self.instruction, *self.values])
        return all(slots.occurs(value, now) for value in self.values) or all(
            slots.occurs(value, then) for value in values
        )

    def __str__(self) -> str:
        values = f" with {', '.join(self.values)}" if self.values else ""
        return (
            f'{self.action} in {self.app} on {self.device}, for "{self.instruction}"{values} (run {self.run})'
        )


def unresolved() -> list[Entry]:
    return [Entry.model_validate(entry) for entry in load_state(_JOURNAL).values()]


def add(entry: Entry) -> None:
    with edit_state(_JOURNAL) as journal:
        journal[entry.id] = entry.model_dump(mode="json")


def resolve(*ids: str) -> None:
    with edit_state(_JOURNAL) as journal:
        for name in ids:
            if journal.pop(name, None) is None:
                raise UsageError(f"No unresolved action is named {name}. `skillkit resolve` lists them.")
