"""Policy iteration in floating point, among proper policies: those that surely end."""

import numpy as np

from rlcourse.fast.episodic.choices import Choices
from rlcourse.fast.episodic.reachability import recurrent_class
from rlcourse.storage.lookahead import lookahead
from rlcourse.storage.outcomes import EPSILON

NOISE = 32 * EPSILON  # a gain this small, beside the values at stake, may be rounding alone
MOST_SETBACKS = 50
SWEEPS = 200  # at most this many cheap sweeps come between two costly linear systems


class DivergentLoop(Exception):
    """A loop leaves some state with no finite value. `kind` is the end of a message's key."""

    def __init__(self, kind: str, choices: Choices, loop: np.ndarray) -> None:
        self.kind, self.rows = kind, choices.origin[loop]


def advantage(choices: Choices, V: np.ndarray) -> np.ndarray:
    """Q - V for each move."""
    return choices.mean(choices.table.reward + choices.value_change(V))


def iterate(choices: Choices, policy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Policy iteration from a proper policy, until it converges or cycles. Returns V and policy."""
    V, last, highest, setbacks = np.zeros(choices.n_states), np.inf, -np.inf, 0
    gain, paid = advantage(choices, V), choices.mean(np.abs(choices.table.reward))
    while True:
        correction = choices.total(policy, gain[policy], aim=EPSILON * np.abs(V).max() / 1e6)
        V, size = V + correction, np.abs(correction).max()
        if not np.isfinite(V).all():
            raise OverflowError
        # Values should only rise. But where episodes last for ages, rounding can turn their sign.
        mean = V.mean()
        setbacks, highest = setbacks + (mean <= highest), max(highest, mean)
        if setbacks > MOST_SETBACKS:
            return V, policy
        gain = advantage(choices, V)
        margin = NOISE * (lookahead(paid, choices.P, np.abs(V), 1) + np.abs(V)[choices.state])
        better = improve(choices, policy, gain, margin, gain - margin)
        same = (better == policy).all()
        if size < NOISE * np.abs(V).max() / 2 or (same and not size < last / 2):
            return V, policy
        policy, last = better, size if same else np.inf


def improve(
    choices: Choices, old: np.ndarray, gain: np.ndarray, margin: np.ndarray, least_gain: np.ndarray
) -> np.ndarray:
    """A better proper policy than `old`, found by sweeps with `gain` for the reward.

    A choice changes only for one that is better by `margin`, so a tie never closes a loop. A loop
    that does close either gains on every lap, which raises, or is rounding and is undone.
    """
    policy, extra = old.copy(), np.zeros(choices.n_states)
    for _ in range(SWEEPS):
        Q = lookahead(gain, choices.P, extra, 1)
        better = np.flatnonzero(Q - margin > Q[policy][choices.state])
        if not better.size:
            break
        better = better[np.argsort(Q[better])]  # the last to be written, which is the best, stays
        policy[choices.state[better]] = better
        extra = Q[policy]
    while (policy != old).any() and (loop := recurrent_class(choices, policy)).size:
        refuse_if_gaining(choices, policy, loop, least_gain)
        policy[choices.state[loop]] = old[choices.state[loop]]
    return policy


def refuse_if_gaining(
    choices: Choices, policy: np.ndarray, loop: np.ndarray, least_gain: np.ndarray
) -> None:
    """Raise DivergentLoop if the loop provably gains on every lap.

    `least_gain` is at most each choice's advantage. Over a lap, those add up as rewards do.
    """
    # Cut the loop open at one state, and spread a little of a lap's gain over each move.
    stops = ~np.isin(policy, loop[1:])
    share = np.abs(least_gain[loop]).max() / 2**36
    totals = choices.total(policy, np.where(stops, 0, least_gain[policy] - share), stops)
    value_change = choices.value_change(totals)
    if ((least_gain + choices.mean(value_change) - choices.rounding(value_change))[loop] > 0).all():
        raise DivergentLoop("positive", choices, loop)
