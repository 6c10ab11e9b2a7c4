"""Sweeps in place and GMRES, against dense algebra. A fault in them would only show as slowness."""

import sys
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from rlcourse.fast import gmres
from rlcourse.fast.preconditioners import NeumannSeries, SymmetricGaussSeidel
from rlcourse.storage.matrix import CSR, to_csr
from rlcourse.storage.outcomes import starts

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=50)
KINDS = [NeumannSeries, SymmetricGaussSeidel, partial(SymmetricGaussSeidel, modified=True)]
seeds = st.integers(0, 10**6)


def untidy(rng, height, width, shortest=0):
    """Rows that sum to 1 or are empty, in no order, and may name a column twice."""
    counts = rng.integers(shortest, 6, height)
    row = np.repeat(np.arange(height), counts)
    weights = rng.random(len(row))
    columns = rng.integers(width, size=len(row), dtype=np.int32)
    return CSR(starts(counts), weights / np.bincount(row, weights)[row], columns, width)


def written_out(P):
    array = np.zeros(P.shape)
    np.add.at(array, (P.rows(), P.indices), P.data)
    return array


@seeded
@given(seeds)
def test_a_sweep_in_place_reads_what_it_has_written(seed):
    rng = np.random.default_rng(seed)
    P, x = untidy(rng, 30, 30), rng.normal(size=30)
    by_hand = x.copy()
    for i, row in enumerate(written_out(P)):
        by_hand[i] += row @ by_hand
    assert P.sweep_in_place(x) is x and x == pytest.approx(by_hand)


@pytest.mark.parametrize("scipy", [True, False])
def test_scipys_loops_and_numpy_agree_with_an_array(scipy, monkeypatch):
    if not scipy:
        monkeypatch.delitem(sys.modules, "scipy.sparse")
    rng = np.random.default_rng(0)
    P, x = untidy(rng, 3000, 40), rng.normal(size=40)
    array = written_out(P)
    rows = rng.integers(3000, size=2000)
    assert P @ x == pytest.approx(array @ x)
    assert np.array_equal(written_out(P[rows]), array[rows])
    assert np.array_equal(written_out(P.only(P.indices < 7)), array * (np.arange(40) < 7))
    assert P[rows[:0]].shape == (0, 40)


def test_scipys_loops_are_never_sent_outside_an_array():
    P = untidy(np.random.default_rng(0), 20, 20)
    for short in (P.__matmul__, P.sweep_in_place):
        with pytest.raises(ValueError, match="19"):
            short(np.zeros(19))
    for row in (-1, 20):
        with pytest.raises(IndexError):
            P[np.array([3, row])]


@pytest.mark.parametrize("kind", KINDS)
@seeded
@given(seeds, st.floats(0, 0.999))
def test_a_preconditioner_restates_the_same_equation(kind, seed, gamma):
    rng = np.random.default_rng(seed)
    P, y = untidy(rng, 30, 30), rng.normal(size=30)
    preconditioner = kind(P, gamma)
    change = preconditioner.right_solve(y)
    cancelled = change - gamma * written_out(P) @ change
    assert preconditioner.matvec(y) == pytest.approx(preconditioner.left_solve(cancelled), abs=1e-9)


@pytest.mark.parametrize("side", [np.tril, np.triu])
def test_moves_that_go_one_way_or_stay_take_one_step(side):
    rng = np.random.default_rng(0)
    P, r = side(rng.random((200, 200))), rng.normal(size=200)
    P /= P.sum(axis=1, keepdims=True)
    x, steps, reached = gmres.cycle(SymmetricGaussSeidel(to_csr(P), 0.9999), r, 1e-9, 30, False)
    assert steps == 1 and reached
    assert x == pytest.approx(np.linalg.solve(np.eye(200) - 0.9999 * P, r))


def test_a_long_game_with_setbacks_takes_few_steps_once_they_count_as_self_loops():
    P = to_csr(sparse.diags_array([0.2, 0.8], offsets=[-1, 1], shape=(5000, 5000)).tocsr())
    r = np.ones(5000)
    assert gmres.cycle(SymmetricGaussSeidel(P, 1, modified=True), r, 1e-9, 30, False)[2]
    assert not gmres.cycle(SymmetricGaussSeidel(P, 1), r, 0.1, 30, False)[2]


def test_a_long_cycle_takes_a_few_steps_where_synchronous_sweeps_fail():
    P = to_csr(sparse.csr_array(np.roll(np.eye(2000), 1, axis=1)))
    r = np.random.default_rng(0).normal(size=2000)
    assert gmres.cycle(SymmetricGaussSeidel(P, 0.9999), r, 1e-9, 3, False)[2]
    assert not gmres.cycle(NeumannSeries(P, 0.9999), r, 1e-9, 30, False)[2]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("continuing", [False, True])
@seeded
@given(seeds)
def test_gmres_finds_the_values_or_in_an_endless_world_their_differences(kind, continuing, seed):
    rng = np.random.default_rng(seed)
    P, r = untidy(rng, 25, 25, shortest=int(continuing)), rng.normal(size=25)
    x, _, reached = gmres.cycle(kind(P, 0.95), r, 1e-10, 30, continuing)
    error = x - np.linalg.solve(np.eye(25) - 0.95 * written_out(P), r)
    assert reached and (np.ptp(error) if continuing else np.abs(error).max()) < 1e-6


@pytest.mark.parametrize("continuing", [False, True])
def test_no_residual_needs_no_change(continuing):
    P = untidy(np.random.default_rng(0), 25, 25, shortest=1)
    x, _, reached = gmres.cycle(SymmetricGaussSeidel(P, 0.9), np.zeros(25), 1e-10, 30, continuing)
    assert reached and not x.any()
