"""A Markov decision process: states, actions, and what each action does in each state."""

from collections.abc import Hashable, Sequence
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlcourse import validate
from rlcourse.messages import say
from rlcourse.storage import gym, readers, rules
from rlcourse.storage.frozen import Frozen
from rlcourse.storage.matrix_form import MatrixForm
from rlcourse.storage.model import StoredModel, TransitionTensor
from rlcourse.storage.names import Names
from rlcourse.storage.outcomes import Outcomes


class MDP(Frozen):
    """The rules of a world. Build one with a `from_` method; after that it never changes.

    States and actions are numbered from 0. `states` and `actions` list their names in that order.

        outcomes(s, a)  the ways in which action a can turn out in state s
        rewards[s, a]   its expected reward, or -inf if it is forbidden there
        P[s, a, s']     its chance of moving on to s' without ending the episode
    """

    start: int
    stored: StoredModel  # the rules, laid out for speed
    n_states: int
    n_actions: int
    states: Sequence[Hashable]
    actions: Sequence[Hashable]
    rewards: np.ndarray
    P: TransitionTensor

    def __init__(
        self,
        n_states: int,
        table: Outcomes | MatrixForm,
        start: int = 0,
        names: Names | None = None,
    ) -> None:
        if not isinstance(table, Outcomes | MatrixForm):
            raise ValueError(say("model.built_directly"))
        start = validate.whole("start", start, 0, n_states - 1)
        stored = StoredModel(n_states, table, names)
        vars(self).update(  # all at once, which is quicker than asking `Frozen` about each
            start=start,
            stored=stored,
            n_states=stored.n_states,
            n_actions=stored.n_actions,
            states=stored.names.states,
            actions=stored.names.actions,
            rewards=stored.rewards,
            P=TransitionTensor(stored),
            _built=True,
        )

    def outcomes(self, state: int, action: int) -> list[tuple[float, int, float, bool]]:
        """The ways that a move can turn out: [(probability, next_state, reward, done), ...]."""
        if self.stored.names.given:
            self.stored.names.refuse_names(state, action)
        state = validate.whole("state", state, 0, self.n_states - 1)
        action = validate.whole("action", action, 0, self.n_actions - 1)
        return self.stored.outcomes(state, action)

    def number_of(self, state: Hashable) -> int:
        """The number of the state with this name."""
        return self.stored.names.number_of(state)

    @property
    def terminal(self) -> np.ndarray:
        """For each state, whether the episode is over there."""
        return self.stored.terminal

    @property
    def transitions(self) -> Any:
        """P as one matrix: row `action * n_states + state` holds the chances of moving on."""
        return self.stored.transitions

    @staticmethod
    def from_rules(
        start: Hashable,
        actions: rules.Actions,
        outcomes: rules.Results,
        *,
        max_states: int = rules.MAX_STATES,
    ) -> "MDP":
        """Every state that can be reached from `start`. A name is any number, string or tuple.

        actions(state)           lists the allowed actions. With none, the episode is over.
        outcomes(state, action)  lists (probability, next_state, reward), and perhaps `done`.
        """
        return MDP(*rules.read_rules(start, actions, outcomes, max_states))

    @staticmethod
    def from_table(table: Any, start: Hashable = None) -> "MDP":
        """table[state][action] lists (probability, next_state, reward), and perhaps `done`."""
        return MDP(*rules.read_table(table, start))

    @staticmethod
    def from_arrays(P: Any, R: Any, start: int = 0, *, axes: str = "ass") -> "MDP":
        """P[action, state, next_state], or with axes="sas" P[state, action, next_state].

        R is R[state], R[state, action], or shaped like P.
        """
        return MDP(*readers.read_arrays(P, R, axes), start)

    @staticmethod
    def from_gym(env: Any) -> "MDP":
        """A Gymnasium environment with a table P, such as FrozenLake. Time limits are left out."""
        return MDP(*gym.read_gym(env))

    @staticmethod
    def from_outcomes(
        n_states: int,
        n_actions: int,
        state: ArrayLike,
        action: ArrayLike,
        probability: ArrayLike,
        next_state: ArrayLike,
        reward: ArrayLike,
        done: ArrayLike = False,
        start: int = 0,
    ) -> "MDP":
        """Arrays with one entry for each outcome, in any order. A lone number stands for all."""
        columns = (state, action, probability, next_state, reward, done)
        return MDP(*readers.read_flat(n_states, n_actions, columns), start)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(n_states={self.n_states}, n_actions={self.n_actions})"

    def _repr_mimebundle_(self, **_: object) -> Any:
        """A notebook shows a world as a picture."""
        return import_module("rlcourse.plots").draw(self)._repr_mimebundle_()


def require_world(world: object) -> None:
    """Refuse anything else in a world's place, such as a map or a result."""
    if not isinstance(world, MDP):
        raise ValueError(say("model.not_a_world", kind=type(world).__name__))
