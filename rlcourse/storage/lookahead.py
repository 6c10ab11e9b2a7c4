"""The one-step lookahead of `bellman.q_values`, for the inner loops of `fast/`."""

from typing import Any

import numpy as np


def lookahead(rewards: np.ndarray, transitions: Any, V: np.ndarray, gamma: float) -> np.ndarray:
    """rewards + gamma * (transitions @ V), with no temporary arrays."""
    total = transitions @ V
    if gamma != 1:
        total *= gamma
    total += rewards
    return total
