import math
from random import Random

import pytest
import torch
from pydantic import BaseModel

from skillkit_runtime.learning.adaptation.objective import advantages, token_losses
from skillkit_runtime.learning.adaptation.policy import Policy, Trajectory
from skillkit_runtime.models.base import Message
from skillkit_runtime.models.loading import load_model
from skillkit_runtime.models.sampling import Sampling
from tests.models import tiny


class Tap(BaseModel):
    on: int


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    return tiny.llama(tmp_path_factory.mktemp("model"), spread=0.3)


def drawn(name, count, words="Tap."):
    """Decisions by the element that they chose."""
    model, found = load_model(name), {}
    model.sampling = Sampling(1.0, Random(0))
    for _ in range(count):
        reply, _ = model.ask([Message("user", words)], Tap, {"on": [1, 2, 3]})
        found.setdefault(reply.on, []).append(model.sampling.decisions[-1])
    return found


def total(policy, decision):
    return policy.decoder.log_probs(decision).sum().item()


def weights(policy, *, trained):
    return [w.detach().clone() for w in policy.network.module.parameters() if w.requires_grad == trained]


def test_advantages_stay_within_a_task_and_context():
    rewards = [("a", 1), ("a", 0), ("b", 1), ("b", 1), ("a", 0), ("a", 0), ("c", 1), ("d", 0), ("d", 0)]
    assert advantages(rewards) == {0: 0.75, 1: -0.25, 4: -0.25, 5: -0.25}


def test_the_objective_as_worked_out_on_paper():
    """The anchor gives the first token twice its probability, and the second e^29 times, which is clipped to e^10."""
    log_probs = torch.tensor([math.log(0.25), -30.0], dtype=torch.float64, requires_grad=True)
    losses = token_losses(log_probs, torch.tensor([math.log(0.5), -1.0], dtype=torch.float64), 0.75)
    first, second = 0.75 * math.log(4) + 0.05 * (2 - math.log(2) - 1), 0.75 * 30 + 0.05 * (math.exp(10) - 11)
    assert losses.tolist() == pytest.approx([first, second])
    losses.sum().backward()
    assert log_probs.grad.tolist() == pytest.approx([-0.75 + 0.05 * (1 - 2), -0.75])


def test_recomputed_log_probabilities_are_those_of_sampling(backbone):
    policy, by_choice = Policy(backbone, 3e-4), drawn(backbone, 200)
    for decision, *_ in by_choice.values():
        assert policy.decoder.log_probs(decision).tolist() == pytest.approx(decision.log_probs, abs=1e-5)
    chances = {choice: math.exp(sum(made[0].log_probs)) for choice, made in by_choice.items()}
    assert sum(chances.values()) == pytest.approx(1, abs=1e-4)
    assert {choice: len(made) / 200 for choice, made in by_choice.items()} == pytest.approx(chances, abs=0.1)


def test_one_update_moves_the_rewarded_action_up_and_leaves_the_backbone(backbone):
    policy, by_choice = Policy(backbone, 3e-3), drawn(backbone, 30)
    good, bad, other = by_choice[1][0], by_choice[2][0], drawn(backbone, 1, "Then tap.").popitem()[1][0]
    before, frozen = [total(policy, d) for d in (good, bad)], weights(policy, trained=False)
    # The long trajectory counts no more than a short one.
    policy.buffer = [Trajectory(0, 1, [good]), Trajectory(0, 0, [bad]), Trajectory(0, 0, [bad, other])]
    means = [
        sum(sum(d.log_probs) for d in t.decisions) / sum(len(d.tokens) for d in t.decisions)
        for t in policy.buffer
    ]
    assert policy.update() == pytest.approx(-(2 / 3 * means[0] - means[1] / 3 - means[2] / 3) / 3, abs=1e-5)
    assert total(policy, good) > before[0] and total(policy, bad) < before[1]
    assert policy.buffer == [] and all(map(torch.equal, frozen, weights(policy, trained=False)))
    with policy._anchored():
        assert total(policy, good) == pytest.approx(before[0], abs=1e-6)


@pytest.mark.parametrize("rewards", [[(0, 1), (0, 1), (0, 1), (1, 0), (1, 0)], [(0, 1), (0, 0), (1, 1)]])
def test_no_update_from_constant_groups_or_two_active_rollouts(backbone, rewards):
    policy, [decisions] = Policy(backbone, 3e-3), drawn(backbone, 1).values()
    before = weights(policy, trained=True)
    policy.buffer = [Trajectory(group, reward, decisions) for group, reward in rewards]
    assert policy.update() is None
    assert policy.buffer == [] and all(map(torch.equal, before, weights(policy, trained=True)))
