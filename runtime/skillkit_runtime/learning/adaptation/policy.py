"""The policy channel: on-policy LoRA updates beside a frozen anchor."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import torch

from skillkit_runtime.learning.adaptation.objective import advantages, token_losses
from skillkit_runtime.models.adapters import Card, card_of, locate
from skillkit_runtime.models.decoder import Decoder
from skillkit_runtime.models.network import Network
from skillkit_runtime.models.sampling import Decision

RANK, ALPHA, LAYERS = 16, 32, ("q_proj", "v_proj")
FEWEST_ACTIVE = 3
GRADIENT_CLIP = 1.0
OPTIMIZER = "optimizer.pt"


class Trajectory(NamedTuple):
    group: Hashable
    """Its task and context. Only rollouts that share both are compared."""
    reward: float
    decisions: Sequence[Decision]


class Policy:
    def __init__(self, model: str, rate: float) -> None:
        """Starts from the adapter that `model` brings, or from a new one. That is also the anchor."""
        base, adapter = locate(model)
        torch.manual_seed(0)
        self.network = Network(base, adapter, trainable=True)
        if not adapter:
            self.network.add_adapter(RANK, ALPHA, LAYERS)
        inherited = card_of(adapter) if adapter else Card(base=base)
        self.card = inherited.model_copy(update={"parent": adapter and str(adapter)})
        self.decoder = Decoder(self.network)
        self._weights = [weight for weight in self.network.module.parameters() if weight.requires_grad]
        self._anchor = [weight.detach().clone() for weight in self._weights]
        self._optimizer = torch.optim.AdamW(self._weights, lr=rate)
        self.buffer: list[Trajectory] = []

    def update(self) -> float | None:
        """One step at most. Gives its loss, or None if too few rollouts can teach. The buffer is empty afterwards."""
        buffer, self.buffer = [one for one in self.buffer if one.decisions], []
        active = advantages([(one.group, one.reward) for one in buffer])
        if len(active) < FEWEST_ACTIVE:
            return None
        # Rollouts of one instance often take the same decision, which then needs only one pass.
        shares: dict[str, tuple[Decision, float, float]] = {}
        for number, advantage in active.items():
            decisions = buffer[number].decisions
            share = 1 / (len(active) * sum(len(decision.tokens) for decision in decisions))
            for decision in decisions:
                key = repr((decision.messages, decision.schema, decision.tokens))
                _, weight, weighted = shares.get(key, (decision, 0.0, 0.0))
                shares[key] = decision, weight + share, weighted + share * advantage
        with self._anchored(), torch.no_grad():
            anchors = [self.decoder.log_probs(decision) for decision, _, _ in shares.values()]
        total = 0.0
        for (decision, weight, weighted), anchor in zip(shares.values(), anchors, strict=True):
            loss: Any = (
                weight * token_losses(self.decoder.log_probs(decision), anchor, weighted / weight).sum()
            )
            loss.backward()
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(self._weights, GRADIENT_CLIP, error_if_nonfinite=True)
        self._optimizer.step()
        self._optimizer.zero_grad()
        return total

    def save(self, folder: Path) -> None:
        self.network.save_adapter(folder)
        torch.save(self._optimizer.state_dict(), folder / OPTIMIZER)
        self.card.save(folder)

    def resume(self, folder: Path) -> None:
        from peft import load_peft_weights, set_peft_model_state_dict

        set_peft_model_state_dict(self.network.module, load_peft_weights(str(folder)))
        self._optimizer.load_state_dict(torch.load(folder / OPTIMIZER, weights_only=True))

    @contextmanager
    def _anchored(self) -> Iterator[None]:
        present = [weight.data for weight in self._weights]
        try:
            for weight, anchor in zip(self._weights, self._anchor, strict=True):
                weight.data = anchor
            yield
        finally:
            for weight, data in zip(self._weights, present, strict=True):
                weight.data = data
