"""Decoding on transformers, greedy or sampled, in which every token keeps to a JSON schema."""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from typing import Any

import torch
import transformers
from llguidance import LLMatcher
from llguidance.hf import from_tokenizer

from skillkit_runtime.models.base import Message, ModelError, Usage
from skillkit_runtime.models.network import Network
from skillkit_runtime.models.replies import Completion, Schema
from skillkit_runtime.models.sampling import Decision, Sampling

MAX_TOKENS = 1024
_GUESSED = 12
_CONTEXTS = (4, 2)
_ONE_LINE: Any = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


class _Held:
    """Rules out every token that the grammar does not allow next."""

    def __init__(self, vocabulary: Any, schema: Schema | None) -> None:
        grammar = schema and LLMatcher.grammar_from_json_schema(schema, _ONE_LINE)
        self._matcher = LLMatcher(vocabulary, grammar, log_level=0) if grammar else None

    def log_probs(self, logits: torch.Tensor, temperature: float) -> torch.Tensor:
        if self._matcher:
            if self._matcher.is_error():
                raise ModelError(
                    f"The model cannot be held to this reply's schema: {self._matcher.get_error()}"
                )
            allowed = torch.frombuffer(bytearray(self._matcher.compute_logit_bias()), dtype=torch.uint8)
            logits = logits.masked_fill(allowed[: len(logits)].to(logits.device) == 0, -torch.inf)
        return (logits.float() / temperature).log_softmax(-1)

    def take(self, token: int) -> None:
        if self._matcher:
            self._matcher.consume_token(token)


class _Guesser:
    """Guesses how a reply goes on, from earlier replies and from the prompt. Checking a dozen guessed tokens
    costs the network about as much as writing one, and a wrong guess changes nothing."""

    def __init__(self, earlier: dict[tuple[int, ...], int], prompt: list[int]) -> None:
        self._earlier = earlier
        self._copied = {(a, b): c for a, b, c in zip(prompt, prompt[1:], prompt[2:], strict=False)}

    def after(self, reply: list[int]) -> list[int]:
        tokens = list(reply)
        for _ in range(_GUESSED):
            long, short = (tuple(tokens[-size:]) for size in _CONTEXTS)
            token = self._earlier.get(long, self._copied.get(short, self._earlier.get(short)))  # type: ignore[arg-type]
            if token is None:
                break
            tokens.append(token)
        return tokens[len(reply) :]

    def learn(self, reply: list[int]) -> None:
        for size in _CONTEXTS:
            self._earlier |= {tuple(reply[max(0, at - size) : at]): token for at, token in enumerate(reply)}


class Decoder:
    def __init__(self, network: Network) -> None:
        self.network = network
        tokenizer = network.tokenizer
        self._vocabulary = from_tokenizer(tokenizer, max(network.config.vocab_size, len(tokenizer)))
        self._earlier: dict[tuple[int, ...], int] = {}
        self._cache: Any = None
        self._cached: list[int] = []  # The prompt that the cache begins with.

    @torch.inference_mode()
    def complete(
        self, messages: Sequence[Message], schema: Schema | None, sampling: Sampling | None = None
    ) -> Completion:
        """Greedy, unless there is a `sampling`, which then records the decision."""
        network, end = self.network, self._vocabulary.eos_token
        inputs = network.encode(messages)
        prompt, pictured = inputs["input_ids"][0].tolist(), "pixel_values" in inputs
        room = min(MAX_TOKENS, getattr(network.config, "max_position_embeddings", 10**6) - len(prompt))
        if room <= 0:
            raise ModelError(f"The prompt of {len(prompt):,} tokens is too long for this model.")
        cache, kept = self._reusable(prompt, pictured)
        held, guesser = _Held(self._vocabulary, schema), _Guesser(self._earlier, prompt)
        inputs = {"input_ids": inputs["input_ids"][:, kept:]} if kept else inputs
        tokens, log_probs = list[int](), list[float]()
        while len(tokens) < room and tokens[-1:] != [end]:
            guessed = guesser.after(tokens)[: room - len(tokens) - 1] if _plain(cache) else []
            output = network.forward(
                network.continued(inputs, [guessed]), len(guessed) + 1, cache=cache, use_cache=True
            )
            for logits, guess in zip(output.logits[0], [*guessed, None], strict=True):
                scores = held.log_probs(logits, sampling.temperature if sampling else 1)
                tokens.append(_drawn(scores, sampling) if sampling else int(scores.argmax()))
                log_probs.append(float(scores[tokens[-1]]))
                held.take(tokens[-1])
                if tokens[-1] != guess or guess == end:
                    break
            if unused := cache.get_seq_length() - (len(prompt) + len(tokens) - 1):
                cache.crop(-unused)
            inputs = {"input_ids": torch.tensor([tokens[-1:]])}
        guesser.learn(tokens)
        self._cache, self._cached = (None, []) if pictured else (cache, prompt)
        if sampling:
            sampling.decisions.append(
                Decision(list(messages), schema, sampling.temperature, tokens, log_probs)
            )
        usage = Usage(calls=1, input_tokens=len(prompt), output_tokens=len(tokens), cached_tokens=kept)
        text = network.tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        return Completion(text, usage, tokens[-1] != end)

    def log_probs(self, decision: Decision) -> torch.Tensor:
        """Of each of its tokens, under the present weights and the grammar that held then. With gradients."""
        inputs = self.network.continued(self.network.encode(decision.messages), [decision.tokens[:-1]])
        logits = self.network.forward(inputs, len(decision.tokens), use_cache=False).logits[0]
        held, found = _Held(self._vocabulary, decision.schema), []
        for row, token in zip(logits, decision.tokens, strict=True):
            found.append(held.log_probs(row, decision.temperature)[token])
            held.take(token)
        return torch.stack(found)

    def _reusable(self, prompt: list[int], pictured: bool) -> tuple[Any, int]:
        """The last call's cache, cut back to what this prompt shares with it. Equal tokens may hide
        different pictures."""
        cache, self._cache = self._cache, None
        shared = sum(takewhile(bool, map(eq, self._cached, prompt[:-1])))
        if pictured or not (cache and _plain(cache) and shared):
            return self.network.new_cache(), 0
        cache.crop(shared - cache.get_seq_length())
        return cache, shared


def _plain(cache: Any) -> bool:
    """Only a plain attention cache can be cut back."""
    return all(type(layer) is transformers.DynamicLayer for layer in cache.layers)


def _drawn(log_probs: torch.Tensor, sampling: Sampling) -> int:
    cumulative = log_probs.exp().cpu().double().cumsum(0)
    return int(torch.searchsorted(cumulative, sampling.random.random() * cumulative[-1], right=True))
