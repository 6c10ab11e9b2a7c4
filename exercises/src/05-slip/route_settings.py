"""Settings of gamma and the step reward that steer the robot along each route."""

from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np

from rlcourse.bank.source import Source
from rlcourse.checks.compare import numbers_in, same, shape
from rlcourse.checks.reading import read_typed
from rlcourse.worlds.grid import gridworld

from ..shared.bridge import BRIDGE, DOWN, RIGHT, UP, best_on_bridge

source = Source.of(__file__)

LONG_WAY = [UP] * 2 + [RIGHT] * 5 + [DOWN] * 2
ROUTES = {  # each route's slip, and its moves
    "bridge": (0.4, [RIGHT] * 5),
    "detour": (0.1, LONG_WAY),
    "dry_detour": (0.0, LONG_WAY),
    "jump": (0.3, [RIGHT, DOWN]),
}


def takes_route(name: str, gamma: float, step_reward: float) -> bool:
    """Is each move of the route the one best action in its cell?"""
    (slip, moves), dry = ROUTES[name], gridworld(BRIDGE)
    best, state = best_on_bridge(slip, gamma, step_reward), dry.start
    for action in moves:
        if np.flatnonzero(best[state]).tolist() != [action]:
            return False
        state = dry.outcomes(state, action)[0][1]
    return True


@cache
def settings_for(name: str) -> tuple[float, float] | str:
    """Settings that give the route, from a search that finds every route that can be had.

    The dry detour cannot: where a longer walk to the goal pays more, an endless one pays most.
    """
    tried = product((0.9, 0.7, 0.5), (-5, -3, -2, -0.5, 0))
    return next((pair for pair in tried if takes_route(name, *pair)), "none")


def _says_none(entry: Any) -> bool:
    return entry is None or same("none", entry)


def _is_pair(entry: Any) -> bool:
    parts = read_typed(entry)
    return shape(parts) == (2,) and len(numbers_in(parts)) == 2


def _in_range(entry: Any) -> bool:
    gamma, step_reward = read_typed(entry)
    return bool(0 <= gamma <= 0.99 and -5 <= step_reward <= 1)


def _well_formed(answer: Any) -> bool:
    return (
        isinstance(answer, dict)
        and answer.keys() == ROUTES.keys()
        and all(_says_none(entry) or _is_pair(entry) for entry in answer.values())
    )


def _out_of_range(answer: Any) -> bool:
    return not all(_says_none(entry) or _in_range(entry) for entry in answer.values())


def _misses(name: str, answer: Any) -> bool:
    if settings_for(name) == "none":
        return not _says_none(answer[name])
    return _says_none(answer[name]) or not takes_route(name, *read_typed(answer[name]))


def are_settings(answer: Any) -> bool:
    usable = _well_formed(answer) and not _out_of_range(answer)
    return usable and not any(_misses(name, answer) for name in ROUTES)


EXERCISE = source.exercise(
    reference=lambda: {name: settings_for(name) for name in ROUTES},
    accepts=are_settings,
    mistakes=[
        source.mistake("form", shows=lambda answer: not _well_formed(answer)),
        source.mistake("out_of_range", shows=_out_of_range),
        source.mistake("bridge", shows=partial(_misses, "bridge")),
        source.mistake("detour", shows=partial(_misses, "detour")),
        source.mistake("dry_detour", shows=partial(_misses, "dry_detour")),
        source.mistake("jump", shows=partial(_misses, "jump")),
    ],
)
