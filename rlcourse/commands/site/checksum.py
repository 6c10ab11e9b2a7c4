"""A checksum of the values that a cell can reach. It changes if one of them is changed in place."""

import pickle
import re
import zlib
from collections.abc import Iterable, Iterator
from types import CellType, CodeType, FunctionType, GeneratorType
from typing import Any

from rlcourse.explorers import Widget
from rlcourse.storage.frozen import Frozen


def checksum(source: str, names: dict[str, Any]) -> int | None:
    """The CRC of a pickle of the values that the code names. None if they are nested too deeply."""
    file = _Checksummed()
    pickler = _Pickler(file, protocol=5)
    pickler.names = names
    try:
        pickler.dump(pickler.values_of(re.findall(r"[\w\u0980-\u09ff]+", source)))
    except RecursionError:
        return None
    return file.crc


class _Checksummed:
    """A file that keeps only the checksum of what is written to it."""

    crc = 0

    def write(self, data: Any) -> None:
        self.crc = zlib.crc32(pickle.PickleBuffer(data).raw(), self.crc)


class _Pickler(pickle.Pickler):
    """Pickles whatever can change in any object. The result is not meant to be loaded."""

    names: dict[str, Any]

    def values_of(self, words: Iterable[str]) -> list[Any]:
        return [self.names[word] for word in words if word in self.names]

    def reducer_override(self, value: Any) -> Any:
        return NotImplemented if value is tuple else (tuple, (), [self._state(value)])

    def _state(self, value: Any) -> Any:
        """The parts of an object that a cell could change, or change through it."""
        if isinstance(value, tuple):
            return tuple(value)
        if isinstance(value, GeneratorType):
            frame = value.gi_frame
            return frame and (frame.f_lasti, dict(frame.f_locals))
        if isinstance(value, FunctionType) and value.__module__ == "__main__":
            enclosed = [c.cell_contents for c in value.__closure__ or () if c != CellType()]
            used = self.values_of(_names_in(value.__code__))
            return vars(value), value.__defaults__, enclosed, used
        if isinstance(value, type) and value.__module__ == "__main__":
            return {name: x for name, x in vars(value).items() if name != "__slotnames__"}
        # A world changes only by filling its caches, and a widget only by its controls.
        if isinstance(value, Frozen | Widget | FunctionType | type):
            return None
        return _reduced(value)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _reduced(value: Any) -> Any:
    """The arguments, state and items that pickle itself would keep of an object."""
    try:
        reduced = value.__reduce_ex__(5)
    except Exception:  # a module, an open file and the like
        return None
    if isinstance(reduced, str):
        return reduced
    return [*reduced[1:3], *(list(items or ()) for items in reduced[3:5])]
