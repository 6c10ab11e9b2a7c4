"""Find the first state and action at which a learner's model parts from the story.

The two may name everything differently, so they are walked side by side from their starts. Moves
and states are paired by what they are worth with 1, 2, 3... moves left, and the walk follows the
pair that disagrees soonest.
"""

from collections import defaultdict
from textwrap import shorten

import numpy as np

from rlcourse.bellman import q_values
from rlcourse.checks.model import MOVES, agreement
from rlcourse.mdp import MDP
from rlcourse.messages import say

State = int | None
"""A state's number, or None once the episode is over."""
StateAction = tuple[int, int]


class Unrolled:
    """A world, with Q[state, action, k]: its Q-value at gamma 1 when k + 1 moves are left."""

    def __init__(self, world: MDP) -> None:
        tables = [q_values(world, np.zeros(world.n_states), 1)]
        while len(tables) < MOVES:
            tables.append(q_values(world, tables[-1].max(axis=1), 1))
        self.world, self.Q = world, np.stack(tables, axis=-1)

    def values(self, state: State) -> np.ndarray:
        return np.zeros(MOVES) if state is None else self.Q[state].max(axis=0)

    def successors(self, move: StateAction) -> dict[State, float]:
        """The probability of each next state."""
        found: dict[State, float] = defaultdict(float)
        for probability, after, _, done in self.world.outcomes(*move):
            found[None if done else after] += probability
        return found

    def move_like(self, state: int, other: "Unrolled", move: StateAction) -> StateAction:
        """The move from this state that is most like a move of the other world."""
        Q, name = other.Q[move], other.world.actions[move[1]]

        def likeness(action: int) -> tuple[int, bool, float]:
            own = self.Q[state, action]
            return agreement(own, Q), self.world.actions[action] == name, -abs(own[0] - Q[0])

        allowed = np.flatnonzero(np.isfinite(self.Q[state, :, 0])).tolist()
        return state, max(allowed, key=likeness)


def first_difference(story_world: MDP, model_world: MDP) -> str:
    """In words, where the model parts from the story. Their best totals must differ."""
    story, model = Unrolled(story_world), Unrolled(model_world)
    told_state, own_state = story_world.start, model_world.start
    route: list[str] = []
    while len(route) < MOVES:
        if model_world.terminal[own_state]:
            return say("model_check.no_actions", state=repr(model_world.states[own_state]))
        told, own = _moves_that_differ(story, told_state, model, own_state)
        if agreement(story.Q[told], model.Q[own]) == 0:
            cause = _why_rewards_differ(story, told, model, own)
        elif not (pair := _next_states_that_differ(story, told, model, own)):
            cause = "chances"
        elif pair[0] is None or pair[1] is None:
            cause = "goes_on" if pair[0] is None else "ends_too_soon"
        else:
            route.append(_call(model_world, own))
            told_state, own_state = pair[0], pair[1]
            continue
        lines = [
            say("model_check.first_at", move=_call(model_world, own)),
            say(f"model_check.{cause}"),
            say("model_check.yours"),
            f"    {_outcomes(model_world, own, with_names=True)}",
            say("model_check.story"),
            f"    {_outcomes(story_world, told, with_names=False)}",
        ]
        if route:
            lines += [say("model_check.route"), *(f"    {call}" for call in route)]
        return "\n".join(lines)
    return ""


def _moves_that_differ(
    story: Unrolled, told: int, model: Unrolled, own: int
) -> tuple[StateAction, StateAction]:
    """The story's move and the model's that show why two states differ in value.

    One is the best move of the state that earns more. The other is the move most like it.
    """
    k = min(agreement(story.values(told), model.values(own)), MOVES - 1)
    if story.values(told)[k] > model.values(own)[k]:
        best = told, int(story.Q[told, :, k].argmax())
        return best, model.move_like(own, story, best)
    best = own, int(model.Q[own, :, k].argmax())
    return story.move_like(told, model, best), best


def _why_rewards_differ(
    story: Unrolled, told: StateAction, model: Unrolled, own: StateAction
) -> str:
    """The message's key for two moves whose expected rewards differ.

    If one of them matches some other move on the far side, an action is missing or extra.
    """
    if agreement(story.Q[story.move_like(told[0], model, own)], model.Q[own]):
        return "action_missing"
    if agreement(model.Q[model.move_like(own[0], story, told)], story.Q[told]):
        return "action_extra"
    return "rewards"


def _next_states_that_differ(
    story: Unrolled, told: StateAction, model: Unrolled, own: StateAction
) -> tuple[State, State] | None:
    """Pair two moves' next states by probability, and give the pair that disagrees soonest.

    None if the probabilities cannot be paired.
    """

    def alike(pair: tuple[State, State]) -> int:
        return agreement(story.values(pair[0]), model.values(pair[1]))

    left, right = story.successors(told), model.successors(own)
    candidates = [(a, b) for a in left for b in right if abs(left[a] - right[b]) < 1e-9]
    last = None
    for a, b in sorted(candidates, key=alike, reverse=True):
        if a in left and b in right:
            last = a, b
            del left[a], right[b]
    return None if left or right else last


def _call(world: MDP, move: StateAction) -> str:
    return f"outcomes({world.states[move[0]]!r}, {world.actions[move[1]]!r})"


def _outcomes(world: MDP, move: StateAction, with_names: bool) -> str:
    """The story's own names for its states would mean nothing to the learner."""
    shown = (
        f"({p:.6g}, {repr(world.states[after]) if with_names else '…'}, {reward:.6g})"
        for p, after, reward, _ in world.outcomes(*move)
    )
    return shorten(f"[{', '.join(shown)}]", 300, placeholder=" …")
