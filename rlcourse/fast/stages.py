"""Backward induction, for a world whose states come in stages: years of a life, days to a flight.

If each stage is a run of states that leads only to stages further on, then one backup of each
stage, from the last to the first, finds V*. The stages are only a guess, which `certify` tests.
"""

from typing import Any

import numpy as np

from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.fast.direct import sweep_cost
from rlcourse.storage.lookahead import lookahead
from rlcourse.storage.matrix_form import rows_from

STAGE_COST = 80_000  # of the NumPy calls that go with any stage, however small


def find_stages(bellman: BellmanOperator) -> list[np.ndarray]:
    """The states of each stage, the last stage first; [] if there are none, or too many."""
    world, P, n = bellman.world, bellman.P, bellman.world.n_states
    if sweep_cost(P) < STAGE_COST / 2:
        return []
    # Policy iteration would take six rounds or so, each a backup and some 25 sweeps of a policy.
    most = 6 * sweep_cost(P) * (1 + 25 / world.n_actions) / STAGE_COST
    # A sample of the moves shows whether they all go one way, and far enough.
    rows = np.random.default_rng(0).integers(P.shape[0], size=32)
    ahead = _mean_landing(P[rows], np.arange(n), world.absorbing) - rows % n
    ahead = ahead[~np.isnan(ahead)]
    if not ahead.size or (ahead.min() < 1 and ahead.max() > -1) or abs(ahead.mean()) * most < n:
        return []
    states = np.arange(n) if ahead[0] > 0 else np.arange(n)[::-1]  # in the order of play
    nearest = np.fmin.reduce(_mean_landing(P, states, world.absorbing).reshape(-1, n), initial=n)
    # No state from the k-th on leads to a place before reach[k].
    reach = np.minimum.accumulate(nearest[states][::-1])[::-1]
    stages: list[np.ndarray] = []
    end = n
    while end > 0:
        begin = int(reach.searchsorted(end - 0.5))
        if begin >= end or len(stages) > most:
            return []
        stages.append(np.sort(states[begin:end]))
        end = begin
    return stages


def _mean_landing(P: Any, places: np.ndarray, absorbing: np.ndarray) -> np.ndarray:
    """For each row, the mean of `places` over its successors that do not absorb; NaN if none."""
    with np.errstate(invalid="ignore"):
        return (P @ np.where(absorbing, 0.0, places)) / (P @ (1.0 - absorbing))


def back_up_stages(bellman: BellmanOperator, stages: list[np.ndarray], V: np.ndarray) -> np.ndarray:
    """The values after each stage is backed up in turn. V must be right in absorbing states."""
    V = V.copy()
    for states in stages:
        rows = rows_from(states, bellman.P)
        Q = lookahead(bellman.rewards.take(rows), bellman.P[rows], V, bellman.gamma)
        V[states] = np.maximum.reduce(Q.reshape(-1, len(states)))
    return V
