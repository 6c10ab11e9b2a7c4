"""All that the grader knows of an assignment. Of this, only rules and cases are sent onward."""

import pickle
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from io import BytesIO
from typing import Any

import numpy as np

from rlcourse import bank
from rlcourse.checks.exercise import Case, Exercise
from rlcourse.commands.grade.assignment import Assignment, course_assignments
from rlcourse.notebook.handout import STUDENT_ID


@dataclass(frozen=True, eq=False)
class AnswerKey:
    assignment: Assignment
    exercises: Sequence[Exercise]
    personal: Mapping[str, Callable[[str], tuple[Exercise, str]]] = field(default_factory=dict)
    """For each drill: from a student's id, to their own exercise and its worked steps."""
    hidden: frozenset[str] = frozenset()
    """The exercises that have cases which the student's check did not have."""
    fingerprints: Mapping[str, str] = field(default_factory=dict)
    """For each drill, a code that its handout has too, if both draw the same numbers."""

    def set_up(self, language: str) -> str:
        """The code of the cell that the notebook starts with."""
        cells = self.assignment.handout(language)["cells"]
        return next("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")

    @cached_property
    def handed_out(self) -> frozenset[str]:
        """Every line that the student was given, without its indent."""
        cells = [cell for handout in self.assignment.handouts.values() for cell in handout["cells"]]
        return frozenset(
            line.strip() for cell in cells for line in "".join(cell["source"]).splitlines()
        )

    @cached_property
    def rules(self) -> str:
        """A pickle of each answer's name, whether it is a function, and its restrictions."""
        rules = [
            (e.id, bool(e.cases), {"may_not_call": e.may_not_call, "max_lines": e.max_lines})
            for e in self.exercises
        ]
        return pickled([*rules, (STUDENT_ID, False, {})])


@cache
def course_key(name: str) -> AnswerKey:
    """Return the key of one of the course's own exercise notebooks."""
    return AnswerKey(course_assignments()[name], bank.exercises_of(name))


@cache
def draw_cases(key: AnswerKey, name: str, seed: int) -> tuple[list[Case], str]:
    """Return an exercise's cases, which are the same for the whole class, and their pickle."""
    cases = next(exercise for exercise in key.exercises if exercise.id == name).draw(seed)
    return cases, pickled(cases)


def pickled(value: Any) -> str:
    """Return a pickle, in base64. Pickles only ever go to a student's process, never from it."""
    _Pickler(stream := BytesIO(), protocol=4).dump(value)
    return b64encode(stream.getvalue()).decode()


class _Pickler(pickle.Pickler):
    """Sends an array of NumPy's default integers as the receiver's default integers.

    Those have 32 bits in WebAssembly, where `np.bincount` and others refuse 64.
    """

    def reducer_override(self, value: Any) -> Any:
        if type(value) is np.ndarray and value.dtype == np.int64:
            narrow = value.astype(np.int32)
            if np.array_equal(narrow, value):
                return np.asarray, (narrow, int)
        return NotImplemented
