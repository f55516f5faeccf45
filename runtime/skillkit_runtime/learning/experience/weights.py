"""The weights route: which experience a model trains on, and the adapter that comes of it."""

import json
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from skillkit.errors import UsageError
from skillkit.storage import write_private
from skillkit_runtime.agent.turns import JSON_DIALECTS
from skillkit_runtime.learning.experience.items import Item
from skillkit_runtime.learning.experience.records import Record
from skillkit_runtime.learning.experience.samples import Sample, Sampler
from skillkit_runtime.learning.folders import refuse_in_use
from skillkit_runtime.learning.recipe import Recipe
from skillkit_runtime.models.adapters import CARD, CHECKPOINTS, LOCAL, Card, base_of, card_for
from skillkit_runtime.models.local import need_train_extra


def own_records(records: Sequence[Record], model: str) -> list[Record]:
    """Those in which this backbone chose every step, with whatever adapter. Another's samples do harm."""
    bases = {name: base_of(name) for name in {model, *(record.model for record in records)} if name}
    own = [record for record in records if record.model and bases[record.model] == bases[model]]
    if not own:
        raise UsageError(
            f"None of the {len(records)} episodes is {model}'s own. Let it collect some with --collect world:DIR, "
            "or train on what others did with --all-traces."
        )
    return own


def shuffled(samples: Sequence[Sample]) -> list[Sample]:
    """A control: the answers are dealt out anew among the samples, and preferences are turned round."""
    answers = [sample.chosen for sample in samples if not sample.rejected]
    Random(0).shuffle(answers)
    return [
        replace(s, chosen=s.rejected, rejected=s.chosen) if s.rejected else replace(s, chosen=answers.pop())
        for s in samples
    ]


def check_trainable(model: str, out: Path) -> None:
    if not model.startswith(LOCAL):
        raise UsageError(f"Only a model that runs here can be trained: --model {LOCAL}NAME_OR_PATH.")
    need_train_extra("Training")
    if (out / CARD).exists():
        raise UsageError(f"{out} holds an adapter already. Choose another name.")
    refuse_in_use(out, CHECKPOINTS)


def export(items: Sequence[Item], file: Path, model: str | None, recipe: Recipe) -> int:
    """In TRL's conversational formats, with pictures as data URLs. Gives the number of samples."""
    card, lines = card_for(model) if model else None, []
    dialect = JSON_DIALECTS[recipe.dialect or (card and card.dialect) or "json"]
    for sample in Sampler().samples(items):
        picture = sample.situation.picture
        prompt = [{"role": m.role, "content": m.text} for m in sample.messages(dialect, vision=bool(picture))]
        row: dict[str, object] = {"format": 1, "component": sample.component, "prompt": prompt}
        for key, reply in zip(
            ("chosen", "rejected") if sample.rejected else ("completion",), sample.replies, strict=True
        ):
            row[key] = [{"role": "assistant", "content": reply}]
        row |= {"images": [f"data:image/jpeg;base64,{b64encode(picture).decode()}"]} if picture else {}
        lines.append(json.dumps(row) + "\n")
    file.parent.mkdir(parents=True, exist_ok=True)
    write_private(file, "".join(lines).encode())
    return len(lines)


def train_items(
    model: str,
    items: Sequence[Item],
    out: Path,
    recipe: Recipe,
    progress: Callable[[str], None],
    *,
    shuffle: bool = False,
) -> Card:
    check_trainable(model, out)
    from skillkit_runtime.learning.training import train

    samples = Sampler().samples(items)
    places = [
        place for item in items for source in item.sources for place in (source.at, source.right) if place
    ]
    return train(
        model,
        shuffled(samples) if shuffle else samples,
        out,
        recipe,
        progress,
        learned=[item.id for item in items],
        traces=sorted({place.record.trace.name for place in places}),
        instances=[place.record.instance for place in places if place.record.instance],
    )
