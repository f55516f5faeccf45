"""Copying files. Paths travel as data, and no file on this computer is overwritten."""

import stat
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from skillkit_runtime.devices.android.service import FAILURES, Service
from skillkit_runtime.devices.base import ActionRefused, DeviceLost


def _mode(service: Service, path: str) -> int:
    if not path.startswith("/") or "\0" in path:
        raise ActionRefused(f"{path!r} is no full path on the phone, such as /sdcard/Download/cv.pdf.")
    return int(service.retrying(lambda: service.link.sync.stat(path)).mode)


def push(service: Service, file: str, path: str) -> None:
    source = Path(file).expanduser()
    if stat.S_ISDIR(_mode(service, path)) or path.endswith("/"):
        path = str(PurePosixPath(path, source.name))
    try:
        stream = source.open("rb")
    except (OSError, ValueError) as error:
        raise ActionRefused(f"{file} cannot be read: {error}.") from error
    try:
        with stream:
            service.link.sync.push(stream, path, mode=0o644)
    except FAILURES as error:
        if str(error) == "FAIL":
            raise ActionRefused(f"The phone does not allow writing {path}.") from error
        raise DeviceLost(f"The phone stopped answering while {path} was written.") from error
    # File pickers and galleries list only what the media scanner has seen.
    scan = "android.intent.action.MEDIA_SCANNER_SCAN_FILE"
    service.ask(f"am broadcast -a {scan} -d file://{quote(path)}")


def pull(service: Service, path: str, file: str) -> None:
    if not stat.S_ISREG(_mode(service, path)):
        raise ActionRefused(f"The phone has no file at {path}.")
    target = Path(file).expanduser()
    if target.is_dir():
        target /= PurePosixPath(path).name
    try:
        stream = target.open("xb")
    except FileExistsError as error:
        raise ActionRefused(f"{target} exists already, and is not overwritten.") from error
    except (OSError, ValueError) as error:
        raise ActionRefused(f"{target} cannot be written: {error}.") from error
    try:
        with stream:
            stream.writelines(service.link.sync.iter_content(path))
    except BaseException as error:
        target.unlink()
        if isinstance(error, FAILURES):
            raise ActionRefused(f"{path} could not be copied: {error}.") from error
        raise
