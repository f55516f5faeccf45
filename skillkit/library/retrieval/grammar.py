"""Closed classes of words: those that are grammar, and so rarely part of a name."""

import re
from functools import cache, lru_cache

from stopwords import AVAILABLE_LANGUAGES, get_stopwords

from skillkit.library.retrieval.phrasings import UNSPACED


def _words(*lists: str) -> frozenset[str]:
    return frozenset(" ".join(lists).split())


# Stop lists say that a word is grammar, but not of which class, and each leaves out part of these.
REFERENCES = _words(
    "it them him her me us this that these those there all both each every everyone everybody everything",
    "everywhere anyone anybody anything anywhere someone somebody something somewhere nobody nothing none",
    "whoever whatever whichever wherever last latest newest oldest previous next first usual same",
    "another others current recent new",
    "alle alles jeden ihn letzte letzten nächste nächsten todos todas todo cada último última",
    "tous toutes tout chaque dernier dernière tutti ogni ultimo tudo iedereen все всем всех всё",
    "所有 全部 每 那个 这个 那些 这些 最新 最近 最后 上次 上一 下一 刚才 别的 其他 大家 他们 她们",
    "全て すべて みんな 全員 最後 모두 전부 모든",
)
TIMES = _words(
    "today tomorrow yesterday tonight now later soon always never twice daily weekly monthly ago",
    "heute morgen gestern später hoy mañana ayer aujourd'hui demain hier oggi domani ieri hoje amanhã ontem",
    "сегодня завтра вчера 今天 明天 昨天 后天 今晚 今日 明日 昨日 오늘 내일 어제",
)
WEEKDAYS = _words("monday tuesday wednesday thursday friday saturday sunday")
CLAUSE_STARTS = _words(
    "then also afterwards except excluding unless if whenever instead without",
    "dann danach außer falls ohne luego después excepto puis ensuite sauf sans poi tranne senza depois",
    "затем потом кроме если без",
    "然后 并且 之后 以后 顺便 除了 以外 如果 不要 それから してから 그리고 말고 빼고",
)
PREPOSITIONS = _words(
    "across along among around behind beside besides beyond despite inside like minus near outside per plus",
    "since till toward towards upon versus via within à de en y con sin sem",
)
ANDS = _words("and & und y et e и")
ARTICLES = _words("a an the my")
NAME_LINKS = _words("of the de del della di da do dos du la le van von der den al el bin")
QUOTATIVES = ("saying", "says", "say", "reads", "diciendo", "disant", "说", ":", "：")

# Most Chinese and Japanese stop words of one character also occur in names (中, 上, 大, に). These seldom do.
_UNSPACED_PARTICLES = "的了和与或并但再把给在从到除不没别只我你他她它这那哪谁们吗のをとへや"


@cache
def stop_list(language: str) -> frozenset[str]:
    return frozenset(word.casefold() for word in get_stopwords(language) if word)


@cache
def _languages_by_word() -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for language in sorted(set(AVAILABLE_LANGUAGES)):
        for word in stop_list(language):
            languages.setdefault(word, []).append(language)
    return languages


def likely_languages(sentence: str) -> list[str]:
    """English, and any language whose stop list accounts for more of the sentence, the likeliest last."""
    words = {word for word in re.findall(r"[^\W\d_]+", sentence) if word.islower() or not word.isascii()}
    votes = [language for word in sorted(words) for language in _languages_by_word().get(word.casefold(), [])]
    likelier = {language for language in set(votes) if votes.count(language) > votes.count("english")}
    return ["english", *sorted(sorted(likelier), key=votes.count)]


@lru_cache(maxsize=8)
def function_words(sentence: str) -> frozenset[str]:
    return REFERENCES.union(
        TIMES, CLAUSE_STARTS, PREPOSITIONS, ANDS, *map(stop_list, likely_languages(sentence))
    )


@cache
def _unspaced_pattern(words: frozenset[str]) -> re.Pattern[str]:
    unspaced = re.compile(f"[{UNSPACED}\uac00-\ud7a3]+")
    return re.compile("|".join(filter(unspaced.fullmatch, sorted(words))))


def clause_start(text: str) -> str | None:
    if not text.isascii() and (found := _unspaced_pattern(CLAUSE_STARTS).search(text)):
        return found[0]
    return next((word for word in re.findall(r"[\w'’@./-]+", text.casefold()) if word in CLAUSE_STARTS), None)


@cache
def _unspaced_words() -> frozenset[str]:
    listed = [word for language in ("chinese", "japanese", "thai") for word in stop_list(language)]
    return REFERENCES.union(TIMES, _UNSPACED_PARTICLES, (word for word in listed if len(word) > 1))


def unspaced_function_words(text: str) -> list[str]:
    return [] if text.isascii() else _unspaced_pattern(_unspaced_words()).findall(text)
