"""A greedy policy that does not stay in a free loop."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.bellman import best_actions
from rlcourse.checks.compare import shape
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import ENDLESS
from rlcourse.mdp import MDP
from rlcourse.solve import solve
from rlcourse.worlds.gambler import gambler
from rlcourse.worlds.grid import gridworld

from ..shared.cases import random_grid
from ..shared.endings import END, always_ends, world_leading_to
from ..shared.working import rule

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    worlds = [gambler(3, 0.4), gridworld(["G..", "..X"], step_reward=0)]
    for size in (4, 6, 9):  # one action of each state is a step along a hidden way out
        way = [END, *rng.permutation(size).tolist()]
        targets = [
            rng.permutation([[way[way.index(s) - 1]], [s], [int(rng.integers(size))]]).tolist()
            for s in range(size)
        ]
        worlds.append(world_leading_to(rng, targets))
    worlds += [random_grid(rng, 2, 3), gambler(int(rng.integers(7, 13)), 0.6)]
    # 100 passes are too few for this corridor. It has one action, so that a phone is quick enough.
    worlds.append(MDP.from_table([[[(1, min(s + 1, 101), 0, s == 101)]] for s in range(102)]))
    for world in worlds:
        yield {"world": world, "V": solve(world, 1).values}


def is_policy(policy: Any, world: MDP) -> bool:
    is_list = shape(policy) == (world.n_states,)
    return is_list and all(action in range(world.n_actions) for action in policy)


def is_greedy(policy: Any, world: MDP, V: np.ndarray) -> bool:
    best = best_actions(world, V, 1)
    return is_policy(policy, world) and all(best[s, int(a)] for s, a in enumerate(policy))


def working(state: int, world: MDP, V: np.ndarray) -> str:
    """The actions that this state may choose from, and where each leads."""
    actions = np.flatnonzero(best_actions(world, V, 1)[state]).tolist()
    rules = (rule(world, state, action) for action in actions)
    return "\n".join([source.say("best", state=state, actions=actions), *rules])


EXERCISE = source.exercise(
    working=working,
    reference=lambda world, V: solve(world, 1).policy,
    cases=cases,
    accepts=lambda policy, world, V: is_greedy(policy, world, V) and always_ends(world, policy),
    may_not_call=[solve],
    mistakes=[
        source.mistake("tied_loop", shows=is_greedy),
        source.mistake("not_best", shows=lambda policy, world, V: is_policy(policy, world)),
        source.mistake(
            "no_action",
            shows=lambda policy, world, V: (
                len(policy) < world.n_states or None in policy or -1 in policy
            ),
        ),
        source.mistake("never_finishes", raises=ENDLESS),
    ],
)
