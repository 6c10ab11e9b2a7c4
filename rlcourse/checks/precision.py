"""How far an answer to an instructor's question may be rounded."""

from collections.abc import Sequence
from typing import Any

MOST_DECIMALS = 7
"""From here on, `compare.same` allows no rounding."""


def decimals_for(results: Sequence[Any], decimals: int, tolerance: float) -> int:
    """The fewest decimals, from `decimals` up, at which rounding does not erase these results.

    `results` are a function's on several cases, or one value. They are erased if they all round
    to 0, or, for a function, to one number. Results within `tolerance` of that are left alone.
    """
    gaps = [gap for part in _parts(results) for gap in _gaps(part) if gap > tolerance]
    while gaps and min(gaps) <= 0.5 / 10**decimals + tolerance and decimals < MOST_DECIMALS:
        decimals += 1
    return decimals


def zeroed(value: Any) -> Any:
    """The same plain data, with 0 for each float."""
    if isinstance(value, dict):
        return {key: zeroed(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(zeroed, value))
    return 0.0 if isinstance(value, float) else value


def _parts(results: Sequence[Any]) -> list[Sequence[Any]]:
    """A function that returns a tuple returns several things, each of its own size."""
    if len(results) > 1 and all(isinstance(result, tuple) for result in results):
        return list(zip(*results, strict=False))
    return [results]


def _gaps(results: Sequence[Any]) -> tuple[float, float]:
    """How far the results are from all being 0, and from all being the same."""
    rows = [row for result in results if (row := _floats(result))]
    size = max((abs(number) for row in rows for number in row), default=0)
    spread = max((max(column) - min(column) for column in zip(*rows, strict=False)), default=0)
    return size, spread / 2


def _floats(value: Any) -> list[float]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [number for part in value for number in _floats(part)]
    return [value] if isinstance(value, float) else []
