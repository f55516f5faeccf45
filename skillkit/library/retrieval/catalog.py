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
ALWAYS_SCAN_UP_TO = 2000
SECONDS_BETWEEN_LARGE_SCANS = 1.0
_CLOCK_TICK_NS = 20_000_000


class Entry(NamedTuple):
    folder: str
    stamp: str
    """Empty when the file was so new that a further edit might have left its times unchanged."""
    error: str = ""
    source: str = ""
    platform: str = ""
    needed_words: Sequence[str] = ()

    @property
    def metadata(self) -> Metadata:
        return Metadata.model_validate_json(self.source)


def _stamp(path: str) -> str:
    try:
        status = os.lstat(path)
    except OSError:
        return "absent"
    if 0 <= time.time_ns() - status.st_ctime_ns < _CLOCK_TICK_NS:
        return ""
    return f"{status.st_ctime_ns} {status.st_mtime_ns} {status.st_size} {status.st_ino}"


def _usable(name: str, metadata: Metadata) -> Metadata:
    if metadata.id != name:
        raise SkillFileError(METADATA, f"the id {metadata.id} is not the folder's name")
    properties = metadata.arguments.get("properties", {})
    if not isinstance(properties, dict) or not all(isinstance(rule, dict) for rule in properties.values()):
        raise SkillFileError(METADATA, "arguments.properties must give each argument a schema")
    return metadata


def _current(name: str, folder: str, known: Entry | None) -> Entry:
    stamp = _stamp(f"{folder}/{METADATA}")
    if known and stamp and (known.folder, known.stamp) == (folder, stamp):
        return known
    try:
        metadata = _usable(name, parse(Metadata, METADATA, read_file(Path(folder), METADATA)))
        source = metadata.model_dump_json(exclude_unset=True)
    except (SkillFileError, OSError, ValueError) as error:
        return Entry(folder, stamp, error=str(error))
    words = [needed_words(phrasing) for phrasing in metadata.phrasings]
    return Entry(folder, stamp, source=source, platform=metadata.platform.casefold(), needed_words=words)


class Catalog:
    def __init__(self, roots: Sequence[Path]) -> None:
        self._roots = [root.absolute() for root in roots]
        self._key = hashlib.sha256(os.fsencode("\0".join(map(str, self._roots)))).hexdigest()[:24]
        self._entries: dict[str, Entry] | None = None
        self._scanned_at, self._listing = 0.0, list[str]()

    def cache_file(self, kind: str) -> Path:
        return home("index") / f"{self._key}.{kind}"

    def entries(self, *, thorough: bool = True) -> dict[str, Entry]:
        """The same object for as long as nothing has changed.

        Looking at every file of a large library takes longer than a search. Unless `thorough`, that is
        done once a second, and at once when a skill's folder has come or gone."""
        known = self._load() if self._entries is None else self._entries
        listing = [_stamp(f"{root}/{part}") for root in self._roots for part in (".", SKILLS)]
        recent = (
            self._entries is not None and time.monotonic() - self._scanned_at < SECONDS_BETWEEN_LARGE_SCANS
        )
        if (
            not thorough
            and len(known) > ALWAYS_SCAN_UP_TO
            and recent
            and all(listing)
            and listing == self._listing
        ):
            return known
        folders = {name: folder for root in self._roots for name, folder in skill_folders(root).items()}
        found = {name: _current(name, folders[name], known.get(name)) for name in sorted(folders)}
        if found != known:
            known = found
            with suppress(OSError):
                data = json.dumps({"format": FORMAT, "skills": found}).encode()
                write_private(self.cache_file("json.gz"), gzip.compress(data, compresslevel=1))
        self._entries, self._listing, self._scanned_at = known, listing, time.monotonic()
        return known

    def _load(self) -> dict[str, Entry]:
        # gzip is here for its checksum: a damaged cache must not pass for a skill.
        with suppress(OSError, EOFError, zlib.error, ValueError, LookupError, TypeError):
            cache = json.loads(gzip.decompress(self.cache_file("json.gz").read_bytes()))
            if cache["format"] == FORMAT:
                return {name: Entry(*fields) for name, fields in cache["skills"].items()}
        return {}


def is_current(entry: Entry) -> bool:
    return bool(entry.stamp) and _stamp(f"{entry.folder}/{METADATA}") == entry.stamp
