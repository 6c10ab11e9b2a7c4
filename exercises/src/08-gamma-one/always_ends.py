"""Whether a policy ends the episode from every state."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import ENDLESS, Swap
from rlcourse.mdp import MDP
from rlcourse.worlds.chain import chain

from ..shared.endings import END, always_ends, hidden_policy, stiff_door
from ..shared.working import policy_rules

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    fixed = [
        [[END], [1]],
        [[1], [0, END]],
        [[END, 1], [2], [1]],
        [[1], [2], [3], [END]],
        [[2], [END], [1], [0]],
        [[1], [0]],
        [[0], [END]],
    ]
    for moves in fixed:
        yield hidden_policy(rng, moves)
    yield {"world": chain(), "policy": np.ones(5, int)}
    for size in [4, 5, 6, 7] * 5:
        places = [rng.choice(size + 1, rng.integers(1, 3), replace=False) - 1 for _ in range(size)]
        yield hidden_policy(rng, [p.tolist() for p in places])
    yield {"world": chain(14), "policy": np.ones(14, int)}
    yield stiff_door(0.0001)
    yield {"world": chain(103), "policy": np.ones(103, int)}  # 100 passes are too few


def working(entry: int, world: MDP, policy: Any) -> str:
    marked = always_ends(world, policy, verdict=lambda marked, start: marked)
    stuck = [state for state, can_end in enumerate(marked) if not can_end]
    return f"{policy_rules(entry, world, policy)}\n{source.say('stuck', states=stuck)}"


def _gives_up(answer: Any, world: MDP, policy: Any) -> bool:
    """Only the last three cases, which end slowly, have these sizes."""
    return answer is False and world.n_states in (1, 14, 103)


EXERCISE = source.exercise(
    reference=always_ends,
    cases=cases,
    working=working,
    mistakes=[
        source.mistake("start_only", Swap(verdict=lambda marked, start: marked[start])),
        source.mistake("some_state", Swap(verdict=lambda marked, start: any(marked))),
        source.mistake("last_state_only", Swap(verdict=lambda marked, start: marked[-1])),
        source.mistake("any_cycle", Swap(enough=all)),
        source.mistake(
            "one_outcome",
            Swap(keep=lambda outcomes: outcomes[:1]),
            Swap(keep=lambda outcomes: outcomes[-1:]),
            Swap(keep=lambda outcomes: [max(outcomes)]),
        ),
        source.mistake("one_pass", Swap(passes=1)),
        source.mistake("one_move", Swap(spreads=False)),
        source.mistake(
            "terminal_for_done", Swap(ends=lambda done, terminal, state, after: terminal[after])
        ),
        source.mistake(
            "policy_ignored",
            Swap(actions=lambda chosen, n_actions: range(n_actions)),
            Swap(actions=lambda chosen, n_actions: [0]),
        ),
        source.mistake("gives_up", shows=_gives_up),
        source.mistake("loop_missed", shows=lambda answer, *_: answer is True),
        source.mistake("route_missed", shows=lambda answer, *_: answer is False),
        source.mistake(
            "follows_for_ever",
            raises=f"{ENDLESS}|^RecursionError",
            shows=lambda _, *case: not always_ends(*case),
        ),
    ],
)
