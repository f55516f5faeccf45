"""Plain recordings, the form in which other tools hand over a demonstration."""

from pathlib import Path

from pydantic import BaseModel, Field

from skillkit import limits
from skillkit.errors import UsageError
from skillkit.skill.formats import parse
from skillkit.storage import decode
from skillkit.ui.action import Action
from skillkit.ui.screen import Screen
from skillkit_runtime.traces.trace import Episode, Step, Trace

RECORDING = "recording.json"


class RecordedStep(BaseModel):
    screen: str
    screenshot: str | None = None
    action: Action | None = None


class Recording(BaseModel):
    instruction: str | None = None
    app: str | None = None
    steps: list[RecordedStep] = Field(min_length=1)


def file_in(folder: Path, name: str) -> Path | None:
    """A recording may be a stranger's, so what it names must lie inside it."""
    path = (folder / name.replace("\\", "/")).resolve()
    return path if path.is_relative_to(folder.resolve()) and path.is_file() else None


def screen_in(folder: Path, name: str) -> Screen:
    if not (path := file_in(folder, name)):
        raise UsageError(f"{folder} holds no screen named {name}.")
    try:
        with path.open("rb") as file:
            return Screen.from_xml(file.read(limits.DUMP_BYTES + 1))
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from error


def load_recording(folder: Path) -> Trace:
    file = folder / RECORDING
    try:
        recording = parse(Recording, str(file), decode(file.read_bytes()))
    except UnicodeDecodeError as error:
        raise UsageError(f"{file} is not Unicode text; save it as UTF-8.") from error
    screens = [screen_in(folder, step.screen) for step in recording.steps]
    if recording.steps[-1].action:
        raise UsageError(f"{file}: the last step must be the final screen, with no action.")
    steps = [
        Step(screen=before, action=step.action, after=after, picture=step.screenshot)
        for step, before, after in zip(recording.steps, screens, screens[1:], strict=False)
        if step.action
    ]
    return Trace(
        id=folder.resolve().name,
        instruction=recording.instruction or "",
        platform="web" if "://" in screens[0].package else "android",
        episodes=[Episode(steps=steps, end=screens[-1])],
    )
