"""NumPy's default integer has 32 bits in WebAssembly, and 64 on a student's computer.

Arrays must keep 32 bits, because `np.bincount`, `np.repeat` and others refuse 64 there. So sums
and products are widened, and the rest of what may have overflowed is flagged.
"""

from collections.abc import Callable, Mapping, Set
from functools import wraps
from importlib import import_module
from typing import Any

import numpy as np

LIMIT = 2**31


def widen() -> None:
    """Make this process's NumPy work out sums and products of default integers in 64 bits."""
    for name in ("sum", "prod", "cumsum", "cumprod"):
        vars(np)[name] = _widened(vars(np)[name], is_product=name == "prod")
    methods = vars(import_module("numpy._core._methods"))  # behind array.sum() and array.prod()
    methods["umr_sum"] = _widened(methods["umr_sum"], is_product=False)
    methods["umr_prod"] = _widened(methods["umr_prod"], is_product=True)


def _widened(reduce: Callable[..., Any], is_product: bool) -> Callable[..., Any]:
    """Return `reduce`, with a 64-bit result where 32 bits cannot hold it.

    A single product always has 64 bits, since it is often a count that is multiplied further.
    """

    @wraps(reduce)
    def widened(
        a: Any, axis: Any = None, dtype: Any = None, out: Any = None, *rest: Any, **options: Any
    ) -> Any:
        narrow = reduce(a, axis, dtype, out, *rest, **options)
        if dtype is not None or out is not None or getattr(narrow, "dtype", None) != np.int32:
            return narrow
        wide = reduce(a, axis, np.int64, out, *rest, **options)
        return wide if (is_product and wide.ndim == 0) or (wide != narrow).any() else narrow

    return widened


def holds_large(value: Any) -> bool:
    """Whether a value is, or contains, a whole number that 32 bits cannot hold."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        value = list(value.items())
    if isinstance(value, list | tuple | Set):
        return any(map(holds_large, value))
    is_whole = isinstance(value, int) or (isinstance(value, float) and value.is_integer())
    return is_whole and not -LIMIT <= value < LIMIT
