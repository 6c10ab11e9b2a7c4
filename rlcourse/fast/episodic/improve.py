"""Policy iteration in floating point, among the policies that surely end."""

import numpy as np

from rlcourse.fast.episodic import routes
from rlcourse.fast.episodic.moves import Moves
from rlcourse.storage.linear import lookahead
from rlcourse.storage.outcomes import EPSILON

NOISE = 32 * EPSILON  # a gain this small, beside the values at stake, may be rounding alone
MOST_SETBACKS = 50
SWEEPS = 200  # at most this many cheap sweeps come between two costly linear systems


class HarmfulLoop(Exception):
    """A loop leaves some state with no finite value. `kind` is the end of a message's key."""

    def __init__(self, kind: str, moves: Moves, loop: np.ndarray) -> None:
        self.kind, self.rows = kind, moves.origin[loop]


def advantage(moves: Moves, V: np.ndarray) -> np.ndarray:
    """Q - V for each move."""
    return moves.mean(moves.table.reward + moves.climb(V))


def iterate(moves: Moves, policy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Evaluate and improve by turns, until the values no longer move, or only go in circles."""
    V, last, highest, setbacks = np.zeros(moves.n_states), np.inf, -np.inf, 0
    gain, paid = advantage(moves, V), moves.mean(np.abs(moves.table.reward))
    while True:
        correction = moves.total(policy, gain[policy], aim=EPSILON * np.abs(V).max() / 1e6)
        V, size = V + correction, np.abs(correction).max()
        if not np.isfinite(V).all():
            raise OverflowError
        # Values should only rise. But where episodes last for ages, rounding can turn their sign.
        mean = V.mean()
        setbacks, highest = setbacks + (mean <= highest), max(highest, mean)
        if setbacks > MOST_SETBACKS:
            return V, policy
        gain = advantage(moves, V)
        margin = NOISE * (lookahead(paid, moves.operator, np.abs(V), 1) + np.abs(V)[moves.state])
        better = improve(moves, policy, gain, margin, gain - margin)
        same = (better == policy).all()
        if size < NOISE * np.abs(V).max() / 2 or (same and not size < last / 2):
            return V, policy
        policy, last = better, size if same else np.inf


def improve(
    moves: Moves, old: np.ndarray, gain: np.ndarray, margin: np.ndarray, surely: np.ndarray
) -> np.ndarray:
    """Sweep with `gain` for the reward, changing a move only for one that is better by `margin`.

    A tie never closes a loop this way. So if a loop closes, either it gains on every lap, as
    `surely` will show, or rounding closed it and it is opened again.
    """
    policy, extra = old.copy(), np.zeros(moves.n_states)
    for _ in range(SWEEPS):
        Q = lookahead(gain, moves.operator, extra, 1)
        better = np.flatnonzero(Q - margin > Q[policy][moves.state])
        if not better.size:
            break
        better = better[np.argsort(Q[better])]  # the last to be written, which is the best, stays
        policy[moves.state[better]] = better
        extra = Q[policy]
    while (policy != old).any() and (loop := routes.loop(moves, policy)) is not None:
        refuse_if_gaining(moves, policy, loop, surely)
        policy[moves.state[loop]] = old[moves.state[loop]]
    return policy


def refuse_if_gaining(
    moves: Moves, policy: np.ndarray, loop: np.ndarray, surely: np.ndarray
) -> None:
    """`surely` is each move's advantage or less. Over a lap, advantages add up as rewards do."""
    # Cut the loop open at one state, and spread a little of a lap's gain over each move.
    stops = ~np.isin(policy, loop[1:])
    share = np.abs(surely[loop]).max() / 2**36
    climb = moves.climb(moves.total(policy, np.where(stops, 0, surely[policy] - share), stops))
    if ((surely + moves.mean(climb) - moves.rounding(climb))[loop] > 0).all():
        raise HarmfulLoop("positive", moves, loop)
