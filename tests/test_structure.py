"""What `solve` gains from a model's structure changes no answer."""

import sys
from fractions import Fraction
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import rlcourse as rl
from rlcourse.fast import direct, evaluation, methods, shortlist
from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.storage import matrix, unique_rows

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
import textbook  # noqa: E402

SIZES = {
    "car rental": (8, 3),
    "savings": (260,),
    "inventory": (300, 70, 8),
    "bus engine": (3000,),
    "growth": (200, 1),
    "job search": (150,),
    "put option": (200,),
    "service queue": (3000,),
    "tandem queues": (52,),
    "machine repair": (2600,),
    "forest": (3000,),
    "dense random": (120, 4),
}


def arrays(name):
    return textbook.MODELS[name][0](*SIZES[name])


def q_by_hand(P, R, V, gamma):
    return R + gamma * np.transpose([chances @ V for chances in P])


LARGE = {"bus engine", "service queue", "tandem queues", "machine repair", "forest"}


@pytest.mark.parametrize(
    ("name", "scipy"), [(n, True) for n in SIZES] + [(n, False) for n in SIZES if n not in LARGE]
)
def test_textbook_models_satisfy_their_own_bellman_equation(name, scipy, monkeypatch):
    P, R = arrays(name)
    if not scipy:
        monkeypatch.delitem(sys.modules, "scipy.sparse")
        monkeypatch.setattr(matrix.CSR, "to_scipy", None)
        monkeypatch.setattr(matrix, "sparsetools", None)
    world = rl.MDP.from_arrays(P, R)
    for gamma in (0, 0.9, 0.999):
        result = rl.solve(world, gamma)
        Q = q_by_hand(P, R, result.values, gamma)
        assert np.abs(Q.max(axis=1) - result.values).max() <= 1.01e-6 * (1 - gamma)
        assert np.array_equal(result.policy, rl.greedy(world, result.values, gamma))
        assert rl.evaluate(world, result.policy, gamma) == pytest.approx(result.values, abs=1e-5)
    V = np.zeros(len(R))
    for _ in range(5):
        V = q_by_hand(P, R, V, 0.9).max(axis=1)
    assert rl.solve(world, 0.9, horizon=5).values == pytest.approx(V, rel=1e-12, abs=1e-12)


def test_equal_rows_are_kept_once_and_the_world_is_unchanged():
    P, R = arrays("inventory")
    world = rl.MDP.from_arrays(P, R)
    assert world.stored.P.unique.shape[0] == 301  # each stock, and the empty row
    assert np.allclose(world.transitions, sparse.vstack(P).toarray(), rtol=1e-14, atol=0)
    row = P[5][[20]]
    outcomes = [(p, s, R[20, 5], False) for p, s in zip(row.data, row.indices, strict=True)]
    assert np.allclose(world.outcomes(20, 5), outcomes, rtol=1e-14, atol=0)
    assert world.outcomes(299, 1) == [(1, 299, -np.inf, True)]
    again = rl.MDP(300, world.stored.table)  # as `from_rules` would give it
    assert again.stored.P.unique.shape[0] == 301


@pytest.mark.parametrize("piece", [unique_rows.PIECE, 1000])
def test_rows_that_differ_by_less_than_rounding_are_not_shared(piece, monkeypatch):
    monkeypatch.setattr(unique_rows, "PIECE", piece)
    P = np.zeros((40, 100, 100))
    P[..., :20], P[..., 20] = 0.05, 1e-300
    P[3, 7, 20], P[9, 2, 20:22] = 2e-300, (0, 1e-300)
    world = rl.MDP.from_arrays(P, np.zeros((100, 40)))
    assert isinstance(world.stored.P, matrix.UniqueRows)
    assert np.array_equal(world.transitions, P.reshape(-1, 100))


def test_a_world_does_not_share_the_callers_arrays():
    P, R = np.full((1, 2, 2), 0.5), np.ones((2, 1))
    world = rl.MDP.from_arrays(P, R)
    P[:], R[:] = 0, 0
    assert rl.solve(world, 0.5).values == pytest.approx([2, 2])


def test_a_best_action_that_no_shortlist_holds_is_still_found():
    P, R = textbook.savings(400)
    R[::7, 1] += 5 * np.isfinite(R[::7, 1])
    world = rl.MDP.from_arrays(P, R)
    with mock.patch.object(shortlist, "certify", wraps=shortlist.certify) as listed:
        values = rl.solve(world, 0.96).values
    assert listed.called
    assert q_by_hand(P, R, values, 0.96).max(axis=1) == pytest.approx(values, abs=5e-8)


@pytest.mark.parametrize("name", ["bus engine", "service queue"])
def test_a_model_in_a_line_needs_no_sparse_elimination(name):
    with mock.patch("scipy.sparse.linalg.splu", side_effect=AssertionError("it is not needed")):
        assert rl.solve(rl.MDP.from_arrays(*arrays(name)), 0.9999).bound <= 1e-6


def test_grids_are_swept_and_lines_are_not():
    def swept(world):
        return methods.suits_sweeps(BellmanOperator.of(world.stored, 0.99))

    assert swept(rl.warehouse(20, 25)) and swept(rl.gridworld(["G" + "." * 49] * 50, slip=0.2))
    assert not swept(rl.gridworld(["G" + "." * 2999], slip=0.2))


@pytest.mark.parametrize("name", ["inventory", "dense random"])
def test_large_values_are_rescued_where_rows_are_shared_or_dense(name):
    P, R = arrays(name)
    plain = rl.solve(rl.MDP.from_arrays(P, R), 0.999, 1e-8)
    scaled = rl.solve(rl.MDP.from_arrays(P, R * 2**8), 0.999)
    assert np.abs(scaled.values / 2**8 - plain.values).max() <= plain.bound + scaled.bound


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(below=st.integers(0, 4), above=st.integers(0, 4), seed=st.integers(0, 10**6))
def test_a_band_is_solved_as_numpy_solves_it(below, above, seed):
    rng, n = np.random.default_rng(seed), 150
    P = np.triu(np.tril(rng.random((n, n)), above), -below)
    P, r = P / P.sum(axis=1, keepdims=True), rng.normal(size=n)
    with mock.patch.object(direct, "_banded_lu", wraps=direct._banded_lu) as banded:
        x = direct.cheapest(matrix.to_csr(P), thorough=False).invert(0.99)(r)
    assert banded.called or not (below or above)
    assert x == pytest.approx(np.linalg.solve(np.eye(n) - 0.99 * P, r))


def test_the_end_of_a_one_way_chain_is_worth_exactly_nothing():
    state = np.tile(np.arange(3000), 2)
    after = np.maximum(state - np.repeat([1, 8], 3000), 0)
    world = rl.MDP.from_outcomes(3000, 1, state, 0, 0.5, after, -1.0 * (state > 0))
    assert rl.evaluate(world, np.zeros(3000, int), 0.999)[0] == 0


@pytest.mark.parametrize(("reward", "stay"), [(1e300, 1 - 1e-10), (1e307, 0)])
def test_values_that_overflow_at_gamma_one_say_so(reward, stay):
    rng, state = np.random.default_rng(0), np.arange(600)[:, None]
    after = np.hstack([state, rng.integers(600, size=(600, 3))])
    chances = np.array([stay, *(1 - stay) * np.array([0.5, 0.499, 0.001])])
    columns = np.broadcast_arrays(state, 0, chances, after, reward, np.arange(4) == 3)
    with pytest.raises(ValueError, match="too large for floating point"):
        rl.solve(rl.MDP.from_outcomes(600, 1, *columns), 1)


def test_one_successor_each_is_solved_as_numpy_solves_it():
    rng, n = np.random.default_rng(0), 300
    P, r = np.eye(n)[rng.integers(n, size=n)] * (rng.random((n, 1)) < 0.99), rng.normal(size=n)
    x = direct.cheapest(matrix.to_csr(P), thorough=False).invert(0.9999)(r)
    assert x == pytest.approx(np.linalg.solve(np.eye(n) - 0.9999 * P, r))


def test_a_huge_cost_in_place_of_a_forbidden_move_changes_nothing():
    P, R = arrays("inventory")
    forbidden = np.isneginf(R)
    stays = [sparse.diags_array(1.0 * column) for column in forbidden.T]
    costly = rl.MDP.from_arrays([p + stay for p, stay in zip(P, stays, strict=True)], R.clip(-1e10))
    plain, result = rl.solve(rl.MDP.from_arrays(P, R), 0.9999), rl.solve(costly, 0.9999)
    assert np.abs(result.values - plain.values).max() <= plain.bound + result.bound


def test_a_slowly_moving_threshold_is_left_to_policy_iteration():
    with mock.patch.object(
        methods, "_sweep_until_slow", side_effect=AssertionError("sweeps take ages")
    ):
        assert rl.solve(rl.MDP.from_arrays(*textbook.service_queue(50_000)), 0.9999).bound <= 1e-6


def test_evaluating_values_that_overflow_says_so():
    P, R = arrays("tandem queues")
    with pytest.raises(ValueError, match="too large for floating point"):
        rl.evaluate(rl.MDP.from_arrays(P, R * 1e305), np.zeros(len(R), int), 0.9999)


def test_long_rows_near_gamma_one_are_proved_when_the_rewards_are_given_as_they_are():
    """Every state leads to any other alike, so V = R + gamma * mean(R) / (1 - gamma)."""
    R, gamma = 1024.0 * np.random.default_rng(0).choice([-1, 1], 512), 0.9999
    result = rl.solve(rl.MDP.from_arrays(np.full((1, 512, 512), 1 / 512), R), gamma)
    later = Fraction(gamma) * Fraction(R.mean()) / (1 - Fraction(gamma))
    errors = [abs(Fraction(v) - Fraction(r) - later) for v, r in zip(result.values, R, strict=True)]
    assert max(errors) <= result.bound <= 1e-6


@pytest.mark.parametrize("walls", [0, 0.2])
def test_a_maze_with_no_goal_is_evaluated_at_once(walls):
    cells = np.random.default_rng(0).choice([".", "#"], (60, 60), p=[1 - walls, walls])
    world = rl.gridworld(cells, slip=0.2)
    with mock.patch.object(evaluation, "solve_linear", side_effect=AssertionError("not needed")):
        values = rl.evaluate(world, np.zeros(3600), 0.99)
    assert values == pytest.approx(-100.0 * ~world.terminal, abs=1e-10)


def in_stages(seed, backwards, strays=0):
    """Stages of uneven sizes, whose moves lead to the next stage or to an absorbing state."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(200, 600, 12)
    edges, n = np.append(0, sizes.cumsum()), sizes.sum() + 1
    stage, P = np.repeat(np.arange(12), sizes)[:, None], []
    for _ in range(4):
        after = edges[stage + 1] + rng.integers(np.append(sizes, 1)[stage + 1], size=(n - 1, 3))
        after = np.vstack([np.where(rng.random(after.shape) < 0.2, n - 1, after), [n - 1] * 3])
        chances = rng.dirichlet(np.ones(3), n)
        after[:strays, :2], chances[:strays] = (0, edges[2] - 1), (1e-5, 0.5, 0.5 - 1e-5)
        P.append(textbook.matrix((n, n), np.arange(n)[:, None], after, chances))
    R = rng.normal(size=(n, 4))
    return ([p[::-1][:, ::-1] for p in P], R[::-1]) if backwards else (P, R)


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_world_in_stages_is_solved_by_one_backup_of_each(seed, backwards):
    P, R = in_stages(seed, backwards)
    with mock.patch.multiple(methods, PolicyIteration=None, _sweep_until_slow=None):
        values = rl.solve(rl.MDP.from_arrays(P, R), 0.99).values
    assert q_by_hand(P, R, values, 0.99).max(axis=1) == pytest.approx(values, abs=1e-11)


def test_rare_moves_back_to_an_earlier_stage_only_cost_time():
    P, R = in_stages(0, False, strays=50)
    values = rl.solve(rl.MDP.from_arrays(P, R), 0.99).values
    assert q_by_hand(P, R, values, 0.99).max(axis=1) == pytest.approx(values, abs=2e-8)
