"""`solve` meets its tolerance with a true bound, by every method and on every form of matrix."""

import subprocess
import sys
from unittest import mock

import numpy as np
import pytest
from exact import distance, exact_optimum, exact_values, random_table
from hypothesis import given, settings
from hypothesis import strategies as st

import rlcourse as rl
from rlcourse.fast import gauss_seidel, progress_bar
from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.storage import matrix

GRIDS = [
    (
        "...G/..../..../....",
        {},
        0.9,
        [
            [6.2, 8.0, 10.0, 0.0],
            [4.58, 6.2, 8.0, 10.0],
            [3.122, 4.58, 6.2, 8.0],
            [1.8098, 3.122, 4.58, 6.2],
        ],
    ),
    (
        "...G/..../..../....",
        {"slip": 0.2},
        0.9,
        [
            [4.51177916, 6.70816853, 9.25756625, 0.0],
            [3.06486326, 4.87761848, 6.93761433, 9.25756625],
            [1.63242037, 3.0977888, 4.87761848, 6.70816853],
            [0.35413242, 1.63242037, 3.06486326, 4.51177916],
        ],
    ),
    (
        "...G/..../..#./....",
        {},
        0.9,
        [
            [6.2, 8.0, 10.0, 0.0],
            [4.58, 6.2, 8.0, 10.0],
            [3.122, 4.58, 0.0, 8.0],
            [1.8098, 3.122, 4.58, 6.2],
        ],
    ),
    (
        "...G/..../..#./....",
        {"slip": 0.2},
        0.9,
        [
            [4.5507783, 6.7415025, 9.27966102, 0.0],
            [3.19251612, 5.03790385, 7.16101695, 9.27966102],
            [1.72950333, 3.0581825, 0.0, 6.92848284],
            [0.41770953, 1.49859194, 2.87896317, 4.66770806],
        ],
    ),
    (
        "....../....../....../SXXXXG",
        {"pit_reward": -50},
        0.95,
        [
            [0.95011888, 2.05275672, 3.21342812, 4.4351875, 5.72125, 7.075],
            [2.05275672, 3.21342812, 4.4351875, 5.72125, 7.075, 8.5],
            [3.21342812, 4.4351875, 5.72125, 7.075, 8.5, 10.0],
            [2.05275672, 0.0, 0.0, 0.0, 0.0, 0.0],
        ],
    ),
    (
        "....../....../....../SXXXXG",
        {"slip": 0.2, "pit_reward": -50},
        0.95,
        [
            [-1.40028835, -0.19076517, 1.07797374, 2.40033793, 3.76886708, 5.1725972],
            [-1.28715185, 0.08523662, 1.59273058, 3.24175629, 5.04895619, 7.00415538],
            [-2.30425562, -1.12753616, 0.27987679, 1.8580788, 3.87111291, 9.02514445],
            [-8.40623644, 0.0, 0.0, 0.0, 0.0, 0.0],
        ],
    ),
]


@pytest.mark.parametrize(("layout", "options", "gamma", "values"), GRIDS)
def test_reference_grids(layout, options, gamma, values):
    result = rl.solve(rl.gridworld(layout.split("/"), **options), gamma, 1e-9)
    assert result.values == pytest.approx(np.ravel(values), abs=1e-8)
    assert not result.values[result.world.terminal].any()


def forest(states):
    P = np.zeros((2, states, states))
    P[0, range(states), np.minimum(np.arange(states) + 1, states - 1)] = 0.9
    P[:, :, 0] = [[0.1], [1]]
    return rl.MDP.from_arrays(P, [[0, 0]] + [[0, 1]] * (states - 2) + [[4, 2]])


def test_the_forest_has_its_published_values():
    assert rl.solve(forest(3), 0.9).values == pytest.approx([26.244, 29.484, 33.484])
    assert rl.solve(forest(3), 0.96).values == pytest.approx([74.6496, 78.1056, 82.1056])


def test_sutton_and_bartos_grid_with_two_jumps():
    def outcome(state, down, right):
        row, column = state // 5 + down, state % 5 + right
        if state in (1, 3):
            return {1: (21, 10), 3: (13, 5)}[state]
        return (5 * row + column, 0) if 0 <= row < 5 and 0 <= column < 5 else (state, -1)

    moves = [(-1, 0), (1, 0), (0, -1), (0, 1)]
    table = [[[(1, *outcome(s, *move), False)] for move in moves] for s in range(25)]
    values = rl.solve(rl.MDP.from_table(table), 0.9).values.reshape(5, 5).round(1)
    assert values[0].tolist() == [22.0, 24.4, 22.0, 19.4, 17.5]
    assert values[4].tolist() == [14.4, 16.0, 14.4, 13.0, 11.7]


def shared(rows):
    """The same matrix by way of a shuffled copy of its rows."""
    order = np.random.default_rng(0).permutation(rows.shape[0])
    return matrix.UniqueRows(rows[order], np.argsort(order))


FORMS = [matrix.CSR.dense, matrix.to_ell, matrix.to_csr, shared]


@pytest.mark.parametrize("form", FORMS)
@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(
    seed=st.integers(0, 10**6),
    scale=st.sampled_from([1e-200, 1e-6, 1, 1e3, 1e9, 1e200]),
    gamma=st.sampled_from([0, 0.5, 0.9, 0.99, 0.999, 0.9999]) | st.floats(0, 0.9999),
    digits=st.integers(0, 17),
    endings=st.booleans(),
)
def test_the_bound_is_true_in_exact_arithmetic(form, seed, scale, gamma, digits, endings):
    table = random_table(seed, scale, endings)
    with mock.patch.object(matrix, "fastest", lambda rows, _: form(rows)):
        world, tol = rl.MDP.from_table(table), scale / (1 - gamma) / 10**digits
        try:
            result = rl.solve(world, gamma, tol)
        except ValueError as error:
            assert digits > 13 and "floating point" in str(error)
            return
    exact = exact_optimum(table, gamma)
    assert distance(result.values, exact) <= result.bound <= tol
    earned = exact_values(table, result.policy, gamma)
    assert distance(earned, exact) <= 2 * tol + 1e-11 * scale / (1 - gamma) ** 2


def test_large_values_still_meet_the_default_tolerance():
    table = [[[(0.3, 0, 900, False), (0.7, 1, 900, False)]], [[(1, 0, 700, False)]]]
    result = rl.solve(rl.MDP.from_table(table), 0.9999)
    assert distance(result.values, exact_optimum(table, 0.9999)) <= result.bound <= 1e-6


def test_a_huge_penalty_on_an_unused_action_costs_no_accuracy():
    result = rl.solve(rl.MDP.from_arrays([[[1]], [[1]]], [[-1e30, 1]]), 0.99)
    assert result.values == pytest.approx([100], abs=1e-6)


def test_rewards_that_cancel_are_counted_in_the_bound():
    table = [[[(0.1, 0, 9e9, False), (0.9, 0, -1e9, False)]]]
    result = rl.solve(rl.MDP.from_table(table), 0.9, 1e-3)
    assert 0 < distance(result.values, exact_optimum(table, 0.9)) <= result.bound


@pytest.mark.parametrize("states", [500, 20_000])
def test_a_state_that_leads_everywhere(states):
    """Count down to 0, which pays 1 and restarts anywhere. The values have a closed form."""
    gamma, each = 0.999, np.arange(states)
    source, after = np.append(0 * each, each[1:]), np.append(each, each[:-1])
    chance = np.where(source == 0, 1 / states, 1)
    world = rl.MDP.from_outcomes(states, 1, source, 0, chance, after, source == 0)
    exact = gamma**each / (1 - gamma * np.mean(gamma**each))
    assert rl.solve(world, gamma).values == pytest.approx(exact, abs=1e-6)
    assert rl.evaluate(world, 0 * each, gamma) == pytest.approx(exact, abs=1e-9)


def test_a_slowly_mixing_web_is_evaluated_without_elimination():
    world = scattered(20_000, 2, 20_000)
    with mock.patch("scipy.sparse.linalg.splu", side_effect=AssertionError("it would fill in")):
        values = rl.evaluate(world, np.zeros(20_000), 0.9999)
    assert rl.q_values(world, values, 0.9999)[:, 0] == pytest.approx(values, abs=1e-10)


def test_one_huge_value_does_not_blur_the_others():
    world = scattered(3000, 3, 3000)
    table, stay = world.stored.table, world.stored.table.rows() % 3000 == 0
    table = table._replace(done=table.next_state == 0)  # nothing goes on from state 0
    plain = rl.evaluate(rl.MDP(3000, table), np.zeros(3000), 0.99)
    table = table._replace(reward=np.where(stay, -1e14, table.reward))
    assert rl.evaluate(rl.MDP(3000, table), np.zeros(3000), 0.99)[1:] == pytest.approx(plain[1:])


def maze(size, letters=".#", chances=(0.8, 0.2), **options):
    cells = np.random.default_rng(0).choice(list(letters), (size, size), p=chances)
    cells[:3, :3], cells[0, 0] = ".", "G"
    return rl.gridworld(cells, **options)


def scattered(states, successors, reach, ending=0.0):
    """Each move goes to a few random states within `reach`, round a ring."""
    rng = np.random.default_rng(1)
    state, action, _ = np.indices((states, 3, successors))
    after = (state + rng.integers(-reach, reach + 1, state.shape)) % states
    chances = rng.dirichlet(np.ones(successors), (states, 3))
    reward, done = rng.normal(size=state.shape), rng.random(state.shape) < ending
    return rl.MDP.from_outcomes(states, 3, state, action, chances, after, reward, done)


LARGER = {
    "small maze": lambda: maze(30, slip=0.2),
    "small maze, paid to stay": lambda: maze(25, ".#X", (0.7, 0.2, 0.1), slip=0.2, step_reward=1),
    "dry maze": lambda: maze(60),
    "maze with pits": lambda: maze(60, ".#X", (0.78, 0.2, 0.02), slip=0.2),
    "paid to stay": lambda: maze(60, ".#X", (0.7, 0.2, 0.1), slip=0.2, step_reward=1),
    "nothing to gain": lambda: maze(60, goal_reward=0, step_reward=0),
    "all walls": lambda: rl.gridworld(["#" * 60] * 60),
    "two prizes": lambda: rl.chain(3000, 10, 1),
    "mixes fast": lambda: scattered(3000, 4, 3000),
    "mixes fast, ends": lambda: scattered(3000, 4, 3000, ending=0.001),
    "mixes slowly": lambda: scattered(3000, 3, 1),
    "cycles": lambda: scattered(3000, 1, 3000),
    "dense": lambda: scattered(100, 100, 100),
    "forest": lambda: forest(300),
}


@pytest.mark.parametrize("gamma", [0, 0.9, 0.9999])
@pytest.mark.parametrize("make", LARGER.values(), ids=LARGER)
def test_larger_worlds_satisfy_an_independent_bellman_equation(make, gamma):
    world = make()
    table, n = world.stored.table, world.n_states
    rows = np.repeat(np.arange(n * world.n_actions), np.diff(table.indptr))

    def backups(V):
        terms = table.probability * (table.reward + gamma * ~table.done * V[table.next_state])
        return np.bincount(rows, terms).reshape(-1, n)

    result = rl.solve(world, gamma)
    assert np.abs(backups(result.values).max(axis=0) - result.values).max() <= (1 - gamma) * 1e-6
    assert not result.values[world.terminal].any()
    values = rl.evaluate(world, result.policy, gamma)
    assert backups(values)[result.policy, range(n)] == pytest.approx(values, rel=1e-12, abs=1e-10)
    assert values == pytest.approx(result.values, abs=2e-6 + 1e-12 / (1 - gamma) ** 2)


def test_distances_count_the_moves_to_the_best_reward():
    world = rl.gridworld(["G" + "." * 59] + ["." * 60] * 59, slip=0.2)
    gain = np.maximum(world.rewards.max(axis=1), 0)
    rows, columns = np.indices(world.shape)
    moves = (rows + columns - 1).ravel()[1:]
    for reach in (0, 40, 1000):
        found = gauss_seidel.distances(BellmanOperator.of(world.stored, 0.9), gain, reach)
        assert np.array_equal(found[1:], np.where(moves < reach, moves, 0))


def test_ordered_sweeps_cross_a_maze_in_far_fewer_sweeps_than_it_has_steps():
    with mock.patch.object(gauss_seidel, "sweep_blocks", wraps=gauss_seidel.sweep_blocks) as sweep:
        rl.solve(maze(100), 0.999)
    assert 0 < sweep.call_count <= 16  # synchronous sweeps need about 200


@pytest.mark.parametrize(
    ("world", "gamma", "tol", "message"),
    [
        (rl.gridworld(slip=0.2), 0.9, 1e-17, "tol=1e-17 is below what floating point can promise"),
        (rl.gridworld(goal_reward=1e15), 0.9, 1e-6, "below what floating point can promise"),
        (rl.gridworld(), 0.9, 5e-324, "below what floating point can promise"),
        (rl.gridworld(goal_reward=1e308), 0.9, 1e-6, "too large for floating point"),
        (rl.gridworld(), 1 - 1e-16, 1e-6, "too close to 1"),
        (rl.gridworld(), 0.9, 0, "tol must be above 0"),
        (rl.gridworld(), 0.9, np.nan, "tol must be a finite number"),
        (rl.gridworld(), -0.1, 1e-6, "gamma must be between 0 and 1"),
        (rl.gridworld(), 99, 1e-6, "gamma must be between 0 and 1"),
        (rl.gridworld(), np.nan, 1e-6, "gamma must be a finite number"),
        ("...G", 0.9, 1e-6, "A world is needed here.* str"),
    ],
)
def test_what_cannot_be_promised_is_refused(world, gamma, tol, message):
    with pytest.raises(ValueError, match=message):
        rl.solve(world, gamma, tol)


def test_only_a_long_solve_of_a_large_world_shows_a_bar(monkeypatch):
    small, large = maze(20, slip=0.2), maze(60, slip=0.2)
    with mock.patch("tqdm.auto.tqdm", return_value=mock.Mock(n=0)) as tqdm:
        monkeypatch.setattr(progress_bar, "DELAY", 1e9)
        rl.solve(large, 0.99)
        monkeypatch.setattr(progress_bar, "DELAY", 0)
        rl.solve(small, 0.99)
        tqdm.assert_not_called()
        rl.solve(large, 0.99)
    shown = [call.args[0] for call in tqdm.return_value.update.call_args_list]
    assert any(0 < percent < 100 for percent in shown) and shown[-1] == 100
    tqdm.return_value.close.assert_called_once()


def test_a_small_world_needs_numpy_alone():
    script = """
import sys, rlcourse as rl
for world in rl.gridworld(["S" + "." * 48 + "G"] + ["." * 50] * 49, slip=0.2), rl.chain():
    rl.evaluate(world, rl.solve(world, 0.99).policy, 0.99), world.transitions, world.terminal
heavy = {"scipy", "tqdm", "gymnasium", "matplotlib", "IPython", "ipywidgets", "nbgrader"}
print(sorted(heavy & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"[]"


def test_a_result_shows_itself_without_an_address():
    result = rl.solve(rl.gridworld(), 0.9)
    assert repr(result) == "Result(GridWorld(4x4, slip=0), gamma=0.9)"
    assert (
        result._repr_mimebundle_()
        == rl.draw(result.world, result.values, result.policy)._repr_mimebundle_()
    )


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(
    seed=st.integers(0, 10**6),
    gamma=st.sampled_from([0, 0.5, 0.99, 0.9999]),
    digits=st.integers(8, 16),
    full=st.booleans(),
)
def test_the_bound_is_true_for_arrays_with_huge_costs(seed, gamma, digits, full):
    rng, n = np.random.default_rng(seed), 6
    P = rng.dirichlet(np.ones(n), (3, n)) * (
        full | (rng.random((3, n, n)) < 0.7) | np.eye(n, dtype=bool)
    )
    P = np.round(P / P.sum(axis=2, keepdims=True) * 2**52) / 2**52
    P[:, range(n), range(n)] += 1 - P.sum(axis=2)  # now each row sums to exactly 1
    R = np.where(rng.random((n, 3)) < [0, 0.3, 0.3], -1e10, rng.normal(size=(n, 3)))
    tol = 1 / (1 - gamma) / 10**digits
    try:
        result = rl.solve(rl.MDP.from_arrays(P, R), gamma, tol)
    except ValueError as error:
        assert digits > 13 and "floating point" in str(error)
        return
    table = [
        [[(P[a, s, after], after, R[s, a], False) for after in range(n)] for a in range(3)]
        for s in range(n)
    ]
    assert distance(result.values, exact_optimum(table, gamma)) <= result.bound <= tol
