"""Read a world whose states and actions have names: from two functions, or from a table."""

import struct
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import chain, count, islice
from numbers import Real
from typing import Any

import numpy as np

from rlcourse import validate
from rlcourse.messages import say
from rlcourse.storage.names import Names, rounded, written
from rlcourse.storage.outcomes import Outcomes, Tidy
from rlcourse.storage.repeatable import RuleWatch

MAX_STATES = 1_000_000
OUTCOMES_PER_STATE = 5  # the limit on outcomes is this many times the limit on states
LONGEST_NAME = 10_000  # characters: a state that keeps its whole history soon passes this
_LARGEST: Any = 1e308
_NUMPY_SCALARS = (np.number, np.bool_, np.str_)

Actions = Callable[[Any], Iterable[Hashable] | None]
Results = Callable[[Any, Any], Iterable[Sequence[Any]]]
Read = tuple[int, Outcomes, int, Names]
"""The number of states, the outcomes, the start's number, and the names."""


def read_rules(start: Hashable, actions: Actions, outcomes: Results, max_states: int) -> Read:
    """Every state that can be reached from `start`."""
    for name, rule in (("actions", actions), ("outcomes", outcomes)):
        if not callable(rule):
            raise ValueError(say("rules.not_a_function", name=name, value=written(rule)))
    search = _Search([start], validate.whole("max_states", max_states, 1))
    watch = RuleWatch(start, actions, outcomes)
    try:
        search.run(actions, outcomes)
    except ValueError:  # random numbers are one way to reach new states for ever
        watch.refuse_if_random(search.states, search.move_states, search.move_actions)
        raise
    watch.refuse_if_random(search.states, search.move_states, search.move_actions)
    for number, alias in search.aliases.items():
        watch.refuse_if_different(search.states[number], alias)
    return search.result(start)


def read_table(table: Any, start: Hashable = None) -> Read:
    """table[state][action] is a list of outcomes. A list stands for a dictionary keyed 0, 1, ..."""
    listed = keys_of(table)
    if not listed:
        raise ValueError(say("rules.not_a_table", place="table"))
    search = _Search(listed, validate.MAX_OUTCOMES)
    actions = {state: keys_of(table[state], state) for state in listed}
    search.run(actions.get, lambda state, action: table[state][action])
    if unlisted := search.states[len(listed) :]:
        raise search.refusal_of(unlisted[0], "model.bad_next")
    if start is None:
        start = 0 if 0 in search.numbers else listed[0]
    n_states, outcomes, first, names = search.result(start)
    if _are_numbers(names.states) and _are_numbers(names.actions):
        names = Names(range(n_states), range(len(names.actions)), names.without_action)
    return n_states, outcomes, first, names


def _are_numbers(names: Sequence[Hashable]) -> bool:
    """Whether the names are 0, 1, 2, ..."""
    return names == tuple(range(len(names)))


def keys_of(part: Any, *path: Hashable) -> Sequence[Hashable]:
    """The keys of a dictionary, or the positions of a list."""
    if isinstance(part, Mapping):
        return list(part)
    if isinstance(part, list | tuple | np.ndarray):
        return range(len(part))
    place = "table" + "".join(f"[{written(key)}]" for key in path)
    raise ValueError(say("rules.not_a_table", place=place))


class _Search:
    """Visits each state once, and writes its moves and their outcomes down in flat lists."""

    def __init__(self, first_states: Sequence[Hashable], max_states: int) -> None:
        self.max_states, self.max_outcomes = max_states, OUTCOMES_PER_STATE * max_states
        if not _is_hashable(first_states[0]):
            raise ValueError(say("rules.unhashable", name=written(first_states[0])))
        self.states = list(first_states)
        self.numbers = {state: number for number, state in enumerate(first_states)}
        self.aliases: dict[int, Hashable] = {}  # another way that a state was written: True for 1
        # For each move: its state's number, its action's name, and where its outcomes end.
        self.move_states: list[int] = []
        self.move_actions: list[Hashable] = []
        self.move_ends: list[int] = []
        self.probability: list[Any] = []
        self.next_state: list[int] = []
        self.reward: list[Any] = []
        self.endings: dict[int, Hashable] = {}  # the next state of each outcome with `done`

    def run(self, actions: Actions, outcomes: Results) -> None:
        """Breadth-first search from the first states. The loop is inlined, for speed."""
        states, numbers = self.states, self.numbers
        probability, next_state, reward = self.probability, self.next_state, self.reward
        move_states, move_actions, move_ends = self.move_states, self.move_actions, self.move_ends
        look_at, room = 0, self.max_outcomes
        for number, state in enumerate(states):  # the list grows as new states are found
            if number >= look_at or len(states) > self.max_states:
                self._require_an_end()
                look_at = number + 1 + number // 16
            try:
                allowed: Any = actions(state)
            except Exception as error:
                raise _placed(error, "actions", state) from error.__cause__
            if type(allowed) is not list:
                allowed = self._listed(allowed, state)
            for action in allowed:
                try:
                    listed = outcomes(state, action)
                    if type(listed) is not list and hasattr(listed, "__next__"):
                        listed = list(islice(listed, room + 1))
                except Exception as error:
                    raise _placed(error, "outcomes", state, action) from error.__cause__
                outcome: Any = listed
                try:
                    for outcome in listed:
                        if len(outcome) == 3:
                            p, after, r = outcome
                        else:
                            p, after, r, done = outcome
                            if done and self._ends(p, after, r, done):
                                continue
                        if p:  # what can't happen leads to no new state
                            known = numbers.get(after)
                            if known is None:
                                known = numbers[after] = len(states)
                                states.append(after)
                            elif (type(after) is bool) != (type(states[known]) is bool):
                                self.aliases[known] = after
                            next_state.append(known)
                            probability.append(p)
                            reward.append(r)
                    hash(action)
                except (TypeError, ValueError):
                    raise _bad_move(state, action, outcome) from None
                move_states.append(number)
                move_actions.append(action)
                move_ends.append(end := len(reward))
                if end > room:
                    raise self._endless("rules.too_many_outcomes", room)

    def _listed(self, allowed: Any, state: Hashable) -> list[Hashable]:
        """What `actions` gave, as a list."""
        if allowed is None:
            return []
        if isinstance(allowed, str) or not hasattr(allowed, "__iter__"):
            raise ValueError(say("rules.bad_actions", state=written(state), value=written(allowed)))
        return list(islice(allowed, self.max_outcomes + 1))

    def _ends(self, p: Any, after: Hashable, r: Any, done: Any) -> bool:
        """Write down an outcome that ends the episode. Nothing follows, so it is not visited."""
        if done != 1:
            raise ValueError
        if p != 0:
            hash(after)
            self.endings[len(self.reward)] = after
            self.next_state.append(-1)
            self.probability.append(p)
            self.reward.append(r)
        return True

    def _require_an_end(self) -> None:
        if len(self.states) > self.max_states:
            raise self._endless("rules.too_many_states", self.max_states)
        try:
            short = len(repr(self.states[-1])) <= LONGEST_NAME
        except (RecursionError, ValueError):  # too deep, or too many digits, for Python to write
            short = False
        if not short:
            raise ValueError(say("rules.growing_state", limit=LONGEST_NAME, found=len(self.states)))

    def _endless(self, key: str, limit: int) -> ValueError:
        for state in self.states[:-100:-1]:
            if rounded(state, 6) != rounded(state):  # a long fraction, as interest makes
                return ValueError(
                    say("rules.fractions", found=len(self.states), state=written(state))
                )
        last = ", ".join(map(written, self.states[-4:]))
        return ValueError(say(key, limit=limit, last=last))

    def refusal_of(self, after: Hashable, key: str) -> ValueError:
        """An error about the first move that leads to this state."""
        return self._refusal(self.next_state.index(self.numbers[after]), key, after)

    def _refusal(self, outcome: int, key: str, value: object) -> ValueError:
        move = bisect_right(self.move_ends, outcome)
        state, action = self.states[self.move_states[move]], self.move_actions[move]
        return ValueError(
            say(key, state=written(state), action=written(action), value=written(value))
        )

    def _numbers(self, column: list[Any]) -> np.ndarray:
        try:
            return np.frombuffer(struct.Struct(f"{len(column)}d").pack(*column))
        except struct.error:  # NumPy by itself is slower, and would take "1" for a number
            for at, value in enumerate(column):
                if not isinstance(value, Real) or not abs(value) < _LARGEST:
                    raise self._refusal(at, "rules.not_a_number", value) from None
            raise

    def _refuse_equal_actions(self, names: list[Hashable], action: np.ndarray) -> None:
        """Refuse a state with two actions that Python takes for one, as 1 and True, if they differ.

        Move m takes the action names[action[m]].
        """
        places, state = {name: number for number, name in enumerate(names)}, self.move_states
        pairs = _integers([places[name] for name in names])[action] * len(self.states) + state
        if np.count_nonzero(np.bincount(pairs)) == len(pairs):
            return
        order = np.argsort(pairs, kind="stable")
        for at in np.flatnonzero(np.diff(pairs[order]) == 0):
            one, other = order[at : at + 2]
            if self._written_down(one) != self._written_down(other):
                a, b = (written(self.move_actions[move]) for move in (one, other))
                place = written(self.states[state[one]])
                raise ValueError(say("rules.equal_actions", state=place, one=a, other=b))

    def _written_down(self, move: int) -> list[Any]:
        """The outcomes of the move with this number."""
        begin, end = self.move_ends[move - 1] if move else 0, self.move_ends[move]
        return [
            (self.probability[at], self.next_state[at], self.reward[at], at in self.endings)
            for at in range(begin, end)
        ]

    def result(self, start: Hashable) -> Read:
        """Lay the lists out as arrays, with a row for every state and action."""
        for at, name in self.endings.items():
            self.next_state[at] = self.numbers.setdefault(name, len(self.numbers))
        states, new_state = _in_order(list(self.numbers))
        action_names, action = _numbered(self.move_actions)
        actions, new_action = _in_order(action_names or [None])
        S, A = len(states), len(actions)
        if S * A > validate.MAX_OUTCOMES:
            raise ValueError(say("rules.too_many_actions", states=S, actions=A))

        state = new_state[_integers(self.move_states)]
        over = np.bincount(state, minlength=S) == 0
        names = Names(states, actions, frozenset(over.nonzero()[0].tolist()))
        blank = len(state)  # the number of a last move, which fills the rows that no other does
        moves = np.full(A * S, blank)
        moves[new_action[action] * S + state] = np.arange(blank)
        missing = (moves == blank).nonzero()[0]
        share_a_row = A * S - len(missing) < len(state)
        if share_a_row or len(set(action_names)) < len(action_names):
            self._refuse_equal_actions(action_names, action)  # if alike, they count once

        table = self._table(moves, missing, new_state, over)
        listed = _is_hashable(start) and start in self.numbers
        first_state = int(new_state[self.numbers[start]]) if listed else names.number_of(start)
        return S, table, first_state, names

    def _table(
        self, moves: np.ndarray, missing: np.ndarray, new_state: np.ndarray, over: np.ndarray
    ) -> Outcomes:
        """The outcomes of these moves. The `missing` rows have a blank one, which is added here."""
        self.probability.append(1.0)
        self.next_state.append(0)
        self.reward.append(0.0)
        indptr = _integers([0, *self.move_ends, len(self.reward)])
        probability, reward = self._numbers(self.probability), self._numbers(self.reward)
        after = new_state[_integers(self.next_state)]
        done = over[after]
        done[_integers([*self.endings, -1])] = True
        table = Outcomes(indptr, probability, after.astype(np.int32), reward, done).select(moves)
        sound = np.count_nonzero((table.probability > 0.0) & np.isfinite(table.reward))
        tidy = sound == len(table.reward) and np.count_nonzero(table.counts()) == len(moves)
        if missing.size:  # such a move stays put and ends. It is forbidden unless its state is over
            first, state = table.indptr[missing].astype(np.intp), missing % len(over)
            table.next_state[first] = state
            table.reward[first[~over[state]]] = -np.inf
        return Tidy(*table) if tidy else table


def _integers(column: Sequence[int]) -> np.ndarray:
    return np.fromiter(column, np.intp, len(column))


def _numbered(actions: list[Hashable]) -> tuple[list[Hashable], np.ndarray]:
    """The different names, and the number of each action's. True and 1 are different names."""
    keys: list[Any] = actions
    kinds = set(map(type, actions))
    if bool in kinds and len(kinds) > 1:
        keys = [(action, type(action) is bool) for action in actions]
    numbers: dict[Any, int] = defaultdict(count().__next__)
    found = np.fromiter(map(numbers.__getitem__, keys), np.intp, len(keys))
    return [key if keys is actions else key[0] for key in numbers], found


def _placed(error: Exception, function: str, *arguments: Hashable) -> Exception:
    """An error in the user's own function, with a note of the call that raised it."""
    error.add_note(say("rules.during", call=f"{function}({', '.join(map(written, arguments))})"))
    return error


def _in_order(names: list[Any]) -> tuple[tuple[Hashable, ...], np.ndarray]:
    """Numbers and tuples of numbers sorted, then other names as found; and each one's new place.

    So where the states are called 0, 1, 2, ..., each one's number is its name.
    """
    kinds = set(map(type, names))
    if any(issubclass(kind, _NUMPY_SCALARS) for kind in kinds):  # they can't be compared to tuples
        names = [name.item() if isinstance(name, _NUMPY_SCALARS) else name for name in names]
        kinds = set(map(type, names))
    wanted: set[type] = {kind for kind in kinds if issubclass(kind, Real)}
    if not wanted:
        wanted = {kind for kind in kinds if issubclass(kind, tuple)}
        parts = chain.from_iterable([name for name in names if type(name) in wanted])
        if not wanted or not all(issubclass(kind, Real) for kind in set(map(type, parts))):
            return tuple(names), np.arange(len(names))
    order: Sequence[int] = range(len(names))
    alike = order if kinds == wanted else [i for i in order if type(names[i]) in wanted]
    others = [] if kinds == wanted else [i for i in order if type(names[i]) not in wanted]
    order = sorted(alike, key=names.__getitem__) + others
    place = np.empty(len(names), np.intp)
    place[_integers(order)] = np.arange(len(names))
    return tuple(map(names.__getitem__, order)), place


def _bad_move(state: Hashable, action: Hashable, outcome: Any) -> ValueError:
    """Say what is wrong with an outcome that could not be written down."""
    place = {"state": written(state), "action": written(action)}
    if not _is_hashable(action):
        return ValueError(say("rules.unhashable", name=written(action)))
    if isinstance(outcome, str) or not isinstance(outcome, Sequence) or len(outcome) not in (3, 4):
        return ValueError(say("rules.bad_outcome", **place, value=written(outcome)))
    if not _is_hashable(outcome[1]):
        return ValueError(say("rules.unhashable_next", **place, name=written(outcome[1])))
    key = "model.bad_done" if len(outcome) == 4 else "rules.not_a_number"
    return ValueError(say(key, **place, value=written(outcome[3 if len(outcome) == 4 else 0])))


def _is_hashable(name: object) -> bool:
    try:
        hash(name)
    except TypeError:
        return False
    return True
