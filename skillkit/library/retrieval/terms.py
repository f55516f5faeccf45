"""The words and stems that texts are compared by."""

import re
import threading
from functools import lru_cache

import Stemmer

from skillkit.library.retrieval import grammar
from skillkit.library.retrieval.phrasings import UNSPACED, fold

_SYLLABLES = f"{UNSPACED}\uac00-\ud7a3"
_RUN = re.compile(rf"([{_SYLLABLES}]+)|((?:[^\W_{_SYLLABLES}]|[\u0900-\u0dff])+)")
_IGNORED = (grammar.stop_list("english") | {"please"}) - {"on", "off", "up", "down", "out", "not", "no"}
_STEMMABLE = frozenset(Stemmer.algorithms())
_stemming = threading.Lock()


def words(text: str) -> list[str]:
    """Without English filler. Scripts that do not mark words give each character and each pair."""
    found: list[str] = []
    for unspaced, word in _RUN.findall(fold(text)):
        found += [*unspaced, *(unspaced[at : at + 2] for at in range(len(unspaced) - 1))]
        if len(word) > 1 and word not in _IGNORED:
            found.append(word)
    return found


def language_of(text: str) -> str:
    """The stemmer that suits `text`."""
    default = "russian" if re.search("[а-я]", text) else "english"
    likelier = [language for language in grammar.likely_languages(text)[1:] if language in _STEMMABLE]
    return likelier[-1] if likelier else default


_stemmer = lru_cache(Stemmer.Stemmer)


def stems(some_words: list[str], language: str) -> list[str]:
    with _stemming:  # A stemmer keeps state between words.
        return list(_stemmer(language).stemWords(some_words))
