"""The numbers that the explorers of lessons 01 and 03 show, against closed forms."""

import math
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rlcourse as rl
from rlcourse.bank.shared.cases import random_world
from rlcourse.explorers import contraction, discount
from rlcourse.messages import say
from rlcourse.plots.svg import number

quick = settings(max_examples=25, deadline=None, derandomize=True)
gammas = st.integers(0, 99).map(lambda hundredths: hundredths / 100)


def forever(reward):
    return rl.MDP.from_table([[[(1.0, 0, reward, False)]]])


def curves(world, gamma):
    return contraction.errors(world, gamma, contraction.tables(world, gamma, 0))


@quick
@given(gammas, st.integers(1, 100))
def test_each_state_shows_the_better_of_its_two_routes(gamma, near):
    words = list(ElementTree.fromstring(discount.view(gamma, near).picture.svg).itertext())
    for s in range(1, 6):
        best = max(near * gamma ** (s - 1), 100 * gamma ** (5 - s))
        assert words[words.index(f"s{s}") + 1] in {number(best - 1e-12), number(best + 1e-12)}


def test_the_robot_turns_at_the_fourth_root_of_the_prizes_ratio():
    below, above = discount.view(0.74, 30).caption, discount.view(0.75, 30).caption
    assert "= 29.99." in below
    assert say("discount.goes_left") in below
    assert "= 31.64." in above
    assert say("discount.goes_right") in above


@pytest.mark.parametrize("gamma", [0, 0.5, 0.9, 0.99])
@pytest.mark.parametrize("reward", [3, -3])
def test_an_endless_reward_meets_both_bounds(gamma, reward):
    found = curves(forever(reward), gamma)
    exact = 3 / (1 - gamma) * gamma ** np.arange(contraction.SWEEPS + 1)
    assert found["error"] == pytest.approx(exact, abs=1e-7)
    assert found["before"] == pytest.approx(exact)
    assert found["after"][1:] == pytest.approx(exact[1:], abs=1e-7)


def test_two_guesses_close_in_by_gamma_a_sweep():
    low, high = (contraction.tables(forever(1), 0.9, guess)[:, 0] for guess in (0, 50))
    assert high - low == pytest.approx(50 * 0.9 ** np.arange(contraction.SWEEPS + 1))


@quick
@given(gammas, st.integers(0, 1000))
def test_the_error_is_under_one_bound_and_that_under_the_other(gamma, seed):
    found = curves(random_world(np.random.default_rng(seed), 4, 3), gamma)
    assert (found["error"][1:] <= found["after"][1:] + 1e-7).all()
    assert (found["after"][1:] <= found["before"][1:] + 1e-7).all()


def test_the_caption_counts_sweeps():
    """The classic grid is exact in sweep 6, and sweep 7 is the first to change nothing."""
    before = math.ceil(math.log(0.01 / 100, 0.9))
    wanted = say("contraction.counts", target=0.01, error=6, after=7, before=before)
    assert contraction.view(rl.gridworld(), 0.9, 50).caption == wanted
    assert contraction.view(forever(1), 0.99, 50).caption.count("more than 100") == 3
