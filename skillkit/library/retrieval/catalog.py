"""The metadata of every skill under some roots, cached and kept in step with the files."""

import gzip
import hashlib
import json
import os
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from skillkit.library.layout import SKILLS, skill_folders
from skillkit.library.retrieval.phrasings import needed_words
from skillkit.skill.formats import SkillFileError, parse
from skillkit.skill.metadata import Metadata
from skillkit.skill.skill import METADATA, read_file
from skillkit.storage import home, write_private

FORMAT = 1
LARGE = 500
SECONDS_BETWEEN_LARGE_SCANS = 1.0
_CLOCK_TICK_NS = 20_000_000
_TOO_NEW, _ABSENT = 0, -1


class Entry(NamedTuple):
    folder: str
    stamp: int
    error: str = ""
    source: str = ""
    digest: str = ""
    platform: str = ""
    needed_words: str = ""
    """A line for each phrasing."""

    @property
    def metadata(self) -> Metadata:
        return Metadata.model_validate_json(self.source)

    def is_current(self) -> bool:
        return self.stamp != _TOO_NEW and _stamp(f"{self.folder}/{METADATA}") == self.stamp


def _stamp(path: str) -> int:
    try:
        status = os.lstat(path)
    except OSError:
        return _ABSENT
    # A second edit within one tick of the file system's clock would leave the times as they are.
    if 0 <= time.time_ns() - status.st_ctime_ns < _CLOCK_TICK_NS:
        return _TOO_NEW
    return hash((status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:24]


def _usable(name: str, metadata: Metadata) -> Metadata:
    if metadata.id != name:
        raise SkillFileError(METADATA, f"the id {metadata.id} is not the folder's name")
    return metadata


def _entry(name: str, folder: str, known: Entry | None) -> Entry:
    if known and known.folder == folder and known.is_current():
        return known
    stamp = _stamp(f"{folder}/{METADATA}")
    try:
        metadata = _usable(name, parse(Metadata, METADATA, read_file(Path(folder), METADATA)))
        source = metadata.model_dump_json(exclude_unset=True)
    except (SkillFileError, OSError, ValueError) as error:
        return Entry(folder, stamp, error=str(error))
    words = "\n".join(map(needed_words, metadata.phrasings))
    return Entry(folder, stamp, "", source, _digest(source), metadata.platform.casefold(), words)


class Catalog:
    def __init__(self, roots: Sequence[Path]) -> None:
        self._roots = [root.absolute() for root in roots]
        self._entries: dict[str, Entry] | None = None
        self._scanned_at, self._listing = 0.0, list[int]()

    def cache_file(self, kind: str) -> Path:
        return home("index") / f"{_digest(repr(list(map(str, self._roots))))}.{kind}"

    def entries(self, *, thorough: bool = False) -> dict[str, Entry]:
        """The same object for as long as nothing has changed.

        Looking at every file of a large library takes longer than a search. Unless `thorough`, that is
        done once a second, and at once when a skill's folder has come or gone."""
        known = self._load() if self._entries is None else self._entries
        listing = [_stamp(f"{root}/{part}") for root in self._roots for part in (".", SKILLS)]
        same_folders = listing == self._listing and _TOO_NEW not in listing
        recent = time.monotonic() - self._scanned_at < SECONDS_BETWEEN_LARGE_SCANS
        if len(known) > LARGE and same_folders and recent and not thorough:
            return known
        folders = {name: folder for root in self._roots for name, folder in skill_folders(root).items()}
        found = {name: _entry(name, folders[name], known.get(name)) for name in sorted(folders)}
        if found != known:
            self._save(known := found)
        self._entries, self._listing, self._scanned_at = known, listing, time.monotonic()
        return known

    def _save(self, entries: dict[str, Entry]) -> None:
        cache = {
            "format": FORMAT,
            "names": list(entries),
            "columns": list(zip(*entries.values(), strict=True)),
        }
        with suppress(OSError):
            # gzip is here for its checksum: a damaged cache must not pass for a skill.
            write_private(self.cache_file("json.gz"), gzip.compress(json.dumps(cache).encode(), 0))

    def _load(self) -> dict[str, Entry]:
        with suppress(OSError, EOFError, zlib.error, ValueError, LookupError, TypeError):
            cache = json.loads(gzip.decompress(self.cache_file("json.gz").read_bytes()))
            if cache["format"] == FORMAT:
                rows = zip(*cache["columns"], strict=True)
                return dict(zip(cache["names"], map(Entry._make, rows), strict=True))
        return {}
