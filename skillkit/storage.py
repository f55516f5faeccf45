"""Where private state lives, and how files are read and written."""

import json
import os
import tempfile
from pathlib import Path

from platformdirs import user_data_path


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


def write_private(path: Path, data: bytes, *, durable: bool = False) -> None:
    """Replace a file in one step, readable by its owner only. `durable` also survives a power cut."""
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as file:
        try:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        except OSError:
            Path(file.name).unlink()
            raise
    Path(file.name).replace(path)
