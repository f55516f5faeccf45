"""The app model: all that a world knows, frozen before anything executes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from skillkit.errors import UsageError
from skillkit.slots import Value
from skillkit.storage import write_private
from skillkit.ui.action import Action
from skillkit.ui.screen import Screen
from skillkit_runtime.worlds.rebuilt.layout import Control, Layout

WORLD = "world.json"


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class Page(_Part):
    name: str
    app: str
    variants: list[str]
    """Its values of `Screen.page`. A snackbar or a counter makes a variant, not another page."""


class Effect(_Part):
    """What one action was seen to do, with the values taken out."""

    source: str
    view: str
    """The view that it led to."""
    about: list[str] = []
    """The entities that it concerned."""
    given: dict[str, str] = {}
    """The values that it was seen with, by the name of their source."""
    copies: dict[str, str] = {}
    """Cells that show a given value. In these templates, {0} is the first of `given`."""
    writes: list[str] = []
    """Cells that the page had shown with another value."""
    listed: list[str] | None = None
    """The entities that the page had listed, if it was shown before."""
    rows: Literal["kept", "edited", "filtered", "replaced"] = "kept"
    steps: list[str] = []
    """The evidence, as TRACE:STEP."""


class Outcome(_Part):
    page: str
    when: dict[str, list[str]] = {}
    """The guard: each named part of the state must have one of these values."""
    effects: list[Effect]


class Transition(_Part):
    page: str
    verb: str
    control: Control
    outcomes: list[Outcome]
    resolved: bool = True
    """False where no state explains why the outcomes differ. It then cannot execute."""
    rebinds: bool = False
    """Whether other rows or options of its kind do the same."""
    commits: bool = False
    """Whether it changes something, where others only lead somewhere."""

    def __str__(self) -> str:
        kind, label = self.control
        return f'{self.verb} "{label}"' if label else f"{self.verb} {kind}".strip()


class Launch(_Part):
    """A launch state: where it starts, and the data that the app holds."""

    start: str
    apps: dict[str, str]
    """The view on which each app opens."""
    views: list[str]
    """Of two views of a page, the earlier one holds its data at the launch."""


class Move(_Part):
    view: str
    action: Action


class Workflow(_Part):
    id: str
    instruction: str = ""
    skill: str | None = None
    args: dict[str, Value] = {}
    answer: str | None = None
    launch: Launch
    moves: list[Move]


class AppModel(_Part):
    format: Literal[1]
    platform: str
    apps: dict[str, str]
    """Label to package."""
    pages: dict[str, Page]
    transitions: list[Transition]
    launches: list[Launch]
    workflows: list[Workflow] = []
    """The successful ones that were reproduced."""
    dropped: dict[str, str] = {}
    """The workflows that were not, each with its first mismatch."""
    views: dict[str, str]
    """Screens as XML, under their `Screen.state`."""

    @model_validator(mode="after")
    def _whole(self) -> Self:
        outcomes = [outcome for transition in self.transitions for outcome in transition.outcomes]
        launches = [*self.launches, *(workflow.launch for workflow in self.workflows)]
        views = {view for o in outcomes for effect in o.effects for view in (effect.source, effect.view)}
        views |= {view for launch in launches for view in launch.views}
        views |= {view for launch in launches for view in (launch.start, *launch.apps.values())}
        views |= {move.view for workflow in self.workflows for move in workflow.moves}
        pages = {transition.page for transition in self.transitions} | {outcome.page for outcome in outcomes}
        if (
            not self.launches
            or set(self.apps.values()) - {a for s in self.launches for a in s.apps}
            or views - set(self.views)
            or pages - set(self.pages)
        ):
            raise ValueError("a launch state, view or page is missing")
        return self

    @cached_property
    def _layouts(self) -> dict[str, Layout]:
        return {}

    def layout(self, view: str) -> Layout:
        if view not in self._layouts:
            self._layouts[view] = Layout(Screen.from_xml(self.views[view]))
        return self._layouts[view]

    def save(self, folder: Path, *, shared: bool = False) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # A world holds what the screen showed, so `git add` must pass it by.
            if not shared and not any(folder.iterdir()):
                write_private(folder / ".gitignore", b"*\n")
            write_private(folder / WORLD, self.model_dump_json(exclude_defaults=True).encode())
        except OSError as error:
            raise UsageError(f"Cannot write a world to {folder}: {error.strerror}.") from error

    @classmethod
    def load(cls, folder: Path | str) -> AppModel:
        file = Path(folder).expanduser() / WORLD
        try:
            return cls.model_validate_json(file.read_bytes())
        except OSError as error:
            raise UsageError(f"{folder} holds no world. `skillkit world build` makes one.") from error
        except ValidationError as error:
            raise UsageError(
                f"{file} is not a world of format 1 ({error.errors()[0]['msg']}). Build it again."
            ) from error


def joined(models: Sequence[AppModel]) -> AppModel:
    """One phone that has the apps of several worlds."""
    keys = [(t.page, t.verb, t.control) for model in models for t in model.transitions]
    if len({model.platform for model in models}) > 1 or len(set(keys)) < len(keys):
        raise UsageError("These worlds overlap, or are of different platforms, so they cannot be joined.")
    return AppModel(
        format=1,
        platform=models[0].platform,
        apps={label: app for model in models for label, app in model.apps.items()},
        pages={name: page for model in models for name, page in model.pages.items()},
        transitions=[transition for model in models for transition in model.transitions],
        launches=[launch for model in models for launch in model.launches],
        workflows=[workflow for model in models for workflow in model.workflows],
        views={name: view for model in models for name, view in model.views.items()},
    )
