"""Ever better estimates of V* for gamma below 1, with iterative refinement if rounding stalls."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

import numpy as np

from rlcourse.fast.bellman_operator import BellmanOperator
from rlcourse.fast.certificate import UNDERFLOW, Certificate, certify, contraction_gap
from rlcourse.fast.methods import proposals
from rlcourse.fast.progress_bar import ProgressBar
from rlcourse.fast.refinement import split
from rlcourse.messages import say
from rlcourse.storage.model import StoredModel
from rlcourse.storage.outcomes import EPSILON

LARGEST_VALUE = 1e300
SPARE_ROUNDS = 2_000  # beside one for each state, which is what a long chain may need


class Estimate(NamedTuple):
    """Values that are within `bound` of V*, and the backup that proves it."""

    values: np.ndarray
    bound: float
    proof: Certificate


def estimates(world: StoredModel, gamma: float, tol: float) -> Iterator[Estimate]:
    """Yield ever better estimates. Raises ValueError once no bound can reach `tol`."""
    bellman = BellmanOperator.of(world, gamma)
    if contraction_gap(bellman) < (1 - gamma) / 2:
        raise ValueError(say("solve.gamma_too_near_one", gamma=gamma))
    if world.largest_reward > LARGEST_VALUE * (1 - gamma):
        raise ValueError(say("solve.overflow", reward=world.largest_reward))
    if world.allowed and 4 * len(world.allowed.rows) < len(bellman.rewards):
        for last in _until_stalled(BellmanOperator.of(world, gamma, ragged=True), tol):
            if last.bound <= tol:
                break
        found = certify(bellman, last.values)  # what follows needs a Q-value for every action
        yield (last := Estimate(found.values, found.bound, found))
    else:
        last = yield from _until_stalled(bellman, tol)
    # Rounding is in the way, so solve again for the small part that is left.
    base, rest, rounding = split(bellman, last.values, last.proof.Q, last.bound)
    floor = rounding / contraction_gap(bellman) + EPSILON * float(np.abs(base).max())
    if floor < tol:
        nearly = certify(rest, last.values - base)  # often this is good enough already
        yield Estimate(base + nearly.values, floor + nearly.bound, nearly)
        for part in _until_stalled(rest, tol - floor):
            yield (last := Estimate(base + part.values, floor + part.bound, part.proof))
        floor = last.bound
    size = np.abs(last.values).max()
    raise ValueError(say("solve.tol_too_small", tol=tol, gamma=gamma, size=size, floor=floor))


def _until_stalled(bellman: BellmanOperator, tol: float) -> Generator[Estimate, None, Estimate]:
    """Estimates, until only rounding keeps them from getting better. Returns the last."""
    aim = max(tol * (1 - bellman.gamma) / 2, UNDERFLOW)
    rounds = SPARE_ROUNDS + bellman.world.n_states
    with closing(ProgressBar(aim, wanted=not bellman.world.small)) as progress:
        for found in islice(proposals(bellman._replace(report=progress.report), aim), rounds):
            yield (last := Estimate(found.values, found.bound, found))
            if found.residual <= 8 * found.rounding:
                return last
            progress.report(found.residual)
    raise ValueError(say("solve.unsettled", rounds=rounds, bound=found.bound))
