"""One revision of a workflow context, from the contrast between rewarded and unrewarded rollouts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict

from skillkit_runtime.agent.prompting import render
from skillkit_runtime.learning.workflows.asking import RETRIES, ask_until_usable, linted
from skillkit_runtime.learning.workflows.entries import Entry, Provenance, Refused, Wording, one_line, within
from skillkit_runtime.learning.workflows.evidence import REASON, account, clipped, outline, provenance_of
from skillkit_runtime.learning.workflows.lint import Lint
from skillkit_runtime.models.base import Choices, Message, Model, Usage
from skillkit_runtime.traces.trace import Episode, Trace

_PER_STEP = 80

Rollout = tuple[Trace, float]


class _Operation(BaseModel):
    reason: str = ""
    op: Literal["add", "modify", "remove", "none"]
    number: int = 0


class Diff(Wording, _Operation):
    """One operation, so that a child's rating is the verdict on one change."""

    model_config = ConfigDict(
        json_schema_extra={"required": ["reason", "op", "number", *Wording.model_fields]}
    )


@dataclass(frozen=True)
class Proposal:
    entries: list[Entry] | None
    """The whole revised context. None if the revision was refused or nothing changed."""
    reason: str
    """For a local log only: it may quote the screen."""
    usage: Usage


def _contrast(rollouts: Sequence[Rollout]) -> list[Rollout]:
    """The best and the worst, of the same instance if there is such a pair. With equal rewards, the longest."""
    pairs = [(good, bad) for good in rollouts for bad in rollouts if good[1] > bad[1]]
    if not pairs:
        return [max(rollouts, key=lambda rollout: len(rollout[0].steps))]
    return list(max(pairs, key=lambda p: (p[0][1] - p[1][1], p[0][0].instruction == p[1][0].instruction)))


def _last(trace: Trace) -> Episode:
    return trace.episodes[-1] if trace.episodes else Episode()


def _applied(
    diff: Diff, entries: Sequence[Entry], shown: Sequence[Entry], lint: Lint, provenance: Provenance
) -> list[Entry]:
    revised, old = list(entries), None
    if diff.op != "add":
        if not 1 <= diff.number <= len(shown):
            raise Refused(f"there is no workflow number {diff.number}")
        old = shown[diff.number - 1]
    place = revised.index(old) if old else len(revised)
    if diff.op == "remove":
        return revised[:place] + revised[place + 1 :]
    new = linted(diff.entry(provenance, old), lint, known={line for entry in entries for line in entry.lines})
    if any(new.content == entry.content for entry in entries):
        raise Refused("the workflows say this already")
    return [*revised[:place], new, *revised[place + 1 :]]


def propose(
    model: Model, entries: Sequence[Entry], rollouts: Sequence[Rollout], retries: int = RETRIES
) -> Proposal:
    """`rollouts` are traces with the environment's rewards. Raises if the model cannot be reached or used."""
    if not rollouts:
        return Proposal(None, "There are no rollouts to learn from.", Usage())
    contrast, traces = _contrast(rollouts), [trace for trace, _ in rollouts]
    shown, lint = within(entries, contrast[-1][0].instruction), Lint(traces)
    provenance = provenance_of(model, [trace for trace, _ in contrast])
    choices: Choices = (
        {"number": range(1, len(shown) + 1)} if shown else {"number": [0], "op": ["add", "none"]}
    )

    def use(diff: Diff) -> tuple[list[Entry] | None, str]:
        revised = None if diff.op == "none" else _applied(diff, entries, shown, lint, provenance)
        return revised, f"{'no change' if revised is None else diff.op}: {clipped(diff.reason, REASON)}"

    def asking(accounts: list[str]) -> list[Message]:
        workflows, rewards = [one_line(entry) for entry in shown], [f"{reward:g}" for _, reward in rollouts]
        request = render("reflection", workflows=workflows, rewards=rewards, accounts=accounts)
        return [Message("system", render("reflecting")), Message("user", request)]

    told = [(trace.instruction, _last(trace), f"Reward {reward:g}") for trace, reward in contrast]
    full = asking([account(*rollout, per_step=_PER_STEP) for rollout in told])
    plainer = asking([outline(lint.general(task), episode, reward) for task, episode, reward in told])
    outcome = ask_until_usable(model, full, Diff, use, choices, retries, plainer)
    return Proposal(*(outcome.made or (None, f"refused: {outcome.refusal}")), outcome.usage)
