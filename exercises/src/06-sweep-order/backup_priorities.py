"""How far one backup would move each value."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rlcourse.bank.source import Source
from rlcourse.bellman import q_values
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP

from ..shared.backup_mistakes import ADDED_TO_OLD, NO_AXIS, OLD_COMPETES, STATE_MISTAKES, without
from ..shared.backups import sweep
from ..shared.cases import sweep_cases
from ..shared.working import backup_working, number, term

source = Source.of(__file__)


def priorities(
    world: MDP,
    V: Any,
    gamma: float,
    *,
    gap: Callable[..., np.ndarray] = lambda new, old: new - old,
    size: Callable[[np.ndarray], np.ndarray] = np.abs,
    **parts: Any,
) -> np.ndarray:
    return size(gap(sweep(world, V, gamma, **parts), V))


def working(state: int, world: MDP, V: Any, gamma: float) -> str:
    new = sweep(world, V, gamma)[state]
    gap = f"|{number(new)} - {term(V[state])}| = {number(abs(new - V[state]))}"
    return f"{backup_working(state, world, V, gamma)}\n{gap}"


EXERCISE = source.exercise(
    reference=priorities,
    cases=sweep_cases,
    working=working,
    mistakes=[
        source.mistake("signed", Swap(size=np.positive), Swap(size=np.negative)),
        source.mistake("rises_only", Swap(size=lambda gaps: gaps.clip(0))),
        source.mistake("squared", Swap(size=np.square)),
        source.mistake(
            "not_a_change",
            Swap(gap=lambda new, old: new),
            Swap(gap=lambda new, old: new, size=np.positive),
            Swap(gap=lambda new, old: new + old),
            Swap(gap=lambda new, old: old),
        ),
        source.mistake(
            "abs_first",
            Swap(gap=lambda new, old: abs(new) - abs(old)),
            Swap(gap=lambda new, old: abs(new) - abs(old), size=np.positive),
            Swap(gap=lambda new, old: abs(new) - old, size=np.positive),
        ),
        source.mistake("applied", Swap(in_place=True)),
        NO_AXIS.made_by(Swap(gap=lambda new, old: new.max() - old)),
        source.mistake(
            "gap_of_every_action",
            lambda world, V, gamma: abs(q_values(world, V, gamma) - V[:, None]).max(axis=1),
        ),
        source.mistake(
            "largest_only",
            Swap(then=lambda gaps, *_: gaps.max()),
            Swap(then=lambda gaps, *_: gaps.argmax()),
        ),
        source.mistake(
            "an_order",
            Swap(then=lambda gaps, *_: np.argsort(-gaps)),
            Swap(then=lambda gaps, *_: np.argsort(gaps)),
        ),
        *without(STATE_MISTAKES, OLD_COMPETES, ADDED_TO_OLD),
    ],
)
