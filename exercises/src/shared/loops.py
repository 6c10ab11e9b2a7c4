"""Sweeping until the change is small, and the ways in which that goes wrong."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import islice, product
from statistics import fmean
from typing import Any

import numpy as np

from rlcourse.bank.source import Source
from rlcourse.checks.compare import shape
from rlcourse.checks.mistake import ENDLESS, Swap
from rlcourse.mdp import MDP
from rlcourse.solvers.value_iteration import value_iteration

from .backup_mistakes import (
    ADDED_TO_OLD,
    NO_REWARD,
    RETURN_IN_LOOP,
    SWEEP_MISTAKES,
    UNSEEN_FROM_ZEROS,
    without,
)
from .backups import Backup, rules_of, sweep
from .working import listed, number, rule

source = Source.of(__file__)

PATIENCE = 12
"""A loop whose change sets no new low for this many sweeps, and one for each state, is endless."""


def gaps_between(old: Any, new: Any) -> list[float]:
    return [abs(after - before) for before, after in zip(old, new, strict=True)]


class SweepTables:
    """The table after each sweep, worked out as far as it has been asked for."""

    def __init__(self, world: MDP, gamma: float, start: float, **parts: Any) -> None:
        self.sweep = partial(Backup(**parts).sweep, rules_of(world), gamma=gamma)
        self.tables = {0: [start] * world.n_states}
        self.least = {0: (math.inf, 0)}
        """The least change so far, and the sweep that made it."""

    def after(self, k: int) -> list[float]:
        """Raises TimeoutError where the values have stopped settling."""
        if k not in self.tables:
            old, (least, least_at) = self.after(k - 1), self.least[k - 1]
            if k > min(least_at + PATIENCE + len(old), 2000):
                raise TimeoutError
            new = self.sweep(old)
            change = max(gaps_between(old, new))
            self.least[k] = (change, k) if change < 0.999 * least else (least, least_at)
            self.tables[k] = new
        return self.tables[k]


sweeps_of = lru_cache(maxsize=256)(SweepTables)  # many wrong loops differ only in when they stop


def sweep_until(
    world: MDP,
    gamma: float,
    threshold: float,
    *,
    start: float = 0.0,
    gaps: Callable[..., list[float]] = gaps_between,
    overall: Callable[[list[float]], float] = max,
    stops: Callable[..., bool] = lambda change, threshold: change < threshold,
    final: Callable[..., list[float]] = lambda old, new: new,
    count: Callable[..., Any] = lambda sweeps, V: sweeps,
    extra_sweep: bool = False,
    **parts: Any,
) -> tuple[list[float], Any]:
    """The values, and the number of sweeps."""
    after, k = sweeps_of(world, gamma, start, **parts).after, 1
    while not stops(overall(gaps(after(k - 1), after(k))), threshold):
        k += 1
    k += extra_sweep
    return list(final(after(k - 1), after(k))), count(k, after(k))


def stops_clearly(world: MDP, gamma: float, threshold: float) -> bool:
    """Is no change so near the threshold that rounding would decide the last sweep?"""
    for step in value_iteration(world, gamma):
        if math.isclose(step.change, threshold, rel_tol=1e-4):
            return False
        if step.change < threshold:
            break
    return True


def loop_working(world: MDP, gamma: float, threshold: float) -> str:
    """The rules of a small world, and the last few sweeps."""
    moves = list(product(range(world.n_states), range(world.n_actions)))
    lines = [rule(world, *move) for move in moves if len(moves) <= 12]
    _, sweeps = sweep_until(world, gamma, threshold)
    steps = list(enumerate(islice(value_iteration(world, gamma), sweeps), 1))
    for k, step in steps[-4:]:
        test = f"{number(step.change)} {'<' if k == sweeps else '≥'} {number(threshold)}"
        lines.append(f"sweep {k}: V = [{listed(step.values)}], change = {test}")
    return "\n".join(lines)


def _is_cut_short(answer: Any, world: MDP, *_: Any) -> bool:
    return world.n_states == 1 and (answer is None or answer[1] in (49, 50, 51, 99, 100, 101, 200))


NO_ABS = source.mistake(
    "no_abs",
    Swap(gaps=lambda old, new: [b - a for a, b in zip(old, new, strict=True)]),
    Swap(gaps=lambda old, new: [a - b for a, b in zip(old, new, strict=True)]),
    Swap(gaps=lambda old, new: [abs(max(b - a for a, b in zip(old, new, strict=True)))]),
    Swap(gaps=lambda old, new: [abs(max(a - b for a, b in zip(old, new, strict=True)))]),
)
CHANGE_MISTAKES = [
    NO_ABS,
    source.mistake("last_state_change", Swap(overall=lambda gaps: gaps[-1])),
    source.mistake(
        "summed_change",
        Swap(overall=sum),
        Swap(overall=fmean),
        Swap(overall=lambda gaps: math.hypot(*gaps)),
    ),
    source.mistake("smallest_change", Swap(overall=min)),
    source.mistake(
        "tables_summed_up_first",
        Swap(gaps=lambda old, new: [abs(max(new) - max(old))]),
        Swap(gaps=lambda old, new: [max(new) - max(old)]),
        Swap(gaps=lambda old, new: [abs(sum(new) - sum(old))]),
        Swap(gaps=lambda old, new: [abs(b) - abs(a) for a, b in zip(old, new, strict=True)]),
    ),
]
"""Mistakes in measuring the distance between two tables."""

LOOP_MISTAKES = [
    source.mistake(
        "never_started",
        *(lambda world, *_, sweeps=sweeps: ([0.0] * world.n_states, sweeps) for sweeps in (0, 1)),
    ),
    source.mistake("compared_with_itself", Swap(stops=lambda *_: True)),
    source.mistake(
        "one_table_for_both",
        lambda world, gamma, _: (
            sweep(world, sweep(world, [0] * world.n_states, gamma), gamma, in_place=True),
            2,
        ),
        lambda world, gamma, _: (sweep(world, sweep(world, [0] * world.n_states, gamma), gamma), 2),
    ),
    *CHANGE_MISTAKES,
    source.mistake("change_not_reset", Swap(stops=lambda *_: False), raises=ENDLESS),
    source.mistake(
        "allclose",
        Swap(
            gaps=lambda old, new: [
                abs(b - a) - 1e-5 * abs(b) for a, b in zip(old, new, strict=True)
            ]
        ),
    ),
    source.mistake("old_values", Swap(final=lambda old, new: old)),
    source.mistake(
        "miscounted",
        Swap(count=lambda sweeps, V: sweeps - 1),
        Swap(count=lambda sweeps, V: sweeps + 1),
    ),
    source.mistake(
        "not_counted",
        Swap(count=lambda sweeps, V: 0),
        Swap(count=lambda sweeps, V: 1),
        Swap(count=lambda sweeps, V: sweeps * len(V)),
        Swap(count=lambda sweeps, V: 2 * sweeps),
    ),
    source.mistake("extra_sweep", Swap(extra_sweep=True)),
    source.mistake(
        "threshold_ignored",
        Swap(stops=lambda change, threshold: change == 0),
        Swap(stops=lambda change, threshold: change < 1e-6),
    ),
    source.mistake("not_from_zeros", Swap(start=1.0)),
    source.mistake(
        "no_count",
        Swap(then=lambda result, *_: result[0]),
        shows=lambda answer, world, *_: shape(answer) == (world.n_states,),
    ),
    source.mistake("no_values", shows=lambda answer, *_: isinstance(answer, int | float)),
    source.mistake(
        "swapped",
        Swap(then=lambda result, *_: result[::-1]),
        shows=lambda answer, *_: list(map(np.ndim, answer)) == [0, 1],
    ),
    source.mistake("list_for_count", shows=lambda answer, *_: list(map(np.ndim, answer)) == [1, 1]),
    source.mistake(
        "change_for_count",
        shows=lambda answer, *_: isinstance(answer[1], float) and 0 <= answer[1] < 1,
    ),
    source.mistake("capped", shows=_is_cut_short),
    source.mistake(
        "fixed_sweeps",
        shows=lambda answer, world, *_: (
            world.n_states == 3 and answer[1] in (50, 100, 200, 500, 1000, 10000)
        ),
    ),
    *without(SWEEP_MISTAKES, RETURN_IN_LOOP, ADDED_TO_OLD, NO_REWARD, *UNSEEN_FROM_ZEROS),
    RETURN_IN_LOOP.made_by(*RETURN_IN_LOOP.wrong[:1]),
]
"""Every mistake in a loop that returns its values, and then its count of sweeps."""
