"""Fitted value iteration and Q-learning."""

from itertools import islice

import numpy as np
import pytest

import rlcourse as rl
from rlcourse.bank.shared.cases import random_world
from rlcourse.explorers import divergence


def after(steps, count):
    return next(islice(steps, count - 1, None))


@pytest.mark.parametrize("seed", range(5))
def test_features_that_span_every_table_give_value_iteration(seed):
    rng = np.random.default_rng(seed)
    world = random_world(rng, 6, 3)
    fitted = after(rl.fitted_value_iteration(world, 0.9, rng.normal(size=(6, 6))), 10)
    plain = after(rl.value_iteration(world, 0.9), 10)
    assert fitted.values == pytest.approx(plain.values)
    assert fitted.backups == plain.backups


@pytest.mark.parametrize("gamma", [0.5, 0.83, 5 / 6, 0.84, 0.99])
def test_each_fit_of_the_two_state_example_multiplies_by_six_fifths_of_gamma(gamma):
    assert divergence.weights(gamma, 2) == pytest.approx((6 * gamma / 5) ** np.arange(41))


def test_the_explorer_tips_at_five_sixths():
    assert "shrinks" in divergence.view(0.83, 2).caption
    assert "grows" in divergence.view(0.84, 2).caption


def test_features_of_the_wrong_shape_are_refused():
    with pytest.raises(ValueError, match="16 rows"):
        next(rl.fitted_value_iteration(rl.gridworld(), 0.9, np.ones((3, 16))))


@pytest.mark.parametrize(
    ("world", "gamma", "within"),
    [(rl.gridworld(), 0.9, 0.05), (rl.gridworld(slip=0.2), 0.9, 0.4), (rl.gambler(4), 0.9, 0.05)],
)
def test_q_learning_approaches_the_optimal_values(world, gamma, within):
    step = after(rl.q_learning(world, gamma, rng=3), 2000)
    assert step.values == pytest.approx(rl.solve(world, gamma).values, abs=within)
    assert step.backups == 2000 * world.n_states
