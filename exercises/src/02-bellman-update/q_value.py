"""The worth of one action."""

from collections.abc import Iterator
from typing import Any

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.bellman import q_values
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP
from rlcourse.solve import solve
from rlcourse.solvers.value_iteration import value_iteration

from ..shared.backup_mistakes import Q_MISTAKES
from ..shared.backups import Backup, rules_of
from ..shared.cases import values_to_back_up, worlds_and_gammas
from ..shared.working import q_working

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for world, gamma in worlds_and_gammas(rng):
        V = values_to_back_up(rng, world)
        for state in rng.permutation(world.n_states)[:3].tolist():
            for action in rng.permutation(world.n_actions)[:2].tolist():
                yield {"world": world, "V": V, "state": state, "action": action, "gamma": gamma}


def q_value(world: MDP, V: Any, state: int, action: int, gamma: float, **parts: Any) -> float:
    return float(Backup(**parts).q(rules_of(world), V, state, action, gamma))


def _best_action(world: MDP, V: Any, state: int, action: int, gamma: float, **parts: Any) -> float:
    return max(Backup(**parts).all_q(rules_of(world), V, state, gamma))


EXERCISE = source.exercise(
    reference=q_value,
    cases=cases,
    working=lambda entry, *case: q_working(*case),
    may_not_call=[q_values, value_iteration, solve],
    mistakes=[
        *Q_MISTAKES,
        source.mistake("best_action", _best_action),
        source.mistake(
            "total_starts_wrong", Swap(then=lambda q, world, V, state, *_: q + V[state])
        ),
    ],
)
