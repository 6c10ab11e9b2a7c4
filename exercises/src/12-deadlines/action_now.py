"""Reading a plan: the action with k moves left comes from the table for k - 1."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.bellman import q_values
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP
from rlcourse.solve import backward_induction, solve

from ..shared.backup_mistakes import (
    DONE_IGNORED,
    FIRST_OUTCOME,
    MIN_FOR_MAX,
    NO_PROBABILITY,
    NO_REWARD,
    OUTCOME_ORDER,
    OVERWRITTEN_SUM,
    UNWEIGHTED_FUTURE,
    UNWEIGHTED_REWARD,
)
from ..shared.backups import Backup, rules_of
from ..shared.cases import random_world
from ..shared.working import backup_working

source = Source.of(__file__)

HORIZON = 4
Tables = list[np.ndarray]


def action_now(
    world: MDP,
    tables: Tables,
    state: int,
    left: int,
    gamma: float,
    *,
    table: Callable[[int], int] = lambda left: left - 1,
    choose: Callable[[np.ndarray], Any] = np.argmax,
    **parts: Any,
) -> Any:
    qs = Backup(**parts).all_q(rules_of(world), tables[table(left)], state, gamma)
    return choose(np.array(qs))


def cases(rng: Generator) -> Iterator[tuple[MDP, Tables, int, int, float]]:
    """In most states every table gives the same action, so look for those where it matters."""
    yield _telling_case(rng, 1, 1, (0, 1), (1, 1))
    yield _telling_case(rng, 2, 0.5, (1, 0.5), (0, 0.5))
    yield _telling_case(rng, 3, 0.5, (2, 0.5), (2, 1))
    for left, one, other in [(2, 1, 2), (1, 1, 4), (3, 2, 1), (4, 3, 0), (2, 1, 3)]:
        yield _telling_case(rng, left, 1, (one, 1), (other, 1))
    for left, gamma in [(2, 0.5), (4, 0.8), (3, 1)]:  # many states, to show a mistake in a Q-value
        world = random_world(rng, 16, 4)
        tables = list(backward_induction(world, gamma, 1e-6, HORIZON).tables.copy())
        for state, row in enumerate(np.sort(q_values(world, tables[left - 1], gamma))):
            if row[-1] - row[-2] > 0.01:
                yield world, tables, state, left, gamma


def _telling_case(
    rng: Generator, left: int, gamma: float, *readings: tuple[int, float]
) -> tuple[MDP, Tables, int, int, float]:
    """A case with a clear best action, on which two readings, each (table, gamma), disagree."""
    while True:
        world = random_world(rng, 4, 3)
        tables = list(backward_induction(world, gamma, 1e-6, HORIZON).tables.copy())
        one, other = (q_values(world, tables[k], g).argmax(axis=1) for k, g in readings)
        for state, row in enumerate(q_values(world, tables[left - 1], gamma)):
            second, first = np.sort(row)[-2:]
            if first - second > 0.01 and one[state] != other[state]:
                return world, tables, state, left, gamma


def working(_: int, world: MDP, tables: Tables, state: int, left: int, gamma: float) -> str:
    return f"V = tables[{left - 1}]\n{backup_working(state, world, tables[left - 1], gamma)}"


EXERCISE = source.exercise(
    reference=action_now,
    cases=cases,
    working=working,
    may_not_call=[solve, backward_induction],
    mistakes=[
        source.mistake("same_table", Swap(table=lambda left: left)),
        source.mistake(
            "ignores_the_clock", Swap(table=lambda left: -1), Swap(table=lambda left: -2)
        ),
        source.mistake(
            "counts_forward",
            Swap(table=lambda left: HORIZON - left),
            Swap(table=lambda left: -left),
        ),
        source.mistake("reward_only", Swap(table=lambda left: 0)),
        source.mistake("no_gamma", Swap(gamma=1)),
        source.mistake("max_for_argmax", Swap(choose=np.max)),
        source.mistake(
            "whole_policy", shows=lambda answer, world, *_: np.shape(answer) == (world.n_states,)
        ),
        MIN_FOR_MAX.made_by(Swap(choose=np.argmin)),
        DONE_IGNORED,
        NO_REWARD,
        NO_PROBABILITY,
        UNWEIGHTED_FUTURE,
        UNWEIGHTED_REWARD,
        FIRST_OUTCOME,
        OVERWRITTEN_SUM,
        OUTCOME_ORDER,
        source.mistake(
            "table_too_early",
            Swap(table=lambda left: left - 2),
            Swap(table=lambda left: max(left - 2, 0)),
        ),
    ],
)
