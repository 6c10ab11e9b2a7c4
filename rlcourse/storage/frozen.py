"""Keep a world from being changed once it is built."""

from typing import Any

from rlcourse.messages import say
from rlcourse.storage.matrix import is_scipy


class Frozen:
    """Refuses to set any attribute, once `_built` is True."""

    _built = False

    def __setattr__(self, name: str, value: object) -> None:
        if self._built:
            raise AttributeError(say("model.immutable", name=name))
        super().__setattr__(name, value)


def read_only(array: Any) -> Any:
    """The same NumPy or SciPy array, which now refuses to be written to."""
    for part in (array.data, array.indices, array.indptr) if is_scipy(array) else (array,):
        part.setflags(write=False)
    return array
