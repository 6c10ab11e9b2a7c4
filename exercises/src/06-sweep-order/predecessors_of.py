"""The states whose backups read a state's value."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap
from rlcourse.mdp import MDP

from ..shared.backup_mistakes import ACTION_MISSED, RETURN_IN_LOOP, TERMINAL_FOR_DONE
from ..shared.backups import rules_of
from ..shared.cases import random_world, worlds_and_gammas
from ..shared.working import rule

source = Source.of(__file__)


def cases(rng: Generator) -> Iterator[Case]:
    sparse = [random_world(rng, 6, 2), random_world(rng, 9, 3)]
    for world in [*(world for world, _ in worlds_and_gammas(rng)), *sparse]:
        for state in rng.permutation(world.n_states)[:4].tolist():
            yield {"world": world, "state": state}


def predecessors(
    world: MDP,
    state: int,
    *,
    states: slice = slice(None),
    actions: slice = slice(None),
    keep: slice = slice(None),
    counts: Callable[..., bool] = lambda done, from_terminal, to_terminal: not done,
    link: Callable[..., tuple[Any, Any]] = lambda before, action, after: (before, after),
) -> set[Any]:
    """`link` gives what to collect, and what must equal the state."""
    outcomes, terminal = rules_of(world)
    links = [
        link(before, action, after)
        for before in range(world.n_states)[states]
        for action in range(world.n_actions)[actions]
        for _, after, _, done in outcomes[before][action][keep]
        if counts(done, terminal[before], terminal[after])
    ]
    return {found for found, to in links if to == state}


def working(entry: int, world: MDP, state: int) -> str:
    """Only the actions that may land in the state, whether or not they end there."""
    moves = product(range(world.n_states), range(world.n_actions))
    near = [m for m in moves if any(after == state for _, after, _, _ in world.outcomes(*m))]
    return "\n".join(rule(world, *move) for move in near)


EXERCISE = source.exercise(
    reference=predecessors,
    cases=cases,
    working=working,
    mistakes=[
        source.mistake("successors", Swap(link=lambda before, action, after: (after, before))),
        source.mistake("done_counted", Swap(counts=lambda *_: True)),
        source.mistake(
            "landing_not_tested",
            lambda world, state: set().union(
                *(predecessors(world, s) for s in range(world.n_states))
            ),
            shows=lambda answer, world, state: len(set(answer)) == world.n_states > 3,
        ),
        source.mistake(
            "name_reused",
            lambda world, state, **parts: {
                s for s in range(world.n_states) if s in predecessors(world, s, **parts)
            },
        ),
        TERMINAL_FOR_DONE.made_by(
            Swap(counts=lambda done, here, there: not there),
            Swap(counts=lambda done, here, there: not here),
        ),
        source.mistake("only_done", Swap(counts=lambda done, *_: done)),
        source.mistake("not_itself", Swap(then=lambda found, world, state: found - {state})),
        source.mistake("always_itself", Swap(then=lambda found, world, state: found | {state})),
        source.mistake("one_outcome", Swap(keep=slice(1)), Swap(keep=slice(-1, None))),
        ACTION_MISSED.made_by(
            *(Swap(actions=some) for some in (slice(1), slice(-1), slice(2), slice(1, None)))
        ),
        source.mistake(
            "state_missed",
            Swap(states=slice(-1)),
            Swap(states=slice(1, None)),
            Swap(then=lambda found, world, state: {s for s in found if s < state}),
            Swap(then=lambda found, world, state: {s for s in found if abs(s - state) <= 1}),
        ),
        source.mistake(
            "wrong_thing_kept",
            Swap(link=lambda before, action, after: (after, after)),
            Swap(link=lambda before, action, after: (action, after)),
            Swap(link=lambda before, action, after: ((before, action), after)),
        ),
        RETURN_IN_LOOP.made_by(
            Swap(states=slice(1)),
            Swap(then=lambda found, *_: set(sorted(found)[:1])),
            Swap(then=lambda found, *_: {min(found)} if found else None),
        ),
        source.mistake(
            "last_only",
            Swap(states=slice(-1, None)),
            Swap(then=lambda found, *_: set(sorted(found)[-1:])),
        ),
    ],
)
