"""Traces on disk: a folder each, readable by its owner only."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from pydantic import ValidationError

from skillkit.errors import UsageError
from skillkit.storage import home, write_private
from skillkit.ui.screen import Screen
from skillkit_runtime.traces.masking import without_passwords
from skillkit_runtime.traces.recording import RECORDING, load_recording, screen_in
from skillkit_runtime.traces.trace import Trace

TRACE = "trace.json"
KEPT_TRACES = 500
KEPT_CASES = 3


class TraceWriter:
    """Saves one trace again and again, writing each screen only once."""

    passwords: tuple[str, ...] = ()
    """Ordinary values that went into a password field. The saved trace has a mask for each."""

    def __init__(self, trace: Trace, folder: Path | None = None) -> None:
        self.trace = trace
        self.folder = folder or home("traces", trace.id)
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._names: dict[Screen, str] = {}

    def attach(self, data: bytes, suffix: str) -> str:
        name = hashlib.blake2b(data, digest_size=8).hexdigest() + suffix
        if not (self.folder / name).exists():
            write_private(self.folder / name, data)
        return name

    def save(self) -> None:
        for episode in self.trace.episodes:
            for screen in episode.screens:
                self._store(screen)  # First, since pydantic would hide a full disk in an error of its own.
        trace = without_passwords(self.trace, self.passwords)
        text = trace.model_dump_json(indent=1, context={"store": self._store})
        write_private(self.folder / TRACE, text.encode())

    def _store(self, screen: Screen) -> str:
        if screen not in self._names:
            self._names[screen] = self.attach(screen.to_xml(), ".xml")
        return self._names[screen]


def trace_folders() -> list[Path]:
    """Oldest first."""
    return sorted(
        (path.parent for path in home("traces").glob(f"*/{TRACE}")), key=lambda f: f.stat().st_mtime
    )


def prune(keep: int = KEPT_TRACES) -> None:
    """Delete the oldest traces, but for each skill's latest successes, on which its edits are tested."""
    for folder in trace_folders()[:-keep]:
        with suppress(OSError, ValueError):
            header = json.loads((folder / TRACE).read_bytes())
            if header.get("status") == "succeeded" and header.get("skill"):
                cases = folder.rename(home("cases", header["skill"]) / folder.name).parent
                folder = next(iter(sorted(cases.iterdir())[:-KEPT_CASES]), folder)
        shutil.rmtree(folder, ignore_errors=True)


def find_trace(name: str | Path) -> Path:
    """The folder of a trace or plain recording, given its folder, its JSON file or a run's name."""
    for path in (Path(name), home("traces") / name):
        folder = path.parent if path.is_file() else path
        if (folder / TRACE).is_file() or (folder / RECORDING).is_file():
            return folder
    raise UsageError(f"{name} is neither a run's name nor a folder that holds {TRACE} or {RECORDING}.")


def find_traces(names: Iterable[str | Path]) -> list[Path]:
    """Each once. A folder that is no trace itself stands for those within it."""
    found: list[Path] = []
    for name in names:
        inside = sorted(file.parent for marker in (TRACE, RECORDING) for file in Path(name).rglob(marker))
        found += inside or [find_trace(name)]
    return list(dict.fromkeys(folder.resolve() for folder in found))


def load_trace(name: str | Path) -> Trace:
    folder = find_trace(name)
    if not (folder / TRACE).is_file():
        return load_recording(folder)
    try:
        context = {"load": cache(lambda file: screen_in(folder, file))}
        return Trace.model_validate_json((folder / TRACE).read_bytes(), context=context)
    except ValidationError as error:
        raise UsageError(
            f"{folder / TRACE} is not a trace of format 1: {error.errors()[0]['msg']}"
        ) from error
