"""Give NumPy's default integer the values in WebAssembly that it has on a 64-bit computer.

It has 32 bits there, and wraps round in silence. Arrays must keep 32 bits while they can, because
`np.bincount`, `np.repeat` and others refuse 64 there. So whatever gives default integers is worked
out in 64 bits too, and that result is returned if it differs. An array that exists cannot grow, so
to store too large a number in one raises OverflowError.
"""

import ctypes
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any

import numpy as np

Function = Callable[..., Any]

LIMIT = 2**31
TOO_LARGE = (
    r"(Overflow|Value)Error: .*"
    r"(too large to convert to C|out of bounds for int32|larger than the maximum possible size)"
)
"""Matches the error of a number that does not fit."""
_DEFAULT = np.dtype(np.int32)
_OPERATORS = ("add", "sub", "mul", "pow", "lshift", "floordiv", "mod")
_array, _astype = np.array, np.ndarray.astype  # as they are before `widen`


def widen() -> None:
    """Change this process's NumPy, for good. Every operator on arrays is the call of a ufunc."""
    _replace(np.ufunc, _out_by_name, "__call__")
    _replace(np.ufunc, _widened, "reduce", "accumulate", "reduceat", "outer")
    _replace(np.ndarray, _widened, "astype", "dot")
    _replace(np.ndarray, _checked_store, "__setitem__")
    _replace(np.ufunc, _rehearsed, "at")
    _replace(np.ndarray, _rehearsed, "put")
    _replace(np, _rehearsed, "putmask", "place", "copyto")
    _replace(np, _widened, "array", "asarray", "asanyarray", "full", "full_like", "sum", "prod")
    _replace(np, _widened, "dot", "inner", "vdot", "tensordot", "einsum", "convolve", "correlate")
    for scalar in (np.intc, np.long):  # two types, of 32 bits each
        _replace(scalar, _scalar, *(f"__{r}{name}__" for name in _OPERATORS for r in ("", "r")))
    methods = vars(import_module("numpy._core._methods"))  # behind array.sum() and array.prod()
    methods.update(umr_sum=np.add.reduce, umr_prod=np.multiply.reduce)
    vars(import_module("numpy.linalg._linalg"))["dot"] = np.dot


def _replace(owner: Any, wrap: Callable[[Function], Function], *names: str) -> None:
    """Wrap these functions of a module, or these methods of a type that is written in C."""
    if isinstance(owner, type):
        flags = ctypes.c_ulong.from_address(id(owner) + 21 * ctypes.sizeof(ctypes.c_void_p))
        assert flags.value == owner.__flags__, "tp_flags has moved in this version of Python"
        flags.value &= ~(1 << 8)  # Py_TPFLAGS_IMMUTABLETYPE
    for name in names:
        function = getattr(owner, name)
        setattr(owner, name, wraps(function)(wrap(function)))


def _widened(function: Function) -> Function:
    """Return `function`, with a result of 64 bits where 32 cannot hold it."""

    def widened(*arguments: Any, **options: Any) -> Any:
        if options and _is_default(options.get("out")):
            _require_fit(_in_64_bits(function, arguments, options))
            return function(*arguments, **options)
        try:
            result = function(*arguments, **options)
        except OverflowError:  # one of Python's own integers is too large
            return _in_64_bits(function, arguments, options)
        if getattr(result, "dtype", None) != _DEFAULT or id(result) in map(id, arguments):
            return result
        wide = _in_64_bits(function, arguments, options)
        return result if _fits(wide) else wide

    return widened


def _out_by_name(call: Function) -> Function:
    """Widen the call of a ufunc, to which `a *= b` gives its `out` as a third argument."""
    widened = _widened(call)

    def ufunc_call(ufunc: np.ufunc, *operands: Any, **options: Any) -> Any:
        if len(operands) == ufunc.nargs and ufunc.nout == 1:
            operands, options["out"] = operands[:-1], operands[-1]
        elif options and ufunc.nout == 1 and isinstance(options.get("out"), tuple):
            [options["out"]] = options["out"]
        return widened(ufunc, *operands, **options)

    return ufunc_call


def _scalar(operator: Function) -> Function:
    """Return an operator of single integers that works in 64 bits, and narrows what fits."""
    wide_operator = getattr(np.int64, operator.__name__)

    def widened(number: Any, *others: Any) -> Any:
        result = wide_operator(np.int64(number), *others)
        if isinstance(result, np.int64):
            return type(number)(result) if -LIMIT <= int(result) < LIMIT else result
        is_wide = isinstance(result, np.ndarray) and result.dtype == np.int64
        return _astype(result, int) if is_wide and _fits(result) else result

    return widened


def _checked_store(store: Function) -> Function:
    """Return `array[key] = value`, which refuses a value that would wrap round."""

    def checked(array: Any, key: Any, value: Any) -> None:
        is_numpys = isinstance(value, (np.ndarray, np.number))  # NumPy checks Python's numbers
        if array.dtype == _DEFAULT and is_numpys and value.dtype in (np.int64, np.float64):
            _require_fit(value[np.isfinite(value)])
        store(array, key, value)

    return checked


def _rehearsed(change: Function) -> Function:
    """Return a function that changes an array in place, and first tries that on a wide copy."""

    def rehearsed(*arguments: Any, **options: Any) -> Any:
        first = _first_operand(arguments)
        if arguments and _is_default(arguments[first]):
            copy = _wide_copy(arguments[first])
            change(*arguments[:first], copy, *arguments[first + 1 :], **options)
            _require_fit(copy)
        return change(*arguments, **options)

    return rehearsed


def _in_64_bits(function: Function, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Call a function with 64 bits for its first operand, its `dtype` and a copy of its `out`.

    NumPy then widens the other operands, and leaves indices as they must be.
    """
    wide = [_wide_type(value) for value in arguments]
    wide_options = {name: _wide_type(value) for name, value in options.items()}
    if arguments:
        first = _first_operand(arguments)
        wide[first] = _wide_copy(wide[first])
    if _is_default(options.get("out")):
        wide_options["out"] = _wide_copy(options["out"])
    return function(*wide, **wide_options)


def _first_operand(arguments: tuple[Any, ...]) -> int:
    """Its place. A ufunc's methods begin with the ufunc, and `einsum` with its subscripts."""
    return int(len(arguments) > 1 and isinstance(arguments[0], (np.ufunc, str)))


def _wide_copy(value: Any) -> Any:
    """Integers, in an array, a list or alone, as a new array of 64 bits. All else is as it was."""
    array = _array(value, copy=None, subok=True)
    return _astype(array, np.int64) if array.dtype.kind in "bi" else value


def _wide_type(value: Any) -> Any:
    is_name = isinstance(value, (type, np.dtype, str)) and value in (int, "int", np.intc, np.long)
    return np.int64 if is_name else value


def _is_default(value: Any) -> bool:
    return isinstance(value, (np.ndarray, np.generic)) and value.dtype == _DEFAULT


def _fits(wide: Any) -> bool:
    return not wide.size or -LIMIT <= wide.min().item() <= wide.max().item() < LIMIT


def _require_fit(wide: Any) -> None:
    if not _fits(wide):
        largest = max(wide.min().item(), wide.max().item(), key=abs)
        raise OverflowError(
            f"Python integer {largest:.0f} out of bounds for int32"
        )  # as NumPy says
