"""Policy iteration that ends, ties and all."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.bellman import best_actions, evaluate, q_values
from rlcourse.checks.compare import shape
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import ENDLESS, Swap
from rlcourse.mdp import MDP
from rlcourse.solve import solve
from rlcourse.solvers.policy_iteration import modified_policy_iteration, policy_iteration
from rlcourse.solvers.value_iteration import value_iteration
from rlcourse.worlds.chain import chain

from ..shared.backup_mistakes import MAX_FROM_ZERO, MIN_FOR_MAX
from ..shared.cases import GAMMAS, random_grid, random_world
from ..shared.optimal import SIZES, margin, optimal_values, random_policy

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    """Worlds with no ties come first, so that a loop that cycles on ties can be told apart."""
    for size, gamma, high in zip(SIZES, GAMMAS, cycle([9, -1])):
        world = random_world(rng, *size, high=high)
        if margin(world, optimal_values(world, gamma), gamma) > 1e-4:
            yield {"world": world, "policy": random_policy(rng, world), "gamma": gamma}
    for slip, gamma in ((0, 0.8), (0.2, 0.95)):
        world = random_grid(rng, 3, 4, slip)
        best = best_actions(world, optimal_values(world, gamma), gamma)
        for policy in (random_policy(rng, world), (best * rng.random(best.shape)).argmax(axis=1)):
            yield {"world": world, "policy": policy, "gamma": gamma}
    # Each round mends one state of a corridor, so this takes more rounds than most worlds.
    yield {"world": chain(14), "policy": np.zeros(14, int), "gamma": 0.9}
    yield {"world": chain(103), "policy": np.zeros(103, int), "gamma": 0.9}
    for top in (0.1 + 0.2, 0.30001):  # a gain that is only rounding, then a small true one
        moves = [[(1, 0, reward, True)] for reward in (0.3, 0.3, top)]
        yield {"world": MDP.from_table([moves] * 2), "policy": np.array([1, 2]), "gamma": 0.9}


def settle(
    world: MDP,
    policy: np.ndarray,
    gamma: float,
    *,
    choose: Callable[[np.ndarray], np.ndarray] = lambda Q: Q.argmax(axis=1),
    beats: Callable[..., np.ndarray] = lambda other, present: other > present + 1e-9,
    goes_on: Callable[[np.ndarray], Any] = np.any,
    rounds: int = 110,
) -> np.ndarray:
    states = np.arange(world.n_states)
    for _ in range(rounds):
        Q = q_values(world, evaluate(world, policy, gamma), gamma)
        better = beats(Q[states, choose(Q)], Q[states, policy])
        policy = np.where(better, choose(Q), policy)
        if not goes_on(better):
            break
    return policy


def is_optimal(policy: Any, world: MDP, gamma: float) -> bool:
    is_policy = shape(policy) == (world.n_states,)
    return is_policy and np.allclose(
        evaluate(world, policy, gamma), optimal_values(world, gamma), 0, 1e-7
    )


def is_settled(answer: Any, world: MDP, policy: np.ndarray, gamma: float) -> bool:
    if is_optimal(policy.tolist(), world, gamma):
        return np.array_equal(answer, policy)
    return is_optimal(answer, world, gamma)


def _never_ends(world: MDP, policy: np.ndarray, gamma: float, within: float) -> np.ndarray:
    """Endless wherever a second action is within this much of the best."""
    if margin(world, optimal_values(world, gamma), gamma) < within:
        raise TimeoutError
    return settle(world, policy, gamma)


def _small_gain_missed(answer: Any, world: MDP, policy: np.ndarray, gamma: float) -> bool:
    return np.allclose(evaluate(world, answer, gamma), optimal_values(world, gamma), 0, 1e-3)


def _can_improve(answer: Any, world: MDP, policy: np.ndarray, gamma: float) -> bool:
    return shape(answer) == policy.shape and all(a in range(world.n_actions) for a in answer)


def _after_rounds(rounds: int) -> Callable[..., bool]:
    return lambda answer, *case: np.array_equal(answer, settle(*case, rounds=rounds))


EXERCISE = source.exercise(
    reference=settle,
    cases=cases,
    accepts=is_settled,
    may_not_call=[policy_iteration, modified_policy_iteration, value_iteration, solve],
    mistakes=[
        source.mistake("never_stops", partial(_never_ends, within=np.inf), raises=ENDLESS),
        source.mistake(
            "cycles",
            raises=ENDLESS,
            shows=lambda _, world, policy, gamma: (
                margin(world, optimal_values(world, gamma), gamma) < 1e-9
            ),
        ),
        source.mistake(
            "tie_switched",
            Swap(
                beats=lambda other, present: other >= present,
                goes_on=lambda better: True,
                rounds=15,
            ),
            Swap(beats=lambda other, present: other > present),
            shows=lambda answer, world, _, gamma: is_optimal(answer, world, gamma),
        ),
        source.mistake("unchanged", Swap(rounds=0)),
        source.mistake(
            "one_round",
            Swap(goes_on=lambda better: False),
            shows=lambda answer, *case: (
                not np.array_equal(answer, case[1]) and _after_rounds(1)(answer, *case)
            ),
        ),
        source.mistake(
            "stops_too_soon", Swap(goes_on=np.all), Swap(goes_on=lambda better: better[-1])
        ),
        source.mistake("fixed_rounds", *(Swap(rounds=n) for n in (2, 3, 5, 10))),
        MAX_FROM_ZERO.made_by(Swap(choose=lambda Q: Q.clip(0).argmax(axis=1))),
        MIN_FOR_MAX.made_by(
            Swap(
                choose=lambda Q: Q.argmin(axis=1),
                beats=lambda other, present: other < present - 1e-9,
            )
        ),
        source.mistake(
            "values",
            shows=lambda answer, world, _, gamma: np.allclose(
                answer, optimal_values(world, gamma), atol=0.01
            ),
        ),
        source.mistake(
            "margin_too_large",
            Swap(beats=lambda other, present: other > present + 1e-4),
            shows=_small_gain_missed,
        ),
        source.mistake("not_settled", shows=_can_improve),
    ],
)
