"""The right functions that an answer is lent. They run here, in the grader's own process."""

from typing import Any

from rlcourse.checks import counting
from rlcourse.checks.exercise import Case, Exercise

MOST_REMEMBERED = 20_000
_remembered: dict[tuple[Exercise, int, str], Any] = {}
"""A cache for the whole class, since right answers make the same calls of a helper."""


class Loans:
    """Answers the calls that a student's function makes of `helpers`, and notes which it used."""

    def __init__(self, helpers: list[Exercise]) -> None:
        self.helpers = {helper.id: helper for helper in helpers}
        self.used: set[str] = set()

    def reply(self, name: str, arguments: list[Any], case: Case) -> list[Any]:
        """Return ["", result], or [an error's name, None]. `case` must come from `draw_cases`."""
        self.used.add(name)
        try:
            call = (self.helpers[name], id(case), repr(arguments))
            if call in _remembered:
                return ["", _remembered[call]]
            result = counting.lent_result(self.helpers[name], arguments, list(case.values()))
        except Exception as error:  # the arguments are the student's, and may be anything
            return [type(error).__name__, None]
        if len(_remembered) < MOST_REMEMBERED and len(call[2]) + len(repr(result)) < 2000:
            _remembered[call] = result
        return ["", result]
