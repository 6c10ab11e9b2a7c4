"""Run a learner's answer on cases. This is the only part of a check that runs their code."""

import io
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

import numpy as np

from rlcourse.checks.exercise import Case, Exercise
from rlcourse.checks.packing import pack
from rlcourse.checks.plain_data import MAX_ITEMS, to_json
from rlcourse.checks.watch import OutOfTime, Watch, is_learners
from rlcourse.mdp import MDP

SECONDS = 5.0
MAX_PRINTED = 1000
MAX_TRANSITIONS = 100_000
FLOOD = 10_000_000
"""The most characters that one call may print."""
_MUTABLE = (list, dict, set, np.ndarray)
Trouble = Literal[
    "",
    "blank",
    "not_function",
    "unwritten",
    "error",
    "endless",
    "slow_recursion",
    "borrowed",
    "looped",
    "flooded",
]


@dataclass(frozen=True)
class Attempt:
    """What came of one call, as plain data."""

    value: Any = None
    """What the call returned, as `to_json` writes it."""
    problem: Trouble = ""
    detail: str = ""
    """The exception, or the name of the function that is unwritten, borrowed or too recursive."""
    function: str = ""
    line_number: int = 0
    line: str = ""
    changed: str = ""
    """The name of an argument that the call changed."""
    printed: str = ""
    called: str = ""
    """The names of the learner's own functions that ran, with spaces between."""
    world: list[Any] = field(default_factory=list)
    """If the call returned a small world, its rules and names as `pack` writes them."""

    @property
    def timed_out(self) -> bool:
        return self.problem in ("endless", "slow_recursion")


def attempt(
    exercise: Exercise, answer: Any, cases: Sequence[Case], seconds: float = SECONDS
) -> list[Attempt]:
    """One attempt for each case, or fewer if one of them never ended."""
    if answer is None or answer is ...:
        return [Attempt(problem="blank")]
    if exercise.cases is None:
        return [Attempt(to_json(answer))]
    if not callable(answer):
        return [Attempt(problem="not_function")]
    attempts = []
    for case in cases:
        attempts.append(_call(exercise, answer, case, seconds))
        if attempts[-1].timed_out:
            break
    return attempts


def arguments(case: Case) -> list[Any]:
    """Copies of the arguments, which the function called may spoil."""
    return [deepcopy(value) if isinstance(value, _MUTABLE) else value for value in case.values()]


def _call(exercise: Exercise, answer: Callable[..., Any], case: Case, seconds: float) -> Attempt:
    given, printed, watch = arguments(case), _Head(), Watch(exercise.may_not_call, seconds)
    watch.every_line |= exercise.max_lines is not None
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            value = watch.run(answer, given)
            if isinstance(value, Iterator):  # a generator's code has yet to run
                value = watch.run(list, [islice(value, MAX_ITEMS + 1)])
    except OutOfTime as error:  # the line where it happened to be says nothing
        recursive = _busy_recursion(error, watch)  # an endless one raises RecursionError
        problem: Trouble = "slow_recursion" if recursive else "endless"
        return Attempt(problem=problem, detail=recursive, printed=printed.getvalue())
    except (Exception, SystemExit) as error:
        return _failed(exercise, error, printed.getvalue())
    if watch.expired:
        return Attempt(problem="endless")
    if printed.total > FLOOD:
        return Attempt(problem="flooded")
    if watch.borrowed:
        return Attempt(problem="borrowed", detail=watch.borrowed)
    if value is ...:
        return Attempt(problem="blank")
    if exercise.max_lines and watch.lines > exercise.max_lines:
        return Attempt(problem="looped", detail=str(watch.lines))
    changed = [
        name
        for (name, before), after in zip(case.items(), given, strict=True)
        if isinstance(before, _MUTABLE) and to_json(before) != to_json(after)
    ]
    return Attempt(
        to_json(value),
        changed=", ".join(changed),
        printed=printed.getvalue(),
        world=_packed_world(value),
        called=" ".join(sorted(watch.called))[:MAX_PRINTED],
    )


def is_small_world(value: Any) -> bool:
    """Is this a world whose rules are few enough, and names short enough, to send and explain?"""
    return (
        isinstance(value, MDP)
        and value.n_states**2 * value.n_actions <= MAX_TRANSITIONS
        and all(len(repr(name)) < 80 for name in (*value.states, *value.actions))
    )


def _packed_world(value: Any) -> list[Any]:
    with suppress(TypeError):  # a name of some class of the learner's own
        if is_small_world(value) and len(repr(packed := pack(value))) <= MAX_ITEMS:
            return [packed]
    return []


def _busy_recursion(error: OutOfTime, watch: Watch) -> str:
    """The name of a function that was running inside itself, after very many calls, or ""."""
    running = Counter(frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__))
    names = [code.co_name for code, depth in running.items() if depth > 1]
    return next((name for name in names if name.isidentifier() and watch.called[name] > 1000), "")


def _failed(exercise: Exercise, error: BaseException, printed: str) -> Attempt:
    """Describe an exception by the last of the learner's own lines that it passed through."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_learners(f.filename)]
    if isinstance(error, NotImplementedError) and frames:
        is_helper = len(frames) > 1 and frames[-1].name != exercise.id  # and not just decorated
        return Attempt(problem="unwritten" if is_helper else "blank", detail=frames[-1].name)
    named = [frame.name for frame in frames if not frame.name.startswith("<")]
    return Attempt(
        problem="error",
        detail=f"{type(error).__name__}: {error}"[:MAX_PRINTED],
        function=named[-1] if named else "lambda",
        line_number=(frames[-1].lineno or 0) if frames else 0,
        line=(frames[-1].line or "")[:MAX_PRINTED] if frames else "",
        printed=printed,
    )


class _Head(io.StringIO):
    """Keeps the start of what is printed, and drops the rest."""

    total = 0

    def write(self, text: str) -> int:
        self.total += len(text)
        super().write(text[: MAX_PRINTED - self.tell()])
        return len(text)
