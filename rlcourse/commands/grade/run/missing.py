"""Stand-ins for packages that a student has and the sandbox lacks.

A stand-in accepts any call and does nothing, so code that only draws or displays runs on. As soon
as a result is needed from one, it raises the ModuleNotFoundError that it had put off.
"""

import ast
import re
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from rlcourse.commands.pyodide.integers import TOO_LARGE

PLOTTING = ("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "ipywidgets", "anywidget")
"""Packages that only show things. To import one that is missing is no error at all."""
WASM_ERRORS = re.compile(
    r"RuntimeError: can't start new thread|TypeError: Cannot cast .*int64.*int32|" + TOO_LARGE
)
"""What right code may raise in WebAssembly, which has no threads and has 32-bit indices."""


class StandIn:
    """Anything that comes from the missing package `package`."""

    def __init__(self, package: str) -> None:
        self._package = package

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def _ignore(self, *arguments: Any, **options: Any) -> Any:
        return self

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise ModuleNotFoundError(f"No module named {self._package!r}", name=self._package)

    __call__ = __getitem__ = __setitem__ = __enter__ = _ignore
    __bool__ = __float__ = __index__ = __len__ = __iter__ = __contains__ = __array__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __abs__ = _refuse
    __truediv__ = __rtruediv__ = __matmul__ = __rmatmul__ = __pow__ = __round__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = _refuse

    def __exit__(self, *error: object) -> None:
        """Let an error in the `with` block pass."""

    def subplots(self, nrows: int = 1, ncols: int = 1, **options: Any) -> tuple[Any, Any]:
        """A figure and its axes, in the shape that Matplotlib gives, since they are unpacked."""
        axes = np.empty((nrows, ncols), object)
        axes.fill(self)
        return self, axes.squeeze()[()] if options.get("squeeze", True) else axes

    def plot(self, *arguments: Any, **options: Any) -> list[Any]:
        """A list of one line, since it is often unpacked."""
        return [self]


class PlottingFinder:
    """The last finder on `sys.meta_path`. It makes a stand-in of any missing plotting package."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        is_missing = not path and name.partition(".")[0] in PLOTTING
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True) if is_missing else None

    def create_module(self, spec: ModuleSpec) -> None:
        """An ordinary module will do."""

    def exec_module(self, module: ModuleType) -> None:
        stand_in = StandIn(module.__name__.partition(".")[0])
        vars(module).update(__getattr__=stand_in.__getattr__, subplots=stand_in.subplots)
        vars(module).update(plot=stand_in.plot)


def finish_import(statement: ast.stmt, names: dict[str, Any]) -> dict[str, StandIn]:
    """Return a stand-in for each name that a failed `statement` imports from a missing package.

    The statement's other packages, as in `import scipy, math`, are imported into `names`.
    """
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return {}
    stand_ins = {}
    for alias in statement.names:
        package = (getattr(statement, "module", None) or alias.name).partition(".")[0]
        if package not in sys.modules and not find_spec(package):
            stand_ins[alias.asname or alias.name.partition(".")[0]] = StandIn(package)
        elif isinstance(statement, ast.Import):
            with suppress(Exception):
                exec(ast.unparse(ast.Import([alias])), names)
    return stand_ins
