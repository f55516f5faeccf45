import math
import random
from collections import Counter

import pytest

from skillkit_runtime.learning.workflows.entries import Entry, Provenance
from skillkit_runtime.learning.workflows.population import Population
from tests.workflows.helpers import ALARM, SEND


def family(children):
    population = Population.of([SEND])
    for n in range(children):
        population.admit(population.variants[0], [Entry(condition=f"Case {n}", steps=["Act"])], n, "task")
    return population


def test_a_win_raises_the_winner_and_only_the_order_counts():
    narrow, wide = family(1), family(1)
    narrow.rate({0: 0.25, 1: 0.5})
    wide.rate({1: 1, 0: 0})
    root, child = narrow.variants
    assert root.mu < 25 < child.mu and root.sigma < 8.33 and (root.rated, child.rated) == (1, 1)
    assert narrow == wide and narrow.best() is child and narrow.parent([root, child]) is child


def test_a_tie_moves_nobody_and_the_root_keeps_its_place():
    population = family(2)
    population.rate({0: 0.1 + 0.2, 1: 0.3})
    population.rate({1: 0, 2: 0})
    assert [variant.mu for variant in population.variants] == pytest.approx([25, 25, 25])
    assert population.best().id == 0


def test_a_lone_variant_learns_nothing():
    population = family(1)
    population.rate({1: 1.0})
    assert population == family(1)


def test_a_child_inherits_nothing_and_is_never_best_untested():
    population = family(1)
    population.rate({0: 0, 1: 1})
    child = population.admit(population.variants[1], [ALARM], 4, "set-alarm")
    assert (child.mu, child.sigma, child.rated) == (25, pytest.approx(9.83), 0)
    assert (child.parent, child.round, child.task) == (1, 4, "set-alarm")
    population.variants[0].mu, population.variants[1].mu = 20, 21
    assert population.best().id == 1


def test_a_twin_is_not_admitted_again():
    population = family(0)
    twin = SEND.model_copy(update={"provenance": Provenance(runs=("other",))})
    assert population.admit(population.variants[0], [twin], 1, "task").id == 0
    assert len(population.variants) == 1


def test_sampling_is_an_optimistic_softmax_without_replacement():
    population, rng = family(1), random.Random(0)
    drawn = [[variant.id for variant in population.sample(rng)] for _ in range(3000)]
    assert all(sorted(pair) == [0, 1] for pair in drawn)
    assert Counter(pair[0] for pair in drawn)[1] / 3000 == pytest.approx(1 / (1 + math.exp(-1.5)), abs=0.02)
    assert len(family(0).sample(rng)) == 1


def test_only_the_latest_fifteen_are_sampled():
    population = family(19)
    population.variants[0].mu = population.variants[9].mu = 5000
    assert sorted(variant.id for variant in population.sample(random.Random(0), 99)) == list(range(5, 20))


def test_it_resumes_from_json():
    population = family(3)
    population.rate({1: 0, 2: 1})
    assert Population.model_validate_json(population.model_dump_json()) == population


@pytest.mark.parametrize("rewards", [{0: 1, 7: 0}, {0: 1, -1: 0}, {0: math.nan, 1: 0}])
def test_a_wrong_reward_changes_nothing(rewards):
    population = family(1)
    with pytest.raises(ValueError, match="cannot be rated"):
        population.rate(rewards)
    assert population == family(1)
