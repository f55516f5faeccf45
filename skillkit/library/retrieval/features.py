"""What the ranker knows of each skill, as arrays, cached so that an edit costs one skill's work."""

import io
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skillkit.library.retrieval import embedding, terms
from skillkit.library.retrieval.catalog import Entry
from skillkit.skill.metadata import Metadata
from skillkit.storage import write_private

FORMAT = 1
_ROW = np.dtype(
    [
        ("digest", "S24"),
        ("language", "S16"),
        ("verified", "?"),
        ("length", "i4"),
        ("distinct", "i4"),
        ("tags", "i4"),
        ("vector", "f4", embedding.DIMENSIONS),
    ]
)


class Features(NamedTuple):
    rows: NDArray[Any]
    tags: NDArray[np.uint32]
    """Each skill's `tagged` stems and names, one skill after another."""


def tagged(field: str, texts: Iterable[str]) -> list[int]:
    return [zlib.crc32(f"{field} {text}".encode(errors="replace")) for text in texts]


def description(metadata: Metadata) -> str:
    return " ".join([metadata.intent, *metadata.keywords, *metadata.apps, *metadata.phrasings])


def _describe(digest: str, metadata: Metadata) -> tuple[tuple[object, ...], list[int]]:
    text = description(metadata)
    words, language = terms.words(text), terms.language_of(text)
    stems = terms.stems(words, language)
    tags = tagged("word", stems)
    for field, texts in (("keyword", metadata.keywords), ("app", metadata.apps)):
        tags += tagged(field, terms.stems(terms.words(" ".join(texts)), language))
    tags += tagged("needs", map(str.casefold, metadata.packages or metadata.apps))
    values = " ".join(
        str(rule.get(key, "")) for rule in metadata.properties.values() for key in ("examples", "enum")
    )
    vector = embedding.of_all(words + [word for word in terms.words(values) if word.strip("x某")])
    return (
        digest,
        language,
        metadata.status == "verified",
        len(stems),
        len(set(stems)),
        len(tags),
        vector,
    ), tags


def _load(cache: Path) -> Features:
    # The zip's checksums catch damage, which numpy and zipfile report by many kinds of error.
    with suppress(Exception), cache.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        if stored["format"] == FORMAT and (rows := stored["rows"]).dtype == _ROW:
            return Features(rows, stored["tags"])
    return Features(np.empty(0, _ROW), np.empty(0, np.uint32))


def features_of(entries: Sequence[Entry], cache: Path) -> Features:
    digests = [entry.digest for entry in entries]
    old = _load(cache)
    stored = [digest.decode() for digest in old.rows["digest"].tolist()]
    if stored == digests:
        return old
    places, ends = {digest: at for at, digest in enumerate(stored)}, old.rows["tags"].cumsum()
    rows, tags = np.empty(len(entries), _ROW), [old.tags[:0]]
    for at, (digest, entry) in enumerate(zip(digests, entries, strict=True)):
        if (place := places.get(digest)) is None:
            rows[at], own = _describe(digest, entry.metadata)
            tags.append(np.array(own, np.uint32))
        else:
            rows[at] = old.rows[place]
            tags.append(old.tags[ends[place] - rows[at]["tags"] : ends[place]])
    features, data = Features(rows, np.concatenate(tags)), io.BytesIO()
    np.savez(data, format=FORMAT, rows=features.rows, tags=features.tags)
    with suppress(OSError):
        write_private(cache, data.getvalue())
    return features
