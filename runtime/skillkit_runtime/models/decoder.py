"""Greedy decoding on transformers, in which every token keeps to a JSON schema."""

import io
from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from typing import Any

import torch
import transformers
from llguidance import LLMatcher
from llguidance.hf import from_tokenizer
from PIL import Image

from skillkit.errors import UsageError
from skillkit_runtime.models.base import Message, ModelError, Usage
from skillkit_runtime.models.replies import Completion, Schema

MAX_TOKENS = 1024
_ONE_LINE: Any = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


def _load(source: str) -> tuple[Any, Any]:
    """The network, and its processor or tokenizer. No code that comes with a model is run."""
    library: Any = transformers
    library.logging.set_verbosity_error()
    library.logging.disable_progress_bar()
    try:
        config = library.AutoConfig.from_pretrained(source, trust_remote_code=False)
        sees = hasattr(config, "vision_config")
        networks = library.AutoModelForImageTextToText if sees else library.AutoModelForCausalLM
        readers = library.AutoProcessor if sees else library.AutoTokenizer
        reader = readers.from_pretrained(source, trust_remote_code=False)
        network = networks.from_pretrained(source, dtype=torch.bfloat16, trust_remote_code=False)
    except (OSError, ValueError, ImportError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise UsageError(f"The model {source} did not load: {reason}") from error
    if not reader.chat_template:
        raise UsageError(f"{source} has no chat template. Use an instruction-tuned model.")
    return network.to(torch.accelerator.current_accelerator(check_available=True) or "cpu"), reader


class Decoder:
    def __init__(self, source: str) -> None:
        self.network, self.reader = _load(source)
        self.vision = hasattr(self.reader, "image_processor")
        self.tokenizer = self.reader.tokenizer if self.vision else self.reader
        self._config = self.network.config.get_text_config()
        self._vocabulary = from_tokenizer(self.tokenizer, max(self._config.vocab_size, len(self.tokenizer)))
        self._cache: Any = None
        self._cached: list[int] = []  # The prompt that the cache begins with.

    @torch.inference_mode()
    def complete(self, messages: Sequence[Message], schema: Schema, vision: bool) -> Completion:
        inputs = self.encode(messages, vision)
        prompt = inputs["input_ids"][0].tolist()
        room = min(MAX_TOKENS, getattr(self._config, "max_position_embeddings", 10**6) - len(prompt))
        if room <= 0:
            raise ModelError(f"The prompt of {len(prompt):,} tokens is too long for this model.")
        cache, kept = self._reusable(prompt, "pixel_values" in inputs)
        grammar = LLMatcher.grammar_from_json_schema(schema, _ONE_LINE)
        held = _Held(LLMatcher(self._vocabulary, grammar, log_level=0))
        output = self.network.generate(
            **inputs,
            cache=cache,
            do_sample=False,
            num_beams=1,
            repetition_penalty=1.0,
            max_new_tokens=room,
            eos_token_id=self._vocabulary.eos_token,
            pad_token_id=self._vocabulary.eos_token,
            logits_processor=[held],
            return_dict_in_generate=True,
        )
        if "pixel_values" not in inputs:
            self._cache, self._cached = output.past_key_values, prompt
        tokens = output.sequences[0, len(prompt) :].tolist()
        usage = Usage(calls=1, input_tokens=len(prompt), output_tokens=len(tokens), cached_tokens=kept)
        text = self.tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        return Completion(text, usage, tokens[-1] != self._vocabulary.eos_token)

    def encode(self, messages: Sequence[Message], vision: bool) -> Any:
        """The network's inputs. Of the pictures only the newest is shown, in one piece."""
        shown = next((message for message in reversed(messages) if message.images and vision), None)
        chat = []
        for message in messages:
            text = message.text
            for token in self.tokenizer.all_special_tokens:  # Text on a screen must not end a turn.
                text = text.replace(token, f"{token[0]} {token[1:]}")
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
        return inputs.to(self.network.device)

    def _reusable(self, prompt: list[int], pictured: bool) -> tuple[Any, int]:
        """The last call's cache, cut back to what this prompt shares with it. Equal tokens may hide
        different pictures, and only a plain attention cache can be cut."""
        cache, self._cache = self._cache, None
        shared = sum(takewhile(bool, map(eq, self._cached, prompt[:-1])))
        plain = cache and all(type(layer) is transformers.DynamicLayer for layer in cache.layers)
        if pictured or not (plain and shared):
            return None, 0
        cache.crop(shared - cache.get_seq_length())
        return cache, shared


class _Held:
    """A logits processor that rules out every token which the grammar does not allow next."""

    def __init__(self, matcher: LLMatcher) -> None:
        self._matcher = matcher
        self._started = False

    def __call__(self, tokens: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        if self._started:
            self._matcher.consume_token(int(tokens[0, -1]))
        self._started = True
        if self._matcher.is_error():
            raise ModelError(f"The model cannot be held to this reply's schema: {self._matcher.get_error()}")
        allowed = torch.frombuffer(bytearray(self._matcher.compute_logit_bias()), dtype=torch.uint8)
        return scores.masked_fill(allowed[: scores.shape[-1]].to(scores.device) == 0, -torch.inf)
