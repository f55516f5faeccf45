"""Closed classes of words: those that are grammar, and so rarely part of a name."""

import re
from functools import cache

from stopwords import AVAILABLE_LANGUAGES, get_stopwords

from skillkit.library.retrieval.phrasings import UNSPACED

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")


def _words(*lists: str) -> frozenset[str]:
    return frozenset(" ".join(lists).split())


# Stop lists say that a word is grammar, but not which kind, and they leave out parts of these classes.
REFERENCES = _words(
    "it them him her me us this that these those there all both each every everyone everybody everything",
    "everywhere anyone anybody anything anywhere someone somebody something somewhere nobody nothing none",
    "whoever whatever whichever wherever whenever last latest newest oldest previous next first usual same",
    "another others current recent",
    "alle alles allen jeden ihn letzte letzten nächste nächsten todos todas todo cada último última",
    "tous toutes tout chaque dernier dernière tutti ogni ultimo tudo iedereen все всем всех всё",
    "所有 全部 每 那个 这个 那些 这些 最新 最近 最后 上次 上一 下一 刚才 别的 其他 大家 他们 她们",
    "全て すべて みんな 全員 最後 모두 전부 모든",
)
TIMES = _words(
    "today tomorrow yesterday tonight now later soon always never twice daily weekly monthly ago",
    "heute morgen gestern später hoy mañana ayer aujourd'hui demain hier oggi domani ieri hoje amanhã ontem",
    "сегодня завтра вчера 今天 明天 昨天 后天 今晚 今日 明日 昨日 오늘 내일 어제",
)
CLAUSE_STARTS = _words(
    "then also afterwards except excluding unless if instead without",
    "dann danach außer falls ohne luego después excepto sin puis ensuite sauf sans poi tranne senza depois sem",
    "затем потом кроме если без 然后 并且 之后 以后 顺便 除了 以外 如果 不要 それから してから 그리고 말고 빼고",
)
NAME_LINKS = _words("of the & de del della di da do dos du la le van von der den al el bin")

# Most Chinese and Japanese stop words of one character also occur in names (中, 上, 大, に). These seldom do.
_UNSPACED_PARTICLES = "的了和与或并再把给在从我你他她它这那们吗のをとへや"


@cache
def _stop_list(language: str) -> frozenset[str]:
    return frozenset(word.casefold() for word in get_stopwords(language) if word)


def english() -> frozenset[str]:
    return _stop_list("english")


def function_words(sentence: str) -> frozenset[str]:
    """Those of English, and of any language that accounts for more of the sentence than English does."""
    words = {word for word in WORD.findall(sentence) if word.islower() or not word.isascii()}
    votes = {language: len(words & _stop_list(language)) for language in AVAILABLE_LANGUAGES}
    likelier = [_stop_list(language) for language, count in votes.items() if count > votes["english"]]
    return english().union(REFERENCES, TIMES, CLAUSE_STARTS, *likelier)


@cache
def _unspaced_pattern(words: frozenset[str]) -> re.Pattern[str]:
    return re.compile("|".join(word for word in sorted(words) if re.fullmatch(f"[{UNSPACED}\uac00-\ud7a3]+", word)))


def first_of(words: frozenset[str], text: str) -> str | None:
    """The first of `words` in `text`, in any letter case and in scripts without spaces too."""
    spaced = (word for word in text.casefold().split() if word.strip(",;:.!?()") in words)
    found = not text.isascii() and _unspaced_pattern(words).search(text)
    return found[0] if found else next(spaced, None)


def unspaced_grammar(text: str) -> str | None:
    return None if text.isascii() else first_of(_all_unspaced(), text)


@cache
def _all_unspaced() -> frozenset[str]:
    listed = [word for language in ("chinese", "japanese", "thai") for word in _stop_list(language)]
    return REFERENCES.union(TIMES, CLAUSE_STARTS, _UNSPACED_PARTICLES, (word for word in listed if len(word) > 1))
