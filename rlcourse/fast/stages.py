"""Backward induction, for a world that never returns to a state it has left, as in most games.

The first stage is the states that nothing leads to, the second is those that only the first leads
to, and so on (Kahn, 1962). One backup of each, from the last to the first, finds V*.
"""

import numpy as np

from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.fast.direct import sweep_cost
from rlcourse.fast.gauss_seidel import Block, without_self_loops
from rlcourse.storage.matrix import add_to_columns

STAGE_COST = 80_000  # of the NumPy calls that go with any stage, however small
RARE = 1e-11  # a smaller chance is overlooked. The stages are only a guess, which is then tested.


def find_stages(bellman: BellmanOperator) -> list[Block]:
    """The stages, the last one first; [] if the world has loops, or too many stages."""
    world, P, n = bellman.world, bellman.P, bellman.world.n_states
    # Policy iteration would take six rounds or so, each a backup and some 25 sweeps of a policy.
    most = 6 * sweep_cost(P) * (1 + 25 * n / P.shape[0]) / STAGE_COST
    if world.continuing or sweep_cost(P) < STAGE_COST / 2:
        return []
    if world.shorter_reach():  # moves go both up and down the states' numbers
        if bellman.gamma < 1 - 1e-12:  # there are likely loops, and the search would be felt
            return []
        most *= 3  # policy iteration would be slower
    before, after = world.sample_of_moves()
    if np.abs(after - before).sum() * most <= n * len(before):  # the moves are too short
        return []
    bellman = without_self_loops(bellman)
    stages: list[Block] = []
    inflow = np.where(world.absorbing, np.inf, 0)
    add_to_columns(inflow, bellman.P, 1)
    while (states := np.flatnonzero(inflow < RARE)).size and len(stages) < most:
        stages.append((states, part := bellman.only(states)))
        add_to_columns(inflow, part.P, -1)
        inflow[states] = np.inf
    return stages[::-1] if inflow.min() == np.inf else []
