"""Worlds in which a policy may or may not end, and the test of whether it does."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.checks.exercise import Case
from rlcourse.mdp import MDP

from .backups import Outcome, rules_of

END = -1


def world_leading_to(rng: Generator, targets: list[list[list[int]]]) -> MDP:
    """targets[state][action] lists where a move may lead, likeliest first. It pays 1 if it ends."""

    def outcomes(places: list[int]) -> list[tuple[float, int, float, bool]]:
        shares = [1.0] if len(places) == 1 else [0.7, 0.3]
        return [
            (share, int(rng.integers(len(targets))) if to == END else to, to == END, to == END)
            for share, to in zip(shares, places, strict=True)
        ]

    return MDP.from_table([[outcomes(places) for places in state] for state in targets])


def hidden_policy(rng: Generator, moves: list[list[int]]) -> Case:
    """A policy that makes these moves, in a world where the other action leads anywhere."""
    policy = rng.integers(2, size=len(moves))
    others = [[int(rng.integers(END, len(moves)))] for _ in moves]
    targets = [[o, m] if a else [m, o] for m, o, a in zip(moves, others, policy, strict=True)]
    return {"world": world_leading_to(rng, targets), "policy": policy}


def stiff_door(chance: float) -> Case:
    """One state, whose door opens with this chance at each try."""
    tries = [(1 - chance, 0, -1.0, False), (chance, 0, 0.0, True)]
    return {"world": MDP.from_table([[tries]]), "policy": np.array([0])}


def always_ends(
    world: MDP,
    policy: Any,
    *,
    actions: Callable[..., Iterable[int]] = lambda chosen, n_actions: [chosen],
    keep: Callable[[list[Outcome]], list[Outcome]] = list,
    ends: Callable[..., bool] = lambda done, terminal, state, after: done,
    enough: Callable[..., bool] = any,
    spreads: bool = True,
    passes: int | None = None,
    verdict: Callable[..., Any] = lambda marked, start: all(marked),
) -> Any:
    """Mark each state from which the policy has a route to an end."""
    (outcomes, terminal), marked = rules_of(world), [False] * world.n_states
    for _ in range(passes or world.n_states):
        for state in range(world.n_states):
            marked[state] = enough(
                ends(done, terminal, state, after) or (spreads and marked[after])
                for action in actions(int(policy[state]), world.n_actions)
                for _, after, _, done in keep(outcomes[state][action])
            )
    return verdict(marked, world.start)
