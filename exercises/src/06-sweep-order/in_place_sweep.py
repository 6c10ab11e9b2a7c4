"""A sweep in which each backup reads the newest values."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.bellman import backup, q_values
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP
from rlcourse.solvers.in_place import in_place

from ..shared.backup_mistakes import LAST_ACTION, NO_AXIS, OLD_COMPETES, STATE_MISTAKES
from ..shared.backups import Backup, rules_of, sweep
from ..shared.cases import random_values, worlds_and_gammas
from ..shared.working import backup_working, listed

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for world, gamma in worlds_and_gammas(rng):
        order = rng.permutation(world.n_states).tolist()
        yield {"world": world, "V": random_values(rng, world), "order": order, "gamma": gamma}


def in_place_sweep(world: MDP, V: Any, order: list[int], gamma: float, **parts: Any) -> list[float]:
    return Backup(**{"in_place": True, **parts}).sweep(rules_of(world), V, gamma, order)


def working(entry: int, world: MDP, V: Any, order: list[int], gamma: float) -> str:
    """That state's backup, from the values as they stand at its turn."""
    if earlier := order[: order.index(entry)]:
        V = in_place_sweep(world, V, earlier, gamma)
    return f"V = [{listed(V)}]\n{backup_working(entry, world, V, gamma)}"


def _best_of_the_world(world: MDP, V: Any, order: list[int], gamma: float) -> Any:
    for state in order:
        V[state] = q_values(world, V, gamma).max()
    return V


def _whole_sweeps(world: MDP, V: Any, order: list[int], gamma: float) -> Any:
    for _ in order:
        V = sweep(world, V, gamma)
    return V


def _stored_by_turn(world: MDP, V: Any, order: list[int], gamma: float, **parts: Any) -> Any:
    for turn, state in enumerate(order):
        V[turn] = in_place_sweep(world, V, [state], gamma, **parts)[state]
    return V


EXERCISE = source.exercise(
    reference=in_place_sweep,
    cases=cases,
    working=working,
    may_not_call=[in_place, backup],
    mistakes=[
        source.mistake("synchronous", Swap(in_place=False)),
        source.mistake("order_ignored", Swap(order=sorted)),
        source.mistake(
            "order_misread",
            Swap(order=lambda order: order[::-1]),
            Swap(order=lambda order: np.argsort(order).tolist()),
            Swap(order=lambda order: [order[state] for state in order]),
        ),
        source.mistake(
            "stored_by_turn",
            _stored_by_turn,
            Swap(then=lambda V, world, old, order, gamma: [V[state] for state in order]),
        ),
        NO_AXIS.made_by(_best_of_the_world),
        source.mistake("whole_sweeps", _whole_sweeps),
        source.mistake("from_zeros", Swap(V=np.zeros_like)),
        *STATE_MISTAKES,
        OLD_COMPETES.made_by(Swap(rival=lambda old, previous: old, writes_early=True)),
        source.mistake("written_too_soon", Swap(writes_early=True)),
        LAST_ACTION.made_by(Swap(best=lambda qs: qs[-1], writes_early=True)),
    ],
)
