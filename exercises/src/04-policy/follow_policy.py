"""The states that a policy walks through."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.bellman import greedy
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import ENDLESS, Swap
from rlcourse.mdp import MDP
from rlcourse.simulate import episode
from rlcourse.solve import solve

from ..shared.backups import rules_of
from ..shared.cases import random_grid
from ..shared.classic import GAMMA, classic

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    for action in (3, 2):  # the statement's examples, which are easy to follow by eye
        yield {"world": classic()[0], "policy": np.full(16, action), "start": 1, "limit": 3}
    for height, width in [(2, 3), (2, 3), (3, 3), (3, 4), (4, 5)]:
        world = random_grid(rng, height, width, slip=0)
        good = greedy(world, solve(world, GAMMA).values, GAMMA)
        aimless = rng.integers(4, size=world.n_states)
        for policy, limit in [(good, 12), (good, 2), (aimless, int(rng.integers(3, 8)))]:
            start = int(rng.choice(np.flatnonzero(~world.terminal)))
            yield {"world": world, "policy": policy, "start": start, "limit": limit}


def route(
    world: MDP,
    policy: Any,
    start: int,
    limit: int,
    *,
    first: Callable[[int], list[int]] = lambda start: [start],
    look_at: Callable[[list[int]], int] = lambda walked: walked[-1],
    move_from: Callable[[list[int]], int] = lambda walked: walked[-1],
    note: Callable[..., list[int]] = lambda state, action, after, done: [after],
    stops: Callable[..., bool] = lambda done, after, walked: done,
) -> list[int]:
    walked, noted = [start], first(start)
    for _ in range(limit):
        state, action = move_from(walked), int(policy[look_at(walked)])
        _, after, _, done = rules_of(world).outcomes[state][action][0]
        noted += note(state, action, after, done)
        if stops(done, after, walked):
            break
        walked.append(after)
    return noted


def _without_limit(world: MDP, policy: Any, start: int, limit: int, **parts: Any) -> list[int]:
    if not world.terminal[route(world, policy, start, world.n_states)[-1]]:
        raise TimeoutError
    return route(world, policy, start, world.n_states, **parts)


def _nothing(start: int) -> list[int]:
    return []


EXERCISE = source.exercise(
    reference=route,
    cases=cases,
    may_not_call=[episode],
    mistakes=[
        source.mistake("no_start", Swap(first=_nothing)),
        source.mistake(
            "no_last",
            Swap(first=_nothing, note=lambda state, *_: [state]),
            Swap(note=lambda state, action, after, done: [] if done else [after]),
        ),
        source.mistake("start_twice", Swap(note=lambda state, *_: [state])),
        source.mistake("past_the_end", Swap(stops=lambda *_: False)),
        source.mistake("no_limit", _without_limit, raises=ENDLESS),
        source.mistake("miscounted", Swap(limit=lambda n: n - 1), Swap(limit=lambda n: n + 1)),
        source.mistake("one_move", Swap(limit=1), Swap(stops=lambda done, *_: not done)),
        source.mistake(
            "never_moves",
            Swap(look_at=lambda walked: walked[0], move_from=lambda walked: walked[0]),
            Swap(move_from=lambda walked: walked[0]),
        ),
        source.mistake("one_action", Swap(look_at=lambda walked: walked[0])),
        source.mistake("policy_by_move", Swap(look_at=lambda walked: len(walked) - 1)),
        source.mistake(
            "bumps_dropped",
            Swap(note=lambda state, action, after, done: [after] * (after != state)),
            Swap(then=lambda states, *_: list(dict.fromkeys(states))),
            Swap(stops=lambda done, after, walked: done or after == walked[-1]),
            Swap(stops=lambda done, after, walked: done or after in walked),
        ),
        source.mistake(
            "actions",
            Swap(note=lambda state, action, *_: [action]),
            Swap(first=_nothing, note=lambda state, action, *_: [action]),
        ),
        source.mistake(
            "other_start",
            Swap(start=0),
            lambda world, policy, start, limit: route(world, policy, world.start, limit),
        ),
        source.mistake("end_only", Swap(then=lambda states, *_: states[-1])),
        source.mistake(
            "unpacking",
            raises=r"expected 4, got 1|list index out of range\n.*outcomes\(.*\)\[[123]\]$",
        ),
    ],
)
