"""Where private state lives, and how files are read and written."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from skillkit.errors import UsageError


def home(*folders: str) -> Path:
    """A folder under SKILLKIT_HOME, created readable by its owner only."""
    path = Path(os.environ.get("SKILLKIT_HOME") or user_data_path("skillkit")).expanduser().absolute()
    for folder in ("", *folders):
        path = path / folder
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def decode(data: bytes, errors: str = "strict") -> str:
    """Text from UTF-8, -16 or -32, with or without a byte-order mark."""
    return data.decode(json.detect_encoding(data), errors)


def load_state(name: str) -> dict[str, Any]:
    """A small record under SKILLKIT_HOME. Empty if it was never saved."""
    path = home() / f"{name}.json"
    try:
        stored: Any = json.loads(path.read_bytes()) if path.exists() else {"format": 1, name: {}}
        if stored["format"] != 1:
            raise UsageError(f"{path} needs a newer skillkit.")
        return dict(stored[name])
    except (ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{path} is damaged. Mend or delete it.") from error


@contextmanager
def edit_state(name: str) -> Iterator[dict[str, Any]]:
    """Change such a record, one process at a time. It is on the disk when the block ends."""
    from filelock import FileLock

    with FileLock(home() / f"{name}.lock"):
        state = load_state(name)
        yield state
        write_private(
            home() / f"{name}.json", json.dumps({"format": 1, name: state}, indent=1).encode(), durable=True
        )


def write_private(path: Path, data: bytes, *, durable: bool = False) -> None:
    """Replace a file in one step, readable by its owner only. `durable` also survives a power cut."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(handle)
        Path(draft).replace(path)
    except OSError as error:
        Path(draft).unlink()
        raise OSError(error.errno, error.strerror, str(path)) from error
    if durable and os.name == "posix":  # The new name is on the disk only once its folder is.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
