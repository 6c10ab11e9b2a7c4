"""The quick way at gamma 1 gives a true bound, or else leaves the world to the careful way."""

import sys
from fractions import Fraction
from itertools import chain
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from exact import distance, exact_q, exact_values, random_table

import rlcourse as rl
from rlcourse.fast import episodic, gauss_seidel, methods, policy_iteration, stages
from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.fast.certificate import certify
from rlcourse.fast.episodic import shortest_path

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
import ending  # noqa: E402


def story(seed):
    """Costs, gains, both, or only a prize at the end; some with a free wait or a free loop."""
    rng = np.random.default_rng(seed)
    n, kind = int(rng.integers(2, 8)), seed % 4

    def move():
        chances = rng.dirichlet(np.full(3, rng.choice([0.2, 2]))) + 1e-12
        done = rng.random(3) < 0.3
        rewards = [-rng.random(3), rng.random(3), rng.normal(size=3) - 0.5, done * rng.random(3)]
        parts = chances / chances.sum(), rng.integers(n, size=3), rewards[kind], done
        return list(zip(*(part.tolist() for part in parts), strict=True))

    table = [[move(), move()] for _ in range(n)]
    for state in np.flatnonzero(rng.random(n) < 0.2).tolist():
        table[state][0] = [(1, int(rng.choice([state, 0])), int(rng.choice([0, -1])), False)]
    return table


def outcome_of(world, tol):
    try:
        return rl.solve(world, 1, tol)
    except ValueError as error:
        return str(error)


@pytest.mark.parametrize("make", [story, random_table])
def test_both_ways_agree_and_the_quick_bound_is_true(make):
    proved = 0
    for seed in range(150):
        table, tol = make(seed), 10.0 ** -(seed % 9)
        world = rl.MDP.from_table(table)
        careful = outcome_of(world, tol)
        with np.errstate(all="ignore"):
            quick = shortest_path.solve_quickly(world.stored, tol)
        with mock.patch.object(episodic, "FEW_STATES", 0):
            either = outcome_of(world, tol)
        assert isinstance(either, str) == isinstance(careful, str), seed
        if quick and quick[2] <= tol:
            values, policy, bound = quick
            assert np.abs(values - careful.values).max() <= bound + careful.bound, seed
            assert distance(values, exact_values(table, policy, 1 - Fraction(1, 10**60))) <= bound
            proved += 1
    assert proved >= 30


@pytest.mark.parametrize("seed", range(40))
def test_no_weights_prove_too_small_a_bound_for_wrong_values(seed):
    rng, table = np.random.default_rng(seed), story(4 * seed)
    for actions in table:
        actions[0] = [(1, 0, -3, True)]
    world = rl.MDP.from_table(table)
    best = rl.solve(world, 1)
    exact = exact_values(table, best.policy, 1)
    assert all(exact_q(table, exact, s, a, 1) <= v for s, v in enumerate(exact) for a in (0, 1))
    bellman, n = BellmanOperator.of(world.stored, 1 - shortest_path.LEAK), len(table)
    bounds = []
    for noise in rng.normal(size=(6, n)) * [[1e-12], [1e-6], [1e-3], [0.01], [0.1], [1]]:
        found = certify(bellman, best.values + noise)
        policy = bellman.greedy_rows(found.Q, found.best)
        for weights in (6 - best.values, rng.random(n), np.ones(n)):
            bound = shortest_path._bound(bellman, found, policy, np.zeros(n, bool), [weights], 1)
            assert bound == np.inf or distance(found.values, exact) <= bound
            bounds.append(bound)
    assert min(bounds) < 1e-6


def fair_walk():
    """No reward but the prize, so only a count of the moves can serve as weights."""
    return rl.MDP.from_rules(
        1,
        lambda money: [0, 1] * (0 < money < 300),
        lambda money, bet: [(0.5, money + bet, money + bet == 300), (0.5, money - bet, 0)],
    )


WORLDS = {
    "maze": lambda: ending.maze(55),
    "small maze": lambda: ending.maze(20),
    "maze with a prize": lambda: rl.gridworld(["S" + "." * 18 + "G"] + ["." * 20] * 19, slip=0.2),
    "pig": lambda: ending.pig(75),
    "coupons": lambda: ending.coupons(9),
    "stopping chain": lambda: ending.stopping_chain(3000),
    "random exits": lambda: ending.random_exits(2600),
    "airline": lambda: ending.airline(10, 30),
    "tennis": lambda: ending.tennis(20),
    "fair walk": fair_walk,
    "arrays": lambda: rl.MDP.from_arrays(
        [np.eye(300), np.eye(300)[np.minimum(np.arange(300) + 1, 299)]], [-1] * 299 + [0]
    ),
}


@pytest.mark.parametrize("make", WORLDS.values(), ids=WORLDS)
def test_ordinary_worlds_need_only_the_quick_way(make):
    world = make()
    with mock.patch.object(episodic, "_solve", side_effect=AssertionError("it is slower")):
        quick = rl.solve(world, 1)
    with mock.patch.object(episodic, "FEW_STATES", np.inf):
        careful = rl.solve(world, 1)
    assert np.abs(quick.values - careful.values).max() <= quick.bound + careful.bound
    assert rl.evaluate(world, quick.policy, 1) == pytest.approx(quick.values, abs=1e-6)


def test_coupons_have_their_closed_form():
    """With k of 9 missing, drawing takes 9 / k moves, and buying costs 6."""
    result = rl.solve(ending.coupons(9), 1)
    assert abs(result.value(0) + sum(min(9 / k, 6) for k in range(1, 10))) <= result.bound


@pytest.mark.parametrize(
    ("layout", "options", "message"),
    [
        (["G#" + "." * 58] + ["#" * 2 + "." * 58] * 49, {}, "minus infinity"),
        (["G" + "." * 59] + ["." * 60] * 49, {"step_reward": 1}, "infinite"),
        (["G" + "." * 19] + ["." * 20] * 19, {"step_reward": 1e-9}, "infinite"),
    ],
)
def test_a_large_world_with_no_finite_value_is_still_refused(layout, options, message):
    with pytest.raises(ValueError, match=message):
        rl.solve(rl.gridworld(layout, slip=0.2, **options), 1)


def test_waiting_for_free_beats_every_costly_way_out():
    world = rl.MDP.from_rules(
        0, lambda s: ["wait", "go"] * (s < 300), lambda s, a: [(1, s + (a == "go"), -(a == "go"))]
    )
    assert not rl.solve(world, 1).values.any()


def shuffled_game(seed, back=0.0):
    """A game that only goes forward, with named states in no order and few of 40 actions in each.

    Returns its rules, and its values by recursion. With a chance `back`, a move starts it again.
    """
    rng, depth, width = np.random.default_rng(seed), 9, 500
    names = rng.permutation(depth * width).reshape(depth, width).tolist()
    table, values = {-1: {}}, {-1: 0.0}
    for stage in reversed(range(depth)):
        later = [-1, *chain.from_iterable(names[stage + 1 : stage + 3])]
        for state in names[stage]:
            table[state], Q = {}, []
            for action in rng.choice(40, rng.integers(1, 6), replace=False).tolist():
                stay, reward = rng.choice([0, 0.5, 0.999]), rng.normal()
                after = [later[k] for k in rng.integers(len(later), size=3)]
                onward = [((1 - stay) * (1 - back) / 3, s, reward) for s in after]
                again = ((1 - stay) * back, names[0][0], reward)
                table[state][action] = [(stay, state, reward), again, *onward]
                Q.append(reward / (1 - stay) + sum(values[s] for s in after) / 3)
            values[state] = max(Q)
    return table, values


@pytest.mark.parametrize("seed", range(3))
def test_a_game_that_only_goes_forward_takes_one_backup_of_each_state(seed):
    table, values = shuffled_game(seed)
    world = rl.MDP.from_table(table)
    assert len(world.stored.allowed.rows) == sum(max(len(moves), 1) for moves in table.values())
    with mock.patch.object(methods, "PolicyIteration", None):
        result = rl.solve(world, 1, 1e-4)
    assert max(abs(result.value(s) - value) for s, value in values.items()) <= result.bound
    assert all(result.action(s) in moves for s, moves in table.items() if moves)
    assert rl.evaluate(world, result.policy, 1) == pytest.approx(result.values, abs=1e-4)


@pytest.mark.parametrize("back", [1e-13, 0.05])
def test_a_chance_of_starting_again_is_not_overlooked(back):
    world = rl.MDP.from_table(shuffled_game(0, back)[0])
    found = stages.find_stages(BellmanOperator.of(world.stored, 1 - shortest_path.LEAK, True))
    assert back < 1e-11 or not found
    with mock.patch.object(episodic, "FEW_STATES", np.inf):
        careful = rl.solve(world, 1)
    quick = rl.solve(world, 1)
    assert np.abs(quick.values - careful.values).max() <= quick.bound + careful.bound


def test_a_plan_that_skips_forbidden_moves_is_the_same_plan():
    world = rl.MDP.from_table(shuffled_game(1)[0])
    V = np.zeros(world.n_states)
    for _ in range(4):
        V = rl.q_values(world, V, 0.9).max(axis=1)
    assert rl.solve(world, 0.9, horizon=4).values == pytest.approx(V, abs=1e-12)


def sweeps_of(world):
    with mock.patch.object(gauss_seidel, "sweep_blocks", wraps=gauss_seidel.sweep_blocks) as sweep:
        rl.solve(world, 1, 1e-4)
    return sweep.call_count


def test_a_maze_nine_times_as_large_takes_hardly_more_sweeps():
    assert 0 < sweeps_of(ending.maze(240)) <= 1.4 * sweeps_of(ending.maze(80))


def test_sweeps_that_overshoot_too_far_only_cost_time():
    world = ending.maze(60)
    with mock.patch.object(gauss_seidel, "relaxation", return_value=np.full(3600, 2.5)):
        wild = rl.solve(world, 1)
    assert wild.values == pytest.approx(rl.solve(world, 1).values, abs=2e-6)


@pytest.mark.parametrize(("gamma", "tol"), [(0.9, 1e-6), (0.9999, 1e-9)])
def test_few_allowed_moves_give_the_same_answer_below_gamma_one(gamma, tol):
    world = rl.MDP.from_table(shuffled_game(2, back=0.05)[0])
    result = rl.solve(world, gamma, tol)
    assert np.array_equal(result.policy, rl.greedy(world, result.values, gamma))
    world.stored.allowed = None
    assert np.abs(result.values - rl.solve(world, gamma, tol).values).max() <= 2 * tol


@pytest.mark.parametrize("gain", [1, 1e-9])
def test_a_loop_that_gains_is_soon_left_to_the_careful_way(gain):
    def outcomes(place, action):
        if action == "quit":
            return [(1, place, -1000, True)]
        return [(0.5, max(place - 1, 0), gain), (0.5, min(place + 1, 2999), gain)]

    world = rl.MDP.from_rules(0, lambda place: ["quit", "wander"], outcomes)
    with mock.patch.object(policy_iteration, "certify", wraps=certify) as backups:
        quick = shortest_path.solve_quickly(world.stored, 1e-6)
    assert quick is None or quick[2] == np.inf
    assert backups.call_count < 60
