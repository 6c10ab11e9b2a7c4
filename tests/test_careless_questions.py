"""A beginner's policy or test gets the right figure, or a refusal that names the cause."""

import random
from collections import namedtuple
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

import rlcourse as rl

ACTIONS = ["wait", "go"]
ROAD = rl.MDP.from_rules(
    0, lambda place: ACTIONS, lambda place, action: [(1, min(place + (action == "go"), 3), 1)]
)
QUESTIONS = [
    lambda policy: rl.evaluate(ROAD, policy, 0.9),
    lambda policy: rl.long_run(ROAD, policy),
    lambda policy: rl.chance(ROAD, policy, lambda place: place == 3, 5),
]


def go(state):
    return "go"


def steps(start, after):
    return rl.MDP.from_rules(start, lambda state: ["go"], lambda state, _: [(1, after(state), 0)])


@pytest.mark.parametrize("ask", QUESTIONS)
def test_a_policy_that_draws_is_refused_however_seldom_it_strays(ask):
    rng = np.random.default_rng(0)
    for draw in (random.random, np.random.rand, rng.random):
        with pytest.raises(ValueError, match="table of chances"):
            ask(lambda place, draw=draw, rng=rng: "wait" if draw() < 1e-9 else "go")


def test_a_policy_may_draw_in_an_episode_or_remember_its_draws():
    moves = rl.episode(ROAD, lambda place: random.choice(ACTIONS), 0, limit=200, names=True)
    assert {move.action for move in moves} == set(ACTIONS)
    assert rl.long_run(ROAD, cache(lambda place: random.choice(ACTIONS))).reward == 1


@pytest.mark.parametrize(
    "test", [lambda s: None, lambda s: 3, lambda s: "no", lambda s: s == 2 or 3, lambda s: go]
)
def test_a_test_must_say_true_or_false(test):
    with pytest.raises(ValueError, match=r"True or False for every state, but test\(0\)"):
        rl.chance(ROAD, go, test, horizon=1)


def test_a_test_may_use_numpy_but_not_draw():
    assert rl.chance(ROAD, go, lambda place: np.isclose(place, 3)) == 1
    with pytest.raises(ValueError, match="This test draws"):
        rl.chance(ROAD, go, lambda place: random.random() < 0.1)


def test_an_error_in_a_test_names_the_state():
    with pytest.raises(TypeError) as caught:
        rl.chance(steps(1, lambda state: "dead"), go, lambda state: state < 1)
    assert "test('dead')" in caught.value.__notes__[0]


def test_a_rounding_error_does_not_decide_a_chance():
    tank = steps(0, lambda level: min(level + 0.1, 1))
    for test in (lambda level: level == 0.3, lambda level: level >= 0.8):
        with pytest.raises(ValueError, match="rounding error"):
            rl.chance(tank, go, test, horizon=8)
    assert rl.chance(tank, go, lambda level: level > 0.75, horizon=8) == 1
    for step in (1 / 3, Fraction(1, 10)):
        world = steps(0, lambda level, step=step: step)
        assert rl.chance(world, go, lambda level, step=step: level == step) == 1
    Tank = namedtuple("Tank", "level")
    assert rl.chance(steps(Tank(0), lambda _: Tank(0.1 + 0.2)), go, lambda s: s.level > 0.2) == 1


def test_a_policy_in_an_odd_form_is_told_the_right_one():
    for policy in ("go", ["go"] * 4):
        with pytest.raises(ValueError, match="lambda state: action"):
            rl.long_run(ROAD, policy)
    with pytest.raises(ValueError, match=r"one of \['wait', 'go'\]"):
        rl.long_run(ROAD, lambda place: 0)


def test_a_bengali_name_is_found_however_it_was_typed():
    one, other = "\u09df", "\u09af\u09bc"
    for made, asked in [(one, other), (other, one)]:
        world = rl.MDP.from_table({(1, made): {made: [(1, (1, made), 2)]}})
        assert rl.long_run(world, lambda state, asked=asked: asked).share((1, asked)) == 1


def test_rules_that_make_their_own_generator_are_refused():
    def outcomes(place, action):
        lucky = action == "go" and np.random.default_rng().random() < 0.05
        return [(1, (place + 1) % 8, int(lucky))]

    with pytest.raises(ValueError, match="outcomes"):
        rl.MDP.from_rules(0, lambda place: ACTIONS, outcomes)
