"""Skills so alike that they are probably one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from skillkit.library.retrieval import grammar, terms
from skillkit.library.retrieval.phrasings import fold, parse
from skillkit.skill.metadata import Metadata


def near_duplicates(metadatas: Iterable[Metadata]) -> list[tuple[str, str]]:
    """Pairs of ids, for one platform and app, that share a phrasing or have all but the same intent.

    Skills meet through shared keys, so the work grows with the library and not with its square."""
    groups: defaultdict[object, list[Metadata]] = defaultdict(list)
    shortened = []
    for metadata in metadatas:
        platform, gist = metadata.platform.casefold(), _gist(metadata.intent)
        for key in {parse(phrasing).literals for phrasing in metadata.phrasings} | {gist}:
            groups[platform, key].append(metadata)
        # One word more is the same job. One word in place of another (on, off; send, delete) is not.
        if len(gist) > 3:
            shortened += [((platform, gist[:at] + gist[at + 1 :]), metadata) for at in range(len(gist))]
    pairs = [pair for group in groups.values() for pair in combinations(group, 2)]
    pairs += [(metadata, other) for key, metadata in shortened for other in groups.get(key, [])]
    return sorted({(min(a.id, b.id), max(a.id, b.id)) for a, b in pairs if _same_app(a, b)})


def _gist(intent: str) -> tuple[str, ...]:
    words = [word for word in re.findall(r"\w+", fold(intent)) if word not in grammar.ARTICLES]
    return tuple(terms.stems(words, terms.language_of(intent)))


def _same_app(one: Metadata, other: Metadata) -> bool:
    ours, theirs = ({name.casefold() for name in (*skill.apps, *skill.packages)} for skill in (one, other))
    return not (ours and theirs and ours.isdisjoint(theirs))
