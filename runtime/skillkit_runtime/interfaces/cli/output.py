"""Printing. Text from screens, skills and models can never act as a terminal escape."""

import json
import re
import sys

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(text: str) -> None:
    """A result, on standard output."""
    print(harmless(text), flush=True)


def note(text: str) -> None:
    """Progress or a warning, on standard error."""
    print(harmless(text), file=sys.stderr, flush=True)


def report(data: object, text: str, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(data, default=str), flush=True)
    elif text:
        say(text)


def complain(error: Exception, *, as_json: bool) -> None:
    note(f"skillkit: {error}")
    report({"error": str(error)}, "", as_json=as_json)
