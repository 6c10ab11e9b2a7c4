"""Wrong answers that several lessons share."""

import numpy as np
from variants import Edited


def parts_swapped(world, *_):
    """Any answer that begins by reading an outcome's reward as its next state."""
    V = np.zeros(world.n_states)
    return sum(p * (reward + V[after]) for p, reward, after, _ in world.outcomes(0, 0))


LOOP_ENDINGS = {
    "no_values": Edited(("return V, sweeps", "return 2 * sweeps")),
    "change_for_count": Edited(("return V, sweeps", "return V, change")),
    "capped": Edited(("if change < ", "if sweeps == 100 or change < ")),
    "fixed_sweeps": Edited(("if change < ", "if sweeps == 200 and 0 < ")),
    "outcome_order": parts_swapped,
}


def tables(outcome):
    """Tables of rules in the wrong form, made from one good outcome."""
    p, after, reward, done = outcome
    return {
        "not_the_table": 60,
        "levels": [[outcome]],
        "outcome_parts": [[[(*outcome, 0)]]],
        "reward_for_next_state": [[[(p, reward, after, done)]]],
        "next_state_first": [[[(after, p, reward, done)]]],
        "probabilities": [[[(p / 2, after, reward, done)]]],
        "no_such_state": [[[(p, 7, reward, done)]]],
        "done_not_true_or_false": [[[(p, after, reward, "no")]]],
    }
