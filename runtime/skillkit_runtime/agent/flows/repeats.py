"""Finding the steps that were taken once for each item of a list."""

from collections.abc import Sequence
from itertools import pairwise

from skillkit.skill.flow import FlowStep
from skillkit_runtime.agent.flows.lines import ITEM, Line, Sighting, alike
from skillkit_runtime.agent.flows.merging import merge


def first_uses(lines: Sequence[Line]) -> list[int]:
    items = [line.item for line in lines]
    return [position for position, item in enumerate(items) if item and item not in items[:position]]


def _common_start(a: Sequence[Line], b: Sequence[Line]) -> int:
    pairs = list(zip(a, b, strict=False))
    return next((position for position, pair in enumerate(pairs) if not alike(*pair)), len(pairs))


def merge_rounds(
    demonstrations: Sequence[Sequence[Line]], ends: Sequence[Sighting], over: str, *, same_words: bool
) -> list[Line]:
    """Each round counts as a demonstration of the repeat's steps. It takes two items to see what a round is."""
    longest = max(demonstrations, key=lambda lines: len(first_uses(lines)))
    uses = first_uses(longest)
    if len(uses) < 2:
        return merge(demonstrations, ends, same_words=same_words)
    # A round reaches as far to each side of an item's first use as the first and the last round agree.
    gap = longest[uses[0] : uses[1]]
    after = max(1, _common_start(gap, longest[uses[-1] :]))
    before = _common_start(gap[after:][::-1], longest[: uses[0]][::-1])
    heads, rounds, joins, tails = (list[Sequence[Line]]() for _ in range(4))
    for lines in demonstrations:
        spans = [(max(0, use - before), use + after) for use in first_uses(lines)]
        heads.append(lines[: spans[0][0] if spans else uses[0] - before])
        rounds += [lines[start:end] for start, end in spans]
        joins += [lines[one[1] : other[0]] for one, other in pairwise(spans)]
        tails.append(lines[spans[-1][1] if spans else uses[0] - before :])
    head, body, between = (merge(part, (), same_words=same_words) for part in (heads, rounds, joins))
    repeat = Line(
        FlowStep.model_construct(do="repeat", over=over, into=ITEM), body[0].seen, body=body, between=between
    )
    return [*head, repeat, *merge(tails, ends, same_words=same_words)]
