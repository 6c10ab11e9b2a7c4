"""Checks on what a caller hands in. Each returns the clean value or raises ValueError."""

import sys
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlcourse.messages import say

MAX_OUTCOMES = 50_000_000
_LARGEST: Any = sys.float_info.max


def number(name: str, value: object) -> float:
    """A finite number. True is none: `slip=True` would always go sideways."""
    if type(value) is float and abs(value) <= _LARGEST:  # the usual case, and the quickest test
        return value
    clean = _plain(value)
    if isinstance(clean, bool) or not isinstance(clean, Real) or not abs(clean) <= _LARGEST:
        raise ValueError(say("model.not_a_number", name=name, value=repr(clean)))
    return float(clean)


def fraction(name: str, value: object) -> float:
    """A number from 0 to 1."""
    clean = number(name, value)
    if not 0 <= clean <= 1:
        raise ValueError(say("model.not_a_fraction", name=name, value=value))
    return clean


def whole(name: str, value: object, least: int, most: int = MAX_OUTCOMES) -> int:
    """A whole number from `least` to `most`."""
    if type(value) is int and least <= value <= most:  # a learner's loop comes here at every move
        return value
    clean = _plain(value)
    if isinstance(clean, float) and clean.is_integer() and least <= clean <= most:
        raise ValueError(say("model.not_an_int", name=name, value=clean))
    if not isinstance(clean, Integral) or not least <= int(clean) <= most:
        found = repr(clean)
        raise ValueError(say("model.not_in_range", name=name, value=found, least=least, most=most))
    return int(clean)


def generator(rng: Any) -> np.random.Generator:
    """A source of random numbers, given one or a seed."""
    try:
        return np.random.default_rng(_plain(rng))
    except (TypeError, ValueError):
        raise ValueError(say("model.not_a_seed", value=repr(rng))) from None


def numbers(name: str, value: ArrayLike) -> np.ndarray:
    """A rectangular array of real numbers, as float64. It may be the caller's own array."""
    if hasattr(value, "policy") and hasattr(value, "values"):
        part = "policy" if name == "policy" else "values"
        raise ValueError(say("model.whole_result", name=name, part=part))
    if hasattr(value, "backups"):
        raise ValueError(say("model.whole_step", name=name))
    try:
        array = np.asarray(value)
        if array.dtype == object and array.ndim and all(map(_is_real_or_none, array.flat)):
            return array.astype(float)  # None becomes NaN
        return array.astype(float, casting="same_kind", copy=False)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(say("model.not_an_array", name=name)) from None


def per_state(name: str, value: ArrayLike, n_states: int) -> np.ndarray:
    """One finite number for each state."""
    array = numbers(name, value)
    if array.shape != (n_states,):
        raise ValueError(say("model.bad_shape", name=name, shape=array.shape, wanted=(n_states,)))
    if not np.isfinite(array).all():
        state = np.isfinite(array).argmin()
        raise ValueError(say("model.not_a_number", name=f"{name}[{state}]", value=array[state]))
    return array


def indices(name: str, value: ArrayLike, count: int) -> np.ndarray:
    """An array of whole numbers, each from 0 to count - 1."""
    array = numbers(name, value)
    bad = np.flatnonzero(~is_index(array, count))
    if bad.size:
        place, found = f"{name}[{bad[0]}]", f"{array.flat[bad[0]]:g}"
        raise ValueError(
            say("model.not_in_range", name=place, value=found, least=0, most=count - 1)
        )
    return array.astype(np.intp)


def is_index(array: np.ndarray, count: int) -> np.ndarray:
    """Which entries are whole numbers from 0 to count - 1."""
    inside = (array >= 0) & (array < count)
    return inside if array.dtype.kind in "iu" else inside & (array == np.floor(array))


def size(outcomes: int) -> None:
    """Refuse a world that is too large, before any memory is taken for it."""
    if outcomes > MAX_OUTCOMES:
        raise ValueError(say("model.too_large", outcomes=outcomes, limit=MAX_OUTCOMES))


def _is_real_or_none(value: object) -> bool:
    return isinstance(value, Real | Decimal | None)


def _plain(value: Any) -> Any:
    """Python's own number in place of a NumPy scalar, a 0-d array or a Decimal."""
    if isinstance(value, np.ndarray | np.generic) and value.ndim == 0:
        return value.item()
    return float(value) if isinstance(value, Decimal) else value
