"""A world whose greedy policy stands still for fifty sweeps, and then changes."""

from functools import partial
from itertools import islice
from typing import Any

from rlcourse.bank.source import Source
from rlcourse.bellman import best_actions
from rlcourse.solvers.value_iteration import value_iteration

from ..shared.optimal import optimal_values
from ..shared.tables import TABLE_MISTAKES, is_world, states_of, world_of

source = Source.of(__file__)

LATE = 50


def three_states(table: Any) -> bool:
    return is_world(table) and [len(actions) for actions in states_of(table)] == [2, 2, 2]


def lacks_an_action(state: int, table: Any) -> bool:
    return len(table) == 3 and len(table[state]) < 2


def choices(table: Any, early: int = 0) -> tuple[bool, bool]:
    """In state 0: is the early action alone greedy up to sweep LATE? Is the other alone optimal?"""
    world = world_of(table)
    tables = [step.values for step in islice(value_iteration(world, 0.9), LATE)]
    holds = not any(best_actions(world, V, 0.9)[0, 1 - early] for V in tables)
    return holds, not best_actions(world, optimal_values(world, 0.9), 0.9)[0, early]


def late_switch() -> list[Any]:
    """A lump sum halfway between what a trickle has shown by sweep LATE and its true worth."""
    lump = 9 * (1 - 0.9**LATE / 2)
    return [
        [[(1, 2, lump, True)], [(1, 1, 0, False)]],
        [[(1, 1, 1, False)]] * 2,
        [[(1, 2, 0, True)]] * 2,
    ]


EXERCISE = source.exercise(
    reference=late_switch,
    accepts=lambda table: three_states(table) and all(choices(table)),
    mistakes=[
        *TABLE_MISTAKES,
        source.mistake("short0", shows=partial(lacks_an_action, 0)),
        source.mistake("short1", shows=partial(lacks_an_action, 1)),
        source.mistake("short2", shows=partial(lacks_an_action, 2)),
        source.mistake("not_a_table", shows=lambda table: not three_states(table)),
        source.mistake("actions_swapped", shows=lambda table: all(choices(table, early=1))),
        source.mistake("never", shows=lambda table: not choices(table)[1]),
        source.mistake("too_soon", shows=lambda table: not choices(table)[0]),
    ],
)
