"""Play a policy in a world, letting chance pick each outcome."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from rlcourse import validate
from rlcourse.mdp import MDP, require_world
from rlcourse.storage.policies import Policy, chooser, moves_to_play


class Move(NamedTuple):
    """One move of an episode. Its states and action are numbers, unless you ask for names."""

    state: Any
    action: Any
    reward: float
    next_state: Any
    done: bool


def sample(world: MDP, state: int, action: int, rng: np.random.Generator) -> Move:
    """One move, its outcome drawn with the world's probabilities."""
    luck = rng.random()
    for outcome in world.outcomes(state, action):
        luck -= outcome[0]
        if luck < 0:
            break
    _, next_state, reward, done = outcome
    return Move(state, action, reward, next_state, done)


def episode(
    world: MDP,
    policy: Policy,
    rng: np.random.Generator | int,
    start: Hashable = None,
    limit: int | None = None,
    *,
    names: bool = False,
) -> list[Move]:
    """The moves from `start` until the episode ends, or until there are `limit` of them.

    The limit is 1,000 unless you give one. A plan is played to its deadline. `rng` is a NumPy
    generator, or a seed for one. `start` is a state's name. With `names`, the moves hold the names
    of their states and actions, in place of their numbers.
    """
    require_world(world)
    rng = validate.generator(rng)
    action_in = chooser(world.stored, policy, rng)
    state = world.start if start is None else world.number_of(start)
    moves = []
    for played in range(moves_to_play(policy, "limit", limit, default=1000)):
        moves.append(sample(world, state, action_in(state, played), rng))
        if moves[-1].done:
            break
        state = moves[-1].next_state
    return [by_name(world, move) for move in moves] if names else moves


def by_name(world: MDP, move: Move) -> Move:
    """The move with names in place of numbers. In a state with no action, the action is None."""
    over = move.state in world.stored.names.without_action
    return move._replace(
        state=world.states[move.state],
        action=None if over else world.actions[move.action],
        next_state=world.states[move.next_state],
    )
