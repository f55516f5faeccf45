"""An edit by the agent, and the commit message that tells of it."""

import re
import textwrap
from dataclasses import dataclass

from skillkit.skill.skill import Skill
from skillkit.slots import tidy

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Change:
    before: Skill | None
    after: Skill
    subject: str
    cause: str
    run: str
    proven: bool
    hold: str = ""
    """Why the edit must wait for review, unused."""
    screens: str = ""
    """The screen before and after, for the reviewer."""


@dataclass(frozen=True)
class Recorded:
    commit: str | None
    branch: str | None
    """The review branch, if the edit waits."""


def one_line(text: str) -> str:
    return tidy(_CONTROL.sub(" ", text))


def commit_message(change: Change, waits: str = "") -> str:
    """Each text keeps to its own line or indented block, so that none can pose as a trailer."""
    screens = textwrap.indent(_CONTROL.sub(" ", change.screens).strip("\n"), "    ")
    trailers = {
        "Skill": change.after.id,
        "Run": change.run,
        "Proven": "yes" if change.proven else "no",
        "Waits": waits,
    }
    paragraphs = [
        one_line(change.subject) or f"Edit {change.after.id}",
        f"Cause: {one_line(change.cause)}",
        screens and f"Screens:\n{screens}",
        "\n".join(f"{key}: {one_line(value)}" for key, value in trailers.items() if value),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def message_field(message: str, key: str) -> str:
    """The Cause, Screens or a trailer of a commit message."""
    found = re.findall(rf"\n{key}:(?: (.*)|((?:\n(?:    .*| *$))+))", message, re.MULTILINE)
    return textwrap.dedent("".join(found[-1])).strip("\n") if found else ""
