"""Read a policy, however it is written, and find the moves that it makes."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlcourse import validate
from rlcourse.messages import say
from rlcourse.storage.model import StoredModel
from rlcourse.storage.names import written
from rlcourse.storage.outcomes import SUM_SLACK, Outcomes, starts

Policy = ArrayLike | Mapping[Any, Any] | Callable[[Any], Hashable]


def read_policy(model: StoredModel, policy: Any) -> np.ndarray:
    """An action's number for each state or, for a random policy, chances[state, action]."""
    if _is_rule(policy):
        policy = [_ask(model, policy, state) for state in range(model.n_states)]
    policy = validate.numbers("policy", policy)
    if policy.shape == model.rewards.shape:
        return _chances(model, policy)
    if policy.ndim == 2:
        wanted = f"{(model.n_states,)} / {model.rewards.shape}"
        raise ValueError(say("model.bad_shape", name="policy", shape=policy.shape, wanted=wanted))
    actions = validate.per_state("policy", policy, model.n_states)
    actions = validate.indices("policy", actions, model.n_actions)
    _require_allowed(model, np.arange(model.n_states), actions)
    return actions


def moves_of(model: StoredModel, policy: Policy) -> tuple[StoredModel, np.ndarray]:
    """A model, and the row of it that the policy takes in each state.

    For a random policy that is a new model with one action, which mixes the old ones.
    """
    policy = read_policy(model, policy)
    if policy.ndim == 1:
        return model, model.rows(policy)
    states, actions = np.nonzero(policy)
    chosen = model.table.select(actions * model.n_states + states)
    weight = np.repeat(policy[states, actions], np.diff(chosen.indptr))
    indptr = chosen.indptr[starts(np.bincount(states))]
    mixed = Outcomes(indptr, weight * chosen.probability, *chosen[2:])
    return StoredModel(model.n_states, mixed, model.names), np.arange(model.n_states)


def chooser(model: StoredModel, policy: Policy, rng: np.random.Generator) -> Callable[[int], int]:
    """A function from a state's number to an action's. A rule is asked only about states met."""
    if _is_rule(policy):
        return partial(_ask, model, policy)
    table = read_policy(model, policy)
    if table.ndim == 1:
        return table.item
    return lambda state: int(rng.choice(model.n_actions, p=table[state]))


def _is_rule(policy: Policy) -> bool:
    if hasattr(getattr(policy, "__self__", policy), "tables"):  # a Plan, or its `action`
        raise ValueError(say("model.plan_for_policy"))
    return callable(policy) or isinstance(policy, Mapping)


def _ask(model: StoredModel, rule: Any, number: int) -> int:
    """Ask a function or a dictionary that gives an action's name for a state's name."""
    names, allowed = model.names, np.isfinite(model.rewards[number])
    if model.terminal[number]:
        return int(allowed.argmax())
    state = names.states[number]
    if not callable(rule) and state not in rule:
        raise ValueError(say("model.no_choice", state=written(state)))
    action = rule(state) if callable(rule) else rule[state]
    if action not in names.actions or not allowed[chosen := names.actions.index(action)]:
        raise ValueError(say("model.forbidden", state=written(state), action=written(action)))
    return chosen


def _chances(model: StoredModel, chances: np.ndarray) -> np.ndarray:
    """Rows that sum to 1. In a terminal state nothing is chosen, so its row may hold anything."""
    chances = np.where(model.terminal[:, None], 0.0, chances)
    chances[model.terminal, np.isfinite(model.rewards[model.terminal]).argmax(axis=1)] = 1
    sums = chances.sum(axis=1)
    sound = (chances >= 0).all(axis=1) & (np.abs(sums - 1) <= SUM_SLACK)
    if not sound.all():
        state = int(sound.argmin())
        row = written(chances[state].round(6).tolist())
        raise ValueError(say("model.bad_chances", state=model.names.state(state), row=row))
    _require_allowed(model, *np.nonzero(chances))
    return chances / sums[:, None]


def _require_allowed(model: StoredModel, states: np.ndarray, actions: np.ndarray) -> None:
    forbidden = np.isneginf(model.rewards[states, actions])
    if forbidden.any():
        state, action = states[forbidden.argmax()], actions[forbidden.argmax()]
        names = model.names
        raise ValueError(
            say("model.forbidden", state=names.state(state), action=names.action(action))
        )
