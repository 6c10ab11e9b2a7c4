"""A proof, rounding included, of how far some values can be from V* when gamma is 1.

Suppose that no move gains on a table U: reward + the mean of U(next state) <= U(state). Then no
policy that ends can earn more than U, however long its episodes are. So we guess a U just above
the values, and check every move. This is the idea of optimistic value iteration.
"""

import numpy as np

from rlcourse.fast.certificate import UNDERFLOW
from rlcourse.fast.episodic import reachability
from rlcourse.fast.episodic.choices import Choices
from rlcourse.fast.episodic.policy_iteration import NOISE, DivergentLoop, improve, iterate
from rlcourse.storage.outcomes import EPSILON

GUESSES = 24
ALIKE = 1e-11  # values that agree to this relative precision are nearly equal


class EpisodicBound:
    """Bounds the error of V, which holds the values of `policy`, refined to V + `V_low`.

    Those two parts are never added, and so hold twice the digits. Each choice's advantage over
    their sum is within `gain_error` of `gain`.
    """

    def __init__(self, choices: Choices, V: np.ndarray, policy: np.ndarray) -> None:
        self.choices, self.V, self.policy = choices, V, policy
        reward, value_change = choices.table.reward, choices.value_change(V)
        gain = choices.mean(reward + value_change)
        self.V_low = choices.total(policy, gain[policy], aim=EPSILON * np.abs(V).max() / 1e6)
        fine_change = choices.value_change(self.V_low)
        self.gain = gain + choices.mean(fine_change)
        sizes = np.abs(reward) + np.abs(value_change) + np.abs(fine_change)
        self.gain_error = choices.rounding(sizes)
        # The moves of loops whose rewards cancel, as far as rounding lets anyone tell.
        tied = np.abs(self.gain) <= 4 * self.gain_error
        self.cancelling, self.group = reachability.end_components(choices, tied)

    def bound(self, tol: float) -> float:
        """V is this near both to V* and to the policy's exact values; inf if no proof is found."""
        if (above := self.above()) > tol:
            above = min(above, self.above_by_aggregation())
        return max(above, self.below()) * (1 + NOISE)

    def below(self) -> float:
        """The most by which the policy can earn less than V."""
        own, states = self.policy, np.arange(self.choices.n_states)
        return self._most(self.choices.only(own), states, -self.gain[own], self.gain_error[own])

    def above(self) -> float:
        """The most by which any policy can earn more than V."""
        choices, policy, gain, gain_error = self.choices, self.policy, self.gain, self.gain_error
        if self.cancelling.any():  # going round is free, so each such loop is like one state
            others = np.flatnonzero(~self.cancelling)
            made = choices.chosen(policy)[others]
            choices = choices.only(others).merged(self.group)
            gain, gain_error = gain[others], gain_error[others]
            policy = reachability.attractor_policy(choices, made)
        return self._most(choices, policy, gain, gain_error)

    def above_by_aggregation(self) -> float:
        """Like `above`, by way of an easier world in which states of nearly equal value are one.

        That helps where a player could linger for ages, as in the middle of a large frozen lake.
        """
        levels = np.sort(self.V)
        steps = levels[1:][np.diff(levels) > ALIKE * np.abs(levels[1:])]
        level = np.searchsorted(steps, self.V, side="right")
        easier = self.choices.merged(level)
        idle, group = reachability.end_components(easier, ~easier.any(easier.table.reward != 0))
        easier = easier.only(np.flatnonzero(~idle)).merged(group)
        try:
            proof = EpisodicBound(easier, *iterate(easier, reachability.attractor_policy(easier)))
            gap = (proof.V[group[level]] - self.V).max()
            return np.inf if proof.cancelling.any() else max(gap, 0) + proof.above()
        except (DivergentLoop, OverflowError):  # the shortcuts made this loop, so it proves nothing
            return np.inf

    def _most(
        self, choices: Choices, policy: np.ndarray, gain: np.ndarray, gain_error: np.ndarray
    ) -> float:
        """A proved bound on the total `gain` of any proper policy from any state, or inf."""
        U, largest = np.zeros(choices.n_states), np.abs(self.V).max()
        size = largest + gain_error[policy].max() / EPSILON
        noise = 4 * gain_error + 2 * EPSILON * largest  # too little to call a loop's gain
        for guess in range(GUESSES):
            value_change = choices.value_change(U)
            excess = gain + choices.mean(value_change)
            unsure = gain_error + choices.rounding(value_change)
            if (excess + unsure + UNDERFLOW < 0).all():
                return float(U.max() + np.abs(self.V_low).max())
            # Aim a little high, so that the check can pass though U is not quite the best total.
            slack = gain_error + 4 * NOISE * max(np.abs(U).max(), size / 2**27) + 2 * UNDERFLOW
            wanted = excess + unsure + slack
            if guess:
                policy = improve(choices, policy, wanted, slack / 4, excess - unsure - noise)
            U = U + choices.total(policy, wanted[policy], aim=slack.min() / 4)
            if not np.abs(U).max() <= size + 1:
                break
        return np.inf
