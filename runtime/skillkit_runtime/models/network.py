"""A transformers model with its adapter, and the tensors that stand for a conversation."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image

from skillkit.errors import UsageError
from skillkit_runtime.models.base import Message

Inputs = dict[str, torch.Tensor]


def _processor_of(config: Any) -> Any:
    """Without its part for video, which is never shown and would need torchvision."""
    whole: Any = transformers.PROCESSOR_MAPPING[type(config)]
    parts = [part for part in whole.get_attributes() if part != "video_processor"]
    return type(whole.__name__, (whole,), {"get_attributes": classmethod(lambda _: parts)})


class Network:
    def __init__(self, base: str, adapter: Path | None = None, *, trainable: bool = False) -> None:
        """No code that comes with a model is run."""
        library: Any = transformers
        library.logging.set_verbosity_error()
        library.logging.disable_progress_bar()
        try:
            config = library.AutoConfig.from_pretrained(base, trust_remote_code=False)
            self.vision = hasattr(config, "vision_config")
            networks = library.AutoModelForImageTextToText if self.vision else library.AutoModelForCausalLM
            readers = _processor_of(config) if self.vision else library.AutoTokenizer
            self.reader = readers.from_pretrained(base, trust_remote_code=False)
            module = networks.from_pretrained(base, dtype="auto", trust_remote_code=False)
            if adapter:
                from peft import PeftModel

                # Not merged: a small update would vanish in the rounding of bfloat16 weights.
                module = PeftModel.from_pretrained(module, adapter, is_trainable=trainable)
        except (OSError, ValueError, KeyError, ImportError, RuntimeError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise UsageError(f"The model {adapter or base} did not load: {reason}") from error
        if not self.reader.chat_template:
            raise UsageError(f"{base} has no chat template. Use an instruction-tuned model.")
        self.module: Any = module.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")
        self.module.eval()
        self.tokenizer = self.reader.tokenizer if self.vision else self.reader
        self.config = config.get_text_config()
        self._shifting = [part for part in module.modules() if "rope_deltas" in vars(part)]

    def add_adapter(self, rank: int, alpha: int, layers: Sequence[str] = ()) -> None:
        """A new LoRA on the language model's linear layers, or on the named ones. The vision tower gets none."""
        from peft import LoraConfig, get_peft_model

        language = set(self.module.get_decoder().modules()) - {self.module.get_output_embeddings()}
        targets = [
            name
            for name, part in self.module.named_modules()
            if part in language and isinstance(part, torch.nn.Linear) and name.endswith(tuple(layers or [""]))
        ]
        config = LoraConfig(r=rank, lora_alpha=alpha, target_modules=targets, task_type="CAUSAL_LM")
        self.module = get_peft_model(self.module, config).eval()

    def save_adapter(self, folder: Path) -> None:
        self.module.save_pretrained(folder, selected_adapters=["default"], save_embedding_layers=False)
        (folder / "README.md").unlink(missing_ok=True)  # An empty form.

    def encode(self, messages: Sequence[Message]) -> Inputs:
        """Of the pictures only the newest is shown, in one piece."""
        shown = next((message for message in reversed(messages) if message.images and self.vision), None)
        chat = []
        for message in messages:
            text = self._defused(message.text)
            blocks = [{"type": "image"}] * (message is shown) + [{"type": "text", "text": text}]
            chat.append({"role": message.role, "content": blocks if self.vision else text})
        options: dict[str, Any] = {"add_special_tokens": False, "return_tensors": "pt"}
        if shown:
            options["images"] = [Image.open(io.BytesIO(shown.images[-1])).convert("RGB")]
            if hasattr(self.reader.image_processor, "do_image_splitting"):
                options["do_image_splitting"] = False
        prompt = self.reader.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
        inputs = self.reader(text=prompt, **options)
        inputs.pop("token_type_ids", None)
        return dict(inputs)

    def reply_tokens(self, text: str) -> list[int]:
        return [
            *self.tokenizer.encode(self._defused(text), add_special_tokens=False),
            self.tokenizer.eos_token_id,
        ]

    def continued(self, prompt: Inputs, replies: Sequence[Sequence[int]]) -> Inputs:
        """A batch of one prompt followed by each reply, padded on the right."""
        longest = max(map(len, replies))
        tails = {
            "input_ids": [[*r, *[self.tokenizer.eos_token_id] * (longest - len(r))] for r in replies],
            "attention_mask": [[1] * len(r) + [0] * (longest - len(r)) for r in replies],
        }
        batch = {}
        for name, tensor in prompt.items():
            batch[name] = torch.cat([tensor] * len(replies))
            if tensor.shape == prompt["input_ids"].shape and not name.endswith("_thw"):
                tail = torch.tensor(tails.get(name, [[0] * longest] * len(replies)), dtype=tensor.dtype)
                batch[name] = torch.cat([batch[name], tail], dim=1)
        return batch

    def new_cache(self) -> Any:
        # Qwen's vision models remember how the last picture shifted positions, and would apply that to plain text.
        for part in self._shifting:
            part.rope_deltas = None
        return transformers.DynamicCache(config=self.config)

    def forward(self, inputs: Inputs, last: int, **options: object) -> Any:
        """The module's output, with the logits of the last positions only."""
        placed = {name: tensor.to(self.module.device) for name, tensor in inputs.items()}
        # Positions and not a count: for a slice, torch would copy the whole output layer.
        positions = torch.arange(-last, 0, device=self.module.device)
        return self.module(**placed, logits_to_keep=positions, **options)

    def _defused(self, text: str) -> str:
        for token in self.tokenizer.all_special_tokens:  # Text on a screen must not end a turn.
            text = text.replace(token, f"{token[0]} {token[1:]}")
        return text
