"""One run of a notebook from top to bottom. Its answers are judged outside its process.

A function earns its marks if it passes where its check stands, or at the end of the notebook.
A value is judged at the end, or at its last check if its name was then reused for other work.
checks/counting.py has the other rules.
"""

from typing import Any, NamedTuple

from rlcourse.checks import counting
from rlcourse.checks.attempt import SECONDS, Attempt
from rlcourse.checks.exercise import Case, Exercise
from rlcourse.checks.judge import Verdict, judge
from rlcourse.commands.grade.intake.recognise import Notebook
from rlcourse.commands.grade.notes import Ungradable
from rlcourse.commands.grade.run import written
from rlcourse.commands.grade.run.answer_key import AnswerKey, drawn, for_student
from rlcourse.commands.grade.run.loans import Loans
from rlcourse.commands.grade.run.sandbox import Settings, Stopped
from rlcourse.commands.grade.run.session import Session, cause_of
from rlcourse.commands.solution_regions import defines
from rlcourse.notebook.handout import STUDENT_ID, plain_id


class Failure(NamedTuple):
    """Why a cell did not run to its end."""

    error: str = ""
    line: str = ""
    advice: str = ""
    outside: bool = False
    """Whether the student's own computer may have run it without this error."""
    limit: str = ""
    """The limit that stopped it, if one did."""


class Reading:
    """With `restore`, each cell starts with displaced names put back.

    Cells are numbered by their place among all the notebook's cells.
    """

    def __init__(self, notebook: Notebook, key: AnswerKey, settings: Settings, restore: bool):
        self.notebook, self.key, self.seed = notebook, key, settings.seed
        self.functions = [exercise for exercise in key.exercises if exercise.cases]
        self.homes = {
            name: written.home_of(name, notebook.cells, key.handed_out)
            for name in [*(exercise.id for exercise in key.exercises), STUDENT_ID]
        }
        self.sources = self._sources()
        self.verdicts: dict[str, Verdict] = {}
        self.limits: dict[str, str] = {}
        """The limit that each answer met, if it met one."""
        self.carried: dict[str, list[str]] = {}
        """The answers that are right once these earlier functions are."""
        self.defined_in: dict[str, int] = {}
        self.at_check: dict[str, tuple[list[Attempt], int]] = {}
        """Each value as it stood at its last check, and the cell that had defined it."""
        self.reused: set[str] = set()
        """The values whose names were used for other work after that check."""
        self.two_values: set[str] = set()
        """The values that are wrong where they count, but right at the check or at the end."""
        self.failures: dict[int, Failure] = {}
        self.checked: set[str] = set()
        self.outside: tuple[str, int] | None = None
        """The first error that the student's own computer may not have raised, and its cell."""
        self.displaced = False
        self.typed_id = ""
        with Session(settings) as self.session:
            try:
                set_up = key.set_up(notebook.language)
                self.session.do("set_up", set_up, key.rules, notebook.files, notebook.data)
                self._read(restore)
            except Stopped as stopped:
                raise Ungradable(f"stopped.{stopped}") from None

    def passed(self, name: str) -> bool:
        return self.verdicts[name].passed or name in self.carried

    @property
    def score(self) -> float:
        return sum(exercise.points for exercise in self.key.exercises if self.passed(exercise.id))

    def _sources(self) -> dict[int, str]:
        """The code cells, and each answer that stands only in a Markdown or raw cell."""
        cells = self.notebook.cells
        turned = {
            name: home
            for name, home in self.homes.items()
            if home is not None and cells[home].type != "code"
        }
        sources = {}
        for number, cell in enumerate(cells):
            if number in turned.values():
                sources[number] = written.as_code(cell)
            elif cell.type == "code" and not any(defines(n, cell.source) for n in turned):
                sources[number] = cell.source  # and not the empty stub of such an answer
        return sources

    def _read(self, restore: bool) -> None:
        checks = {number: self._load(number) for number in self.sources}
        self.checked = {str(n) for cell in checks.values() for names in cell for n in names}
        for number in self.sources:
            if checks[number]:
                self._run(number)
                self._note_reuse(number)
            if restore:
                self.session.do("restore")
            for exercise in self.functions:  # a deleted check stood straight after the answer
                if exercise.id not in self.checked and self.defined_in.get(exercise.id) == number:
                    self._examine(exercise)
        if self.key.personal:
            tried = self._attempts(STUDENT_ID, [{}], for_student([{}]), SECONDS)[0]
            self.typed_id = plain_id(tried[0].value) if tried else ""
        for exercise in self.key.exercises:
            personal = self.key.personal.get(exercise.id)
            own = personal(self.typed_id)[0] if personal else exercise
            self._examine(own)
            if own.id in self.at_check:
                self._choose_value(own)
        self._carry()  # last, so that nothing lent can help the answer that it stands in for

    def _load(self, number: int) -> list[list[str]]:
        """For each statement of a cell, the exercises that it checks."""
        return self._do(number, "load", self.sources[number]).get("checks", [])

    def _run(self, number: int) -> None:
        """An error ends a cell, as in Jupyter, unless it may be the grader's doing."""
        excused = False
        for index, checked in enumerate(self._load(number)):
            for exercise in self.key.exercises:
                if exercise.id in checked and exercise.cases:
                    self._examine(exercise)
                elif exercise.id in checked:
                    self._keep_value(exercise.id)
            reply = self._do(number, "run", index)
            excused |= reply.get("outside", False)
            if "stopped" in reply or ("error" in reply and not excused):
                break

    def _do(self, number: int, *request: Any) -> dict[str, Any]:
        """Make a request for a cell, and keep track of what came of it."""
        try:
            reply = self.session.do(*request)
            limit = cause_of(reply.get("error", ""))
        except Stopped as stopped:
            reply, limit = {}, str(stopped)
        self.displaced |= reply.get("displaced", False)
        for exercise in self.key.exercises:
            if exercise.id in reply.get("defined", ()):
                self.defined_in[exercise.id] = number
                self.verdicts.pop(exercise.id, None)
        if limit:
            self.failures[number] = Failure(limit=limit)
            return {"stopped": limit}
        if "error" in reply:
            failure = Failure(**{key: reply[key] for key in Failure._fields if key in reply})
            self.failures.setdefault(number, failure)
            if failure.outside and not self.outside:
                self.outside = failure.error, number
        return reply

    def _examine(self, exercise: Exercise) -> None:
        name, earlier = exercise.id, self.verdicts.get(exercise.id)
        if earlier and earlier.passed:
            return
        cases, sent = drawn(self.key, name, self.seed)
        attempts, limit = self._attempts(name, cases, sent, self._seconds(name))
        verdict = judge(exercise, cases, attempts)
        if not earlier or verdict.attempt.problem != "error":  # or a later cell only broke it more
            self.verdicts[name], self.limits[name] = verdict, limit

    def _keep_value(self, name: str) -> None:
        """Record a value as it stands at its check, unless it is still blank."""
        self.at_check.pop(name, None)
        self.reused.discard(name)
        if name in self.defined_in:
            attempts, _ = self._attempts(name, [{}], for_student([{}]), SECONDS)
            if attempts and not attempts[0].problem:
                self.at_check[name] = attempts, self.defined_in[name]

    def _note_reuse(self, number: int) -> None:
        """Note the checked values whose names this cell used for other work."""
        owner = self.notebook.cells[number].grade_id
        is_answer = any(question.id == owner for question in self.key.assignment.questions)
        for name in self.at_check.keys() - self.reused:
            if counting.reuses(name, self.sources[number], is_answer and owner != name):
                self.reused.add(name)

    def _choose_value(self, exercise: Exercise) -> None:
        """Only one of a name's values counts, or two guesses would do for one answer."""
        name = exercise.id
        attempts, defined_in = self.at_check[name]
        if attempts == [self.verdicts[name].attempt]:
            return
        counted, other = self.verdicts[name], judge(exercise, [{}], attempts)
        if name in self.reused:
            counted, other = other, counted
            self.verdicts[name], self.limits[name], self.defined_in[name] = counted, "", defined_in
        if other.passed and not counted.passed:
            self.two_values.add(name)

    def _seconds(self, name: str) -> float:
        """An answer that hung will hang again, unless a helper was mended."""
        return SECONDS / 5 if name in self.verdicts and self.limits[name] == "time" else SECONDS

    def _carry(self) -> None:
        verdicts = [self.verdicts[exercise.id] for exercise in self.key.exercises]
        for place, verdict in enumerate(verdicts):
            if slips := counting.wrong_helpers(verdict, verdicts[:place]):
                exercise, loans = verdict.exercise, Loans(slips)
                every = drawn(self.key, exercise.id, self.seed)[0]
                for cases in ([verdict.case or every[0]], every):  # most fail at once
                    attempts, _ = self._attempts(
                        exercise.id, cases, for_student(cases), SECONDS, loans
                    )
                    if not loans.used or not judge(exercise, cases, attempts).passed:
                        break
                else:
                    self.carried[exercise.id] = sorted(loans.used)

    def _attempts(
        self, name: str, cases: list[Case], sent: str, seconds: float, loans: Loans | None = None
    ) -> tuple[list[Attempt], str]:
        """What an answer gave on each case, and the limit that it met, if any."""
        lent = loans or Loans([])
        attempts: list[Attempt] = []

        def lender(number: int, helper: str, arguments: list[Any]) -> list[Any]:
            return lent.reply(helper, arguments, cases[min(number, len(cases) - 1)])

        try:
            for attempt in self.session.call(name, sent, seconds, list(lent.helpers), lender):
                if len(attempts) == len(cases):
                    raise self.session.stop("crash")
                attempts.append(attempt)
        except Stopped as stopped:
            problem = Attempt(problem="endless" if str(stopped) == "time" else "error")
            return [*attempts[: len(cases) - 1], problem], str(stopped)
        return attempts, next(filter(None, map(_limit_met, attempts)), "")


def _limit_met(attempt: Attempt) -> str:
    return {"endless": "time", "flooded": "output"}.get(attempt.problem) or cause_of(attempt.detail)
