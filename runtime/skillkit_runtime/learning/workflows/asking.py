"""Asking a model until its reply passes, within a number of retries."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from skillkit_runtime.agent.prompting import render
from skillkit_runtime.learning.workflows.entries import Entry, Refused
from skillkit_runtime.learning.workflows.lint import Lint
from skillkit_runtime.models.base import Choices, Message, Model, ModelError, Reply, Unreachable, Usage

RETRIES = 3
_FAULTS_TOLD = 5

Made = TypeVar("Made")


@dataclass(frozen=True)
class Outcome(Generic[Made]):
    made: Made | None
    refusal: str
    usage: Usage


def linted(entry: Entry, lint: Lint, known: Collection[str] = ()) -> Entry:
    asked = render("workflow_keys").casefold()
    echoes = (line for line in entry.lines if " " in line and line.casefold().rstrip(".") in asked)
    if faults := [*lint.faults(entry, known), *(f"{line} only repeats the request" for line in echoes)]:
        raise Refused("; ".join(faults[:_FAULTS_TOLD]))
    return entry


def ask_until_usable(
    model: Model,
    messages: Sequence[Message],
    reply: type[Reply],
    use: Callable[[Reply], Made],
    choices: Choices | None = None,
    retries: int = RETRIES,
    plainer: Sequence[Message] = (),
) -> Outcome[Made]:
    """`use` raises Refused for a reply that will not do. A model that cannot be reached is an error.

    A model that repeats a fault of which it was told starts afresh with the `plainer` messages, if any."""
    usage, refusals, correction = Usage(), list[str](), list[Message]()
    for _ in range(retries + 1):
        try:
            answer, spent = model.ask([*messages, *correction], reply, choices)
        except Unreachable:
            raise
        except ModelError as error:
            return Outcome(None, str(error), usage + error.usage)
        usage += spent
        try:
            return Outcome(use(answer), "", usage)
        except Refused as error:
            refusals.append(str(error))
        if not (correction and refusals[-1] == refusals[-2]):
            told = render("workflow_refused", refusal=refusals[-1])
            correction = [Message("assistant", answer.model_dump_json()), Message("user", told)]
        elif plainer:
            messages, correction, plainer = plainer, [], ()
        else:
            break
    return Outcome(None, refusals[-1], usage)
