"""The course's own answers to an exercise: its worked solution and its reference."""

import inspect
import json
from collections import defaultdict
from contextlib import suppress
from functools import cache
from textwrap import dedent

from rlcourse import bank
from rlcourse.commands.grade.copies.traits import Traits, code_traits, solutions_in
from rlcourse.paths import ROOT

_NOT_INSTALLED = "# The solution is not installed. It is in solutions/, in the course's repository."


def course_answers(exercise: str) -> list[tuple[str, Traits]]:
    """Each one's code and traits. An instructor's own exercise has none."""
    found = list(_solutions().get(exercise, []))
    with suppress(ValueError, OSError, TypeError):
        if bank.find(exercise).cases:
            code = dedent(inspect.getsource(bank.find(exercise).reference))
            found.append((code, code_traits(code)))
    return found


@cache
def _solutions() -> dict[str, list[tuple[str, Traits]]]:
    found = defaultdict(list)
    for exercise, code in solutions_in(ROOT / "solutions"):
        found[exercise].append((code, code_traits(code)))
    if (installed := ROOT / "traits.json").exists():  # written by wheel/hook.py
        for exercise, traits in json.loads(installed.read_bytes()):
            found[exercise].append((_NOT_INSTALLED, traits))
    return found
