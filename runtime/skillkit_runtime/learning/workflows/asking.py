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
    if faults := lint.faults(entry, known):
        raise Refused("; ".join(faults[:_FAULTS_TOLD]))
    return entry


def ask_until_usable(
    model: Model,
    messages: Sequence[Message],
    reply: type[Reply],
    use: Callable[[Reply], Made],
    choices: Choices | None = None,
    retries: int = RETRIES,
) -> Outcome[Made]:
    """`use` raises Refused for a reply that will not do. A model that cannot be reached is an error."""
    usage, refusal, said = Usage(), "", list[Reply]()
    correction: list[Message] = []
    for _ in range(retries + 1):
        try:
            answer, spent = model.ask([*messages, *correction], reply, choices)
        except Unreachable:
            raise
        except ModelError as error:
            return Outcome(None, str(error), usage + error.usage)
        usage += spent
        if answer in said:  # It has been told what is wrong with this one.
            break
        said.append(answer)
        try:
            return Outcome(use(answer), "", usage)
        except Refused as error:
            refusal = str(error)
        correction = [
            Message("assistant", answer.model_dump_json()),
            Message("user", render("workflow_refused", refusal=refusal)),
        ]
    return Outcome(None, refusal, usage)
