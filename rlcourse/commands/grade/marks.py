"""What comes of running a notebook. The ledger stores it, so a new field needs a default."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rlcourse.commands.grade.notes import Note


@dataclass(frozen=True)
class Mark:
    """How one exercise went."""

    id: str
    status: str
    """passed, wrong, blank (nothing was written), or written (a person must mark it)."""
    text: str
    """What the student is told, in their notebook's language."""
    code: str = ""
    """The answer as it was written."""
    cell: int | None = None
    """The code cell that holds the answer, counted from 0."""
    mistakes: dict[str, str] = field(default_factory=dict)
    """The key of each mistake that was named, with its words in English."""
    cells: tuple[int, ...] = ()
    """For a written answer, the places of its cells among all of the notebook's."""


class CellError(NamedTuple):
    cell: int
    error: str
    code: str = ""


@dataclass
class NotebookMarks:
    """How one notebook went. It has no marks if it could not be run."""

    marks: list[Mark] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    errors: list[CellError] = field(default_factory=list)
    typed_id: str | None = None
    """The id that the student typed, or None if the assignment does not ask for one."""
    personal: list[str] = field(default_factory=list)
    """The questions whose numbers were drawn from that id."""
