"""YAML as skills use it. Every scalar stays text until the schema types it, so `no` and `7:30` mean what they say."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import yaml

from skillkit import limits

Place = tuple[int | str, ...]

_TOO_DEEP = f"it is nested deeper than {limits.FILE_DEPTH} levels"


class YamlError(ValueError):
    def __init__(self, problem: str | None, mark: Any) -> None:
        super().__init__(f"not valid YAML: {problem}")
        self.line: int = mark.line + 1 if mark else 1


class _Reader:
    """Builds values from libyaml's events, since its own builder follows aliases and nests without end."""

    def __init__(self, text: str) -> None:
        self._events = yaml.parse(text, yaml.CBaseLoader)
        self.lines: dict[Place, int] = {}

    def document(self) -> object:
        try:
            starts = (event for event in self._events if isinstance(event, yaml.NodeEvent))
            value = self._value(first, ()) if (first := next(starts, None)) else None
            if second := next(starts, None):
                raise YamlError("it holds a second document", second.start_mark)
        except yaml.MarkedYAMLError as error:
            # Looking ahead, libyaml may reach its own limit first.
            problem = _TOO_DEEP if "nesting depth" in str(error.problem) else error.problem
            raise YamlError(problem, error.problem_mark) from error
        except yaml.YAMLError as error:
            raise YamlError(str(error).partition("\n")[0], None) from error
        return value

    def _members(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _value(self, event: Any, place: Place) -> object:
        self.lines[place] = event.start_mark.line + 1
        if isinstance(event, yaml.ScalarEvent):
            return event.value
        if isinstance(event, yaml.AliasEvent):
            raise YamlError("aliases are not supported", event.start_mark)
        if len(place) >= limits.FILE_DEPTH:
            raise YamlError(_TOO_DEEP, event.start_mark)
        if isinstance(event, yaml.SequenceStartEvent):
            return [self._value(item, (*place, at)) for at, item in enumerate(self._members())]
        return self._mapping(event, place)

    def _mapping(self, start: Any, place: Place) -> object:
        mapping: dict[str, object] = {}
        for event in self._members():
            key = event.value if isinstance(event, yaml.ScalarEvent) else self._value(event, (*place, ""))
            if not isinstance(key, str):
                raise YamlError("a key must be text", event.start_mark)
            if key in mapping:
                raise YamlError(f"{key} is given twice", event.start_mark)
            last: Any = next(self._events)
            mapping[key] = self._value(last, (*place, key))
        # An unquoted {slot} is, to YAML, a mapping with one empty key.
        is_slot = start.flow_style and [*mapping.values()] == [""] and not last.style
        return f"{{{key}}}" if is_slot else mapping


def load(text: str) -> object:
    return _Reader(text).document()


@lru_cache(maxsize=1)
def lines(text: str) -> dict[Place, int]:
    """The line of each value in YAML or JSON, as far as the text can be read."""
    # Unlike JSON, YAML has no tabs for indenting and no escaped surrogates.
    reader = _Reader(re.sub(r"(?i)\\u(?=d[89a-f])", "u", text.replace("\t", " ")))
    with suppress(ValueError):
        reader.document()
    return reader.lines


def dump(data: object) -> str:
    # Unescaped, these three would be read back as line breaks.
    readable = not re.search("[\x85\u2028\u2029]", json.dumps(data, ensure_ascii=False))
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=readable, width=1000)
