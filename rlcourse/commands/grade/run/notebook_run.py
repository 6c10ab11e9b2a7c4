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
from rlcourse.commands.grade.run.answer_key import AnswerKey, draw_cases, pickled
from rlcourse.commands.grade.run.loans import Loans
from rlcourse.commands.grade.run.sandbox import Settings, Stopped
from rlcourse.commands.grade.run.session import Session, limit_named_by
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


class NotebookRun:
    """Runs a notebook when it is made, and holds the verdicts and what went wrong.

    With `restore`, names such as `rl` that the student has shadowed are put back after each cell.
    Cells are numbered by their place among all the notebook's cells.
    """

    def __init__(self, notebook: Notebook, key: AnswerKey, settings: Settings, restore: bool):
        self.notebook, self.key, self.seed = notebook, key, settings.seed
        self.functions = [exercise for exercise in key.exercises if exercise.cases]
        self.answer_cells = {
            name: written.find_answer_cell(name, notebook.cells, key.handed_out)
            for name in [*(exercise.id for exercise in key.exercises), STUDENT_ID]
        }
        """For each answer, the cell where the student wrote it, or None."""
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
        self.shadowed = False
        self.typed_id = ""
        with Session(settings) as self.session:
            try:
                set_up = key.set_up(notebook.language)
                self.session.do("set_up", set_up, key.rules, notebook.files, notebook.data)
                self._run_all(restore)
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
        in_text_cells = {
            name: answer_cell
            for name, answer_cell in self.answer_cells.items()
            if answer_cell is not None and cells[answer_cell].type != "code"
        }
        sources = {}
        for number, cell in enumerate(cells):
            if number in in_text_cells.values():
                sources[number] = written.as_code(cell)
            elif cell.type == "code" and not any(defines(n, cell.source) for n in in_text_cells):
                sources[number] = cell.source  # and not the empty stub of such an answer
        return sources

    def _run_all(self, restore: bool) -> None:
        checks = {number: self._load(number) for number in self.sources}
        self.checked = {str(n) for cell in checks.values() for names in cell for n in names}
        for number in self.sources:
            if checks[number]:
                self._run_cell(number)
                self._note_reuse(number)
            if restore:
                self.session.do("restore")
            for exercise in self.functions:  # a deleted check stood straight after the answer
                if exercise.id not in self.checked and self.defined_in.get(exercise.id) == number:
                    self._judge(exercise)
        if self.key.personal:
            tried = self._attempts(STUDENT_ID, [{}], pickled([{}]), SECONDS)[0]
            self.typed_id = plain_id(tried[0].value) if tried else ""
        for exercise in self.key.exercises:
            personal = self.key.personal.get(exercise.id)
            own = personal(self.typed_id)[0] if personal else exercise
            self._judge(own)
            if own.id in self.at_check:
                self._choose_value(own)
        # Last, so that nothing lent can help the answer that it stands in for.
        self._retry_with_right_helpers()

    def _load(self, number: int) -> list[list[str]]:
        """For each statement of a cell, the exercises that it checks."""
        return self._request(number, "load", self.sources[number]).get("checks", [])

    def _run_cell(self, number: int) -> None:
        """Run a cell. An error ends it, as in Jupyter, unless the sandbox may have caused it."""
        excused = False
        for index, checked in enumerate(self._load(number)):
            for exercise in self.key.exercises:
                if exercise.id in checked and exercise.cases:
                    self._judge(exercise)
                elif exercise.id in checked:
                    self._keep_value(exercise.id)
            reply = self._request(number, "run", index)
            excused |= reply.get("outside", False)
            if "stopped" in reply or ("error" in reply and not excused):
                break

    def _request(self, number: int, *request: Any) -> dict[str, Any]:
        """Send the kernel a request for cell `number`. Record its failures and definitions."""
        try:
            reply = self.session.do(*request)
            limit = limit_named_by(reply.get("error", ""))
        except Stopped as stopped:
            reply, limit = {}, str(stopped)
        self.shadowed |= reply.get("shadowed", False)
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

    def _judge(self, exercise: Exercise) -> None:
        """Try the answer as it now stands, unless it has passed already. Record the verdict."""
        name, earlier = exercise.id, self.verdicts.get(exercise.id)
        if earlier and earlier.passed:
            return
        cases, sent = draw_cases(self.key, name, self.seed)
        attempts, limit = self._attempts(name, cases, sent, self._seconds(name))
        verdict = judge(exercise, cases, attempts)
        if not earlier or verdict.attempt.problem != "error":  # or a later cell only broke it more
            self.verdicts[name], self.limits[name] = verdict, limit

    def _keep_value(self, name: str) -> None:
        """Record a value as it stands at its check, unless it is still blank."""
        self.at_check.pop(name, None)
        self.reused.discard(name)
        if name in self.defined_in:
            attempts, _ = self._attempts(name, [{}], pickled([{}]), SECONDS)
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
        """Count the value at its check or the one at the end. Both would allow two guesses."""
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
        """Return the time limit of one call. It is shorter for an answer that has hung before."""
        return SECONDS / 5 if name in self.verdicts and self.limits[name] == "time" else SECONDS

    def _retry_with_right_helpers(self) -> None:
        """Add to `carried` each failed answer that passes once its wrong helpers are replaced."""
        verdicts = [self.verdicts[exercise.id] for exercise in self.key.exercises]
        for place, verdict in enumerate(verdicts):
            if helpers := counting.wrong_helpers(verdict, verdicts[:place]):
                exercise, loans = verdict.exercise, Loans(helpers)
                every = draw_cases(self.key, exercise.id, self.seed)[0]
                for cases in ([verdict.case or every[0]], every):  # most fail at once
                    attempts, _ = self._attempts(exercise.id, cases, pickled(cases), SECONDS, loans)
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
    if attempt.timed_out:
        return "time"
    return "output" if attempt.problem == "flooded" else limit_named_by(attempt.detail)
