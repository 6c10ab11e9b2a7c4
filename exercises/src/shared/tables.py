"""Read a learner's table of rules, and say what is wrong with its form."""

from typing import Any

import numpy as np

from rlcourse.bank.source import Source
from rlcourse.checks.reading import as_list
from rlcourse.mdp import MDP

source = Source.of(__file__)


def _parts(value: Any) -> Any:
    value = as_list(value)
    return list(value.values()) if isinstance(value, dict) else value


def states_of(table: Any) -> list[Any]:
    """The table as nested lists. States and actions with names are numbered in their order."""
    states = [_parts(actions) for actions in _parts(table)]
    if not isinstance(as_list(table), dict):
        return states
    numbers = {name: index for index, name in enumerate(table)}
    return [
        [[(p, numbers.get(after, after), *rest) for p, after, *rest in move] for move in actions]
        for actions in states
    ]


def _outcomes(table: Any) -> list[Any]:
    return [outcome for actions in states_of(table) for move in actions for outcome in move]


def _is_nested(table: Any, levels: int = 4) -> bool:
    """Is it lists of lists, this many deep and no deeper?"""
    table = _parts(table)
    if not isinstance(table, list | tuple):
        return levels == 0
    return levels > 0 and all(_is_nested(part, levels - 1) for part in table)


def world_of(table: Any) -> MDP:
    """Raises ValueError unless it is a world that is small enough to check at once."""
    if not _is_nested(table) or not 0 < len(table) <= 10:
        raise ValueError
    states = states_of(table)
    if len({len(actions) for actions in states}) > 1 or len(states[0]) > 10:
        raise ValueError
    return MDP.from_table(states)


def _has_swapped(table: Any, first: int, second: int) -> bool:
    """Is it no world as it stands, but one once these two parts of each outcome change places?"""

    def mended(outcome: Any) -> tuple[Any, ...]:
        parts = list(outcome)
        parts[first], parts[second] = parts[second], parts[first]
        return tuple(parts)

    swapped = [[list(map(mended, move)) for move in actions] for actions in states_of(table)]
    return not is_world(table) and is_world(swapped)


def is_world(table: Any) -> bool:
    try:
        world_of(table)
    except (LookupError, TypeError, ValueError):
        return False
    return True


def _bad_probabilities(table: Any) -> bool:
    sums = [sum(outcome[0] for outcome in move) for state in states_of(table) for move in state]
    return not np.allclose(sums, 1)


TABLE_MISTAKES = [
    source.mistake("not_the_table", shows=lambda table: not isinstance(table, list | tuple | dict)),
    source.mistake("levels", shows=lambda table: not _is_nested(table)),
    source.mistake(
        "outcome_parts",
        shows=lambda table: not is_world(table) and any(len(one) != 4 for one in _outcomes(table)),
    ),
    source.mistake("reward_for_next_state", shows=lambda table: _has_swapped(table, 1, 2)),
    source.mistake("next_state_first", shows=lambda table: _has_swapped(table, 0, 1)),
    source.mistake("probabilities", shows=_bad_probabilities),
    source.mistake(
        "no_such_state",
        shows=lambda table: any(one[1] not in range(len(table)) for one in _outcomes(table)),
    ),
    source.mistake(
        "done_not_true_or_false",
        shows=lambda table: any(one[3] not in (True, False) for one in _outcomes(table)),
    ),
]
