"""What lessons 00, 13 and 14 say that none of their cells prints, put to the test."""

import numpy as np
import pytest
from answers.lesson14 import agent
from pytest import approx

from rlcourse import bank, chance
from rlcourse.explorers import learners, powers, ruin


def test_the_tanks_things_to_try():
    assert "13.16" in powers.view(0.9, 0.25).caption
    assert "day 69 " in powers.view(0.99, 0.5).caption
    assert "day 2 " in powers.view(0.5, 0.25).caption


def risks(savings, repair):
    """The per cent of ruin with insurance and without it, each in 1 month and in 24."""
    rows = ruin.view(savings, repair).table[1:]
    return np.array([[int(text.rstrip("%")) for text in row[1:]] for row in rows])


def test_the_ruin_explorer_agrees_with_the_lesson_and_its_things_to_try():
    assert risks(6, 10).tolist() == [[0, 14], [5, 34]]
    assert risks(25, 10)[:, 1].tolist() == [0, 6]
    assert 50 < risks(6, 20)[0, 1] < risks(6, 20)[1, 1]
    assert risks(1, 10)[:, 0].tolist() == [50, 10]


@pytest.mark.parametrize("repair", [0, 10, 20, 30])
def test_the_insurance_never_changes_the_mean(repair):
    rewards = ruin.life(6, repair).rewards
    assert rewards == approx(np.full(rewards.shape, 2 - repair / 10))


@pytest.mark.parametrize("action", ["insured", "uninsured"])
def test_ruin_is_sure_to_come_in_the_end(action):
    assert chance(ruin.life(6, 10), lambda _: action, lambda s: s == ruin.RUINED) == approx(1)


def scores(epsilon, moves=10000, seed=1):
    """The per cent of falls, and the loss, of Q-learning and then of SARSA."""
    rows = learners.view(epsilon, moves, seed).table[1:]
    return np.array([[float(text.rstrip("%")) for text in row[1:]] for row in rows]).T


def test_the_learners_things_to_try():
    (falls, losses), (more_falls, same_losses) = scores(0.2), scores(0.5)
    assert falls[0] > 2 * falls[1] and losses.tolist() == same_losses.tolist() == [0, 2.02]
    assert (more_falls > falls).all() and more_falls[0] > more_falls[1]
    assert not scores(0).any()
    assert len({scores(0.2, 1000, seed)[1, 1] for seed in range(1, 11)}) > 1


def test_a_right_learner_passes_with_a_quarter_of_its_moves_whatever_its_luck():
    exercise = bank.find("learn_q")
    for case in exercise.fixed_cases:
        fewer = case | {"moves": case["moves"] // 4}
        for seed in range(30):
            learned = agent(seed=seed)(**fewer)
            assert learned == approx(exercise.reference(**case), abs=exercise.tolerance / 10)
