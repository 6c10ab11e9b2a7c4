"""Block Gauss-Seidel sweeps that spread outwards from the rewards, for large sparse worlds.

A synchronous sweep propagates a reward by one move. Backing up states in order of their distance
from it propagates it all the way, but costs a NumPy call for each distance. So distances 0, n, 2n,
... share a block, as do 1, n + 1, 2n + 1, ...: n calls cover n moves.
"""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rlcourse.fast import graph
from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.fast.preconditioners import repeats
from rlcourse.storage.lookahead import lookahead
from rlcourse.storage.matrix_form import rows_from

CALL_COST = 5_000  # the outcomes that could be summed in the time it takes to call on one block


class Block(NamedTuple):
    """Some states, and the rows of their actions with gamma multiplied in."""

    states: np.ndarray
    rewards: np.ndarray
    discounted: Any


def sweep_blocks(blocks: list[Block], V: np.ndarray) -> np.ndarray:
    """The values after one sweep, in which each block reads what the ones before it wrote."""
    V = V.copy()
    for states, rewards, discounted in blocks:
        V[states] = np.maximum.reduce(lookahead(rewards, discounted, V, 1).reshape(-1, len(states)))
    return V


def distances(bellman: BellmanOperator, gain: np.ndarray, reach: int) -> np.ndarray:
    """The fewest moves from each state to one whose gain is near the largest; 0 past `reach`."""
    world, P = bellman.world, bellman.P
    entered = np.bincount(P.indices, minlength=world.n_states) > world.n_actions * world.absorbing
    gain = np.where(entered, gain, -np.inf)
    source = np.tile(np.arange(world.n_states, dtype=np.int32), world.n_actions)
    distance = graph.distances(P, source, gain >= gain.max() / 2, world.small)
    return np.where(distance <= reach, distance, 0).astype(int)


def make_blocks(bellman: BellmanOperator, distance: np.ndarray) -> list[Block]:
    """Blocks of all the states that are not absorbing, in the order to sweep them."""
    world, P = bellman.world, bellman.P
    # More blocks mean fewer sweeps, but chance makes a few dozen necessary anyway.
    sweeps, depth = 2 if world.max_outcomes == 1 else 50, int(distance.max()) + 1
    count = math.sqrt(depth * len(P.data) / (sweeps * CALL_COST))
    count = min(math.ceil(count), depth, 256)

    # SciPy multiplies twice as fast when rows of equal length come together.
    kind = np.zeros(world.n_states, np.uint8)
    for lengths in P.counts.reshape(world.n_actions, -1).astype(np.uint8):
        kind = 3 * kind + lengths
    states = np.flatnonzero(~world.absorbing)
    block = (distance[states] % count).astype(np.uint16)
    states = states[np.argsort(block * 256 + kind[states], kind="stable")]
    groups = np.split(states, np.cumsum(np.bincount(block)))
    return [_block(bellman, group) for group in groups if group.size]


def _block(bellman: BellmanOperator, states: np.ndarray) -> Block:
    rows = rows_from(states, bellman.P)
    P = bellman.P[rows]
    row, own = P.rows(), np.tile(states.astype(np.int32), bellman.world.n_actions)
    stays = P.indices == own.take(row)
    factor = repeats(P, row, stays, bellman.gamma)
    data = np.repeat(bellman.gamma * factor, P.counts) * P.data
    data[stays] = 0
    return Block(states, bellman.rewards.take(rows) * factor, replace(P, data=data))
