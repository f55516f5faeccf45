"""LoRA training with PEFT and TRL: supervised samples first, then preference pairs."""

import json
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
import trl
from datasets import Dataset, disable_progress_bars

from skillkit.digest import digest
from skillkit.errors import UsageError
from skillkit_runtime.agent.turns import JSON_DIALECTS
from skillkit_runtime.learning.experience.samples import Sample
from skillkit_runtime.learning.recipe import Recipe
from skillkit_runtime.models.adapters import BARE, CHECKPOINTS, LOCAL, Card, card_of, locate
from skillkit_runtime.models.network import Inputs, Network

_CHECKPOINT_STEPS = 20
_IGNORED = -100
_TRL: Any = trl


class _Supervised(_TRL.SFTTrainer):  # type: ignore[misc]
    """TRL's own loss converts the output layer to float32 in every pass, which is a quarter of a CPU's time."""

    def __init__(self, network: Network, *given: Any, **named: Any) -> None:
        super().__init__(*given, **named)
        self._network = network

    def compute_loss(self, _: object, inputs: Inputs, num_items_in_batch: int | None) -> torch.Tensor:
        labels = inputs.pop("labels")[0]
        reply = labels[labels != _IGNORED]
        logits = self._network.forward(inputs, len(reply) + 1, use_cache=False).logits[0, :-1]
        loss = torch.nn.functional.cross_entropy(logits.float(), reply, reduction="sum")
        return loss / (num_items_in_batch or len(reply))


def train(
    model: str,
    samples: Sequence[Sample],
    out: Path,
    recipe: Recipe,
    progress: Callable[[str], None] = lambda line: None,
    **provenance: list[str],
) -> Card:
    """Goes on from the adapter that `model` brings, if any. Called again after a kill, it resumes."""
    if not samples:
        raise UsageError("There are no samples to train on.")
    base, parent = locate(model)
    before = card_of(parent) if parent else Card(base=base)
    dialect = recipe.dialect or before.dialect or "json"
    if parent:
        progress(f"Going on from the adapter {parent}. {LOCAL}{base}{BARE} begins a new one.")
    torch.manual_seed(recipe.seed)
    network = Network(base, parent, trainable=True)
    if not parent:
        network.add_adapter(recipe.rank, recipe.alpha)
    prompts = [sample.messages(JSON_DIALECTS[dialect], vision=network.vision) for sample in samples]
    # Checkpoints of other data or settings must not be resumed.
    data = (base, parent, recipe, prompts, [sample.replies for sample in samples])
    work = out / CHECKPOINTS / digest(data)
    out.mkdir(mode=0o700, parents=True, exist_ok=True)

    def batch(rows: list[dict[str, Any]]) -> Inputs:
        number = rows[0]["number"]
        prompt = network.encode(prompts[number])
        inputs = network.continued(prompt, [network.reply_tokens(reply) for reply in samples[number].replies])
        replied = inputs["attention_mask"].clone()
        replied[:, : prompt["input_ids"].shape[1]] = 0
        if samples[number].rejected:
            return inputs | {"completion_mask": replied}
        return inputs | {"labels": inputs["input_ids"].masked_fill(replied == 0, _IGNORED)}

    for paired in (False, True):
        if numbers := [n for n, sample in enumerate(samples) if bool(sample.rejected) == paired]:
            _stage(network, numbers, batch, paired, recipe, work, progress)
    network.save_adapter(out)
    card = Card(
        base=base,
        parent=parent and str(parent),
        dialect=dialect,
        learned=sorted({*before.learned, *provenance.get("learned", ())}),
        traces=provenance.get("traces", []),
        instances=sorted({*before.instances, *provenance.get("instances", ())}),
        samples=Counter(sample.component for sample in samples),
        settings=recipe.model_dump(exclude={"dialect"}),
    )
    card.save(out)
    shutil.rmtree(work.parent)
    return card


def _stage(
    network: Network,
    numbers: list[int],
    batch: Callable[[list[dict[str, Any]]], Inputs],
    paired: bool,
    recipe: Recipe,
    work: Path,
    progress: Callable[[str], None],
) -> None:
    """One sample a pass, so that nothing is padded and any backbone's pictures fit."""
    name = "preferences" if paired else "supervised"
    on_gpu = network.module.device.type != "cpu"
    if not on_gpu:
        network.module.set_attn_implementation("eager")  # The fused kernel's backward pass is slow on a CPU.
    settings = {
        "output_dir": str(work / name),
        "per_device_train_batch_size": 1,
        "gradient_accumulation_steps": recipe.batch,
        "num_train_epochs": recipe.epochs,
        "learning_rate": recipe.preference_rate if paired else recipe.rate,
        "warmup_steps": 0.05,
        "seed": recipe.seed,
        "use_cpu": not on_gpu,
        "bf16": network.module.dtype == torch.bfloat16,
        "activation_checkpointing": on_gpu,
        "max_length": None,
        "remove_unused_columns": False,
        "dataloader_pin_memory": False,
        "save_steps": _CHECKPOINT_STEPS,
        "save_total_limit": 2,
        "logging_steps": 5,
        "disable_tqdm": True,
        "report_to": "none",
    }
    disable_progress_bars()
    # TRL wants texts, but the tokens come from `batch`, which shares the runtime's encoder.
    rows = Dataset.from_list(
        [{"number": n, "prompt": "a", "chosen": " b", "rejected": " c"} for n in numbers]
    )
    if paired:
        kind, config = _TRL.DPOTrainer, _TRL.DPOConfig(**settings)
    else:
        kind, config = (
            partial(_Supervised, network),
            _TRL.SFTConfig(**settings, dataset_kwargs={"skip_prepare_dataset": True}),
        )
    trainer = kind(
        network.module,
        args=config,
        train_dataset=rows,
        data_collator=batch,
        processing_class=network.reader,
        callbacks=[_Progress(name, progress)],
    )
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train(resume_from_checkpoint=_last_whole(work / name))


def _last_whole(checkpoints: Path) -> str | None:
    """The state file is written last, so a checkpoint that has all of it is whole."""
    steps = {}
    for file in checkpoints.glob("*/trainer_state.json"):
        with suppress(ValueError):
            steps[json.loads(file.read_bytes())["global_step"]] = str(file.parent)
    return steps[max(steps)] if steps else None


class _Progress(transformers.TrainerCallback):
    def __init__(self, stage: str, say: Callable[[str], None]) -> None:
        self._stage, self._say = stage, say

    def on_log(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        if "loss" in given["logs"]:
            self._say(
                f"{self._stage}: step {state.global_step} of {state.max_steps}, loss {given['logs']['loss']:.3f}"
            )
