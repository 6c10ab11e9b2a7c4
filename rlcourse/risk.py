"""What a value does not tell: how likely something is, and where a policy spends its time."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlcourse.fast.horizon import require_room
from rlcourse.markov import MarkovChain
from rlcourse.mdp import MDP, require_world
from rlcourse.messages import say
from rlcourse.storage.names import rounded, written
from rlcourse.storage.policies import Policy, after_moves, is_plan, moves_of, moves_to_play
from rlcourse.storage.repeatable import answers_of


@dataclass(frozen=True, eq=False, repr=False)
class LongRun:
    """`shares[s]` is the share of moves spent in state s. `reward` is the mean reward of a move."""

    shares: np.ndarray
    reward: float
    world: MDP

    def share(self, state: Hashable) -> float:
        """The share of moves spent in the state with this name."""
        return float(self.shares[self.world.number_of(state)])

    def __repr__(self) -> str:
        return f"LongRun({self.world!r}, reward={self.reward:.6g})"


def long_run(world: MDP, policy: Policy) -> LongRun:
    """The averages over a very long play of the policy, from the world's start.

    If play has several possible fates, each counts by its chance. An episode that ends stays
    where it ended, and earns nothing more.
    """
    require_world(world)
    model, rows = moves_of(world.stored, policy)
    ended, playing = MarkovChain.of(model, rows).limit(world.start)
    return LongRun(ended + playing, float(playing @ model.row_rewards[rows]) + 0.0, world)


def chance(
    world: MDP, policy: Policy, test: Callable[[Any], object], horizon: int | None = None
) -> float:
    """The chance that the policy, from the start, ever meets a state whose name passes `test`.

    `test` returns True or False. The start counts, and so does the state in which an episode ends.
    With a `horizon`, only that many moves are played. A plan is played to its deadline.
    """
    require_world(world)
    if not callable(test):
        example = test if isinstance(test, str | tuple) else world.states[-1]
        raise ValueError(say("model.not_a_test", value=written(test), state=written(example)))
    wanted = np.array(answers_of("test", test, lambda: [_passes(test, s) for s in world.states]))
    if horizon is None and not is_plan(policy):
        chain = _chain(world, policy).ending_at(wanted)
        return 1.0 if wanted[world.start] else chain.chance_of_ending(world.start, wanted)

    # met[s] is the chance from state s. Work back from the last move, as backward induction does.
    met = 1.0 * wanted
    moves = require_room(world.stored, moves_to_play(policy, "horizon", horizon, default=0))
    fixed = None if is_plan(policy) else _chain(world, policy)
    for played in reversed(range(moves)):
        chain = fixed or _chain(world, _choices_of(world, after_moves(policy, played)))
        met = np.where(wanted, 1, chain.onward @ met + chain.ending @ (1.0 * wanted))
    return min(float(met[world.start]), 1.0)


def _passes(test: Callable[[Any], object], state: Hashable) -> bool:
    """The test's answer, which must be True or False, and must not hang on a rounding error."""
    try:
        answer = test(state)
    except Exception as error:
        error.add_note(say("rules.during", call=f"test({written(state)})"))
        raise
    if not isinstance(answer, bool | np.bool_):
        call = f"test({written(state)})"
        raise ValueError(say("model.not_true_or_false", call=call, value=written(answer)))
    if (meant := _as_meant(state)) != state:
        with suppress(LookupError):  # the test looks the exact state up
            if test(meant) != answer:
                raise ValueError(say("model.test_of_rounding", state=state, meant=meant))
    return bool(answer)


def _as_meant(state: Any) -> Any:
    """The state without rounding errors: 0.3 for 0.1 + 0.2. A long fraction, as 1/3, is kept."""
    if isinstance(state, tuple):
        parts = tuple(map(_as_meant, state))
        return getattr(state, "_make", tuple)(parts)  # a named tuple keeps its fields
    if isinstance(state, float) and rounded(state, 6) == rounded(state):
        return rounded(state)
    return state


def _chain(world: MDP, policy: Policy) -> MarkovChain:
    return MarkovChain.of(*moves_of(world.stored, policy))


def _choices_of(world: MDP, plan: Any) -> Policy:
    """A plan's first move, as a policy. If the plan is of another world, it goes by names."""
    return plan.policy if plan.world is world else lambda state: plan.action(state)
