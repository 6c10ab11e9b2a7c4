"""Block Gauss-Seidel sweeps that spread outwards from the rewards, for large sparse worlds.

A synchronous sweep propagates a reward by one move. Backing up states in order of their distance
from it propagates it all the way, but costs a NumPy call for each distance. So distances 0, n, 2n,
... share a block, as do 1, n + 1, 2n + 1, ...: n calls cover n moves.
"""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from rlcourse.fast import graph
from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.storage.lookahead import lookahead
from rlcourse.storage.matrix import CSR
from rlcourse.storage.outcomes import starts

CALL_COST = 5_000  # the outcomes that could be summed in the time it takes to call on one block
Block = tuple[np.ndarray | slice, BellmanOperator]  # some states, and their operator


def sweep_blocks(blocks: list[Block], V: np.ndarray, omega: np.ndarray | None = None) -> np.ndarray:
    """The values after one sweep, in which each block reads what the ones before it wrote.

    With `omega`, each state moves that many times as far as its backup says.
    """
    V = V.copy()
    for states, part in blocks:
        new = part.best(lookahead(part.rewards, part.P, V, part.gamma))
        if omega is not None:
            new += (omega[states] - 1) * (new - V[states])
        V[states] = new
    return V


def relaxation(bellman: BellmanOperator, distance: np.ndarray) -> np.ndarray:
    """Each state's omega. A slip leads to a state that is swept later, and changes about as much.

    Allowing for all of that change, or for a large chance of a slip, would make the values swing.
    """
    P, distance = bellman.P, distance.astype(np.int32)
    slips = distance.take(P.indices) >= distance.take(bellman.states()).repeat(P.counts)
    chance = replace(P, data=P.data * slips) @ np.ones(P.width)
    least = -bellman.best(np.where(bellman.rewards > -np.inf, -chance, -1))
    return 1 / (1 - 0.85 * np.minimum(least, 0.2))


def without_self_loops(bellman: BellmanOperator) -> BellmanOperator:
    """An operator with the same fixed point, in which a move is repeated until it leaves."""
    if not isinstance(P := bellman.P, CSR):
        return bellman
    loops = np.flatnonzero(P.indices == bellman.states().repeat(P.counts))
    if not P.data.take(loops).any():
        return bellman
    factor = P.repeats(loops, bellman.gamma)
    data = np.repeat(bellman.gamma * factor, P.counts) * P.data
    data[loops] = 0
    return bellman._replace(gamma=1, rewards=bellman.rewards * factor, P=replace(P, data=data))


def distances(bellman: BellmanOperator, gain: np.ndarray, reach: float) -> np.ndarray:
    """The fewest moves from each state to one whose gain is near the largest; 0 past `reach`."""
    world, P = bellman.world, bellman.P
    entered = np.bincount(P.indices, minlength=world.n_states) > world.n_actions * world.absorbing
    gain = np.where(entered, gain, -np.inf)
    distance = graph.distances(P, bellman.states(), gain >= gain.max() / 2, world.small)
    return np.where(distance < reach, distance, 0).astype(int)


def make_blocks(bellman: BellmanOperator, distance: np.ndarray) -> tuple[np.ndarray, list[Block]]:
    """An order of the states, and the blocks to sweep V[order] with. Absorbing states are in none.

    In that order, the values that a block reads and writes lie together in memory.
    """
    world, P = bellman.world, bellman.P
    # More blocks mean fewer sweeps, but chance makes a few dozen necessary anyway.
    sweeps, depth = 2 if world.max_outcomes == 1 else 50, int(distance.max()) + 1
    count = math.sqrt(depth * len(P.data) / (sweeps * CALL_COST))
    count = min(math.ceil(count), depth, 255)
    # SciPy multiplies twice as fast when rows of equal length come together.
    kind = np.zeros(world.n_states, np.uint8)
    if bellman.indptr is None:
        for lengths in P.counts.astype(np.uint8).reshape(world.n_actions, -1):
            kind = 3 * kind + lengths
    block = np.where(world.absorbing, count, distance % count).astype(np.uint16)
    order = np.argsort(block * 256 + kind, kind="stable")
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))
    renumbered = bellman._replace(P=replace(P, indices=place[P.indices]))
    parts = [slice(*ends) for ends in pairwise(starts(np.bincount(block)[:count]).tolist())]
    return order, [(part, renumbered.only(order[part])) for part in parts if part.stop > part.start]
