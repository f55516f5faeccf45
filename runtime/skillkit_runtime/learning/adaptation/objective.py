"""The group-relative objective."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean

import torch

ANCHOR_WEIGHT = 0.05
LOG_RATIO_CLIP = 10.0


def advantages(rewards: Sequence[tuple[Hashable, float]]) -> dict[int, float]:
    """By position: each reward less the mean of its own group. A constant group teaches nothing, and is left out."""
    groups = defaultdict[Hashable, list[float]](list)
    for group, reward in rewards:
        groups[group].append(reward)
    return {
        number: reward - fmean(groups[group])
        for number, (group, reward) in enumerate(rewards)
        if len(set(groups[group])) > 1
    }


def token_losses(log_probs: torch.Tensor, anchor: torch.Tensor, advantage: float) -> torch.Tensor:
    """A trajectory's loss is the mean of these. The second term estimates the divergence from the anchor."""
    ratio = (anchor - log_probs).clamp(-LOG_RATIO_CLIP, LOG_RATIO_CLIP)
    return -advantage * log_probs + ANCHOR_WEIGHT * (ratio.exp() - ratio - 1)
