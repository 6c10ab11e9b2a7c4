"""Mark one notebook: each answer's mark, what its writer is told, and what a person should see.

The rule: written work that was not run to its end either earns its marks or is flagged.
"""

import re
import sys
import tempfile
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from rlcourse import bank
from rlcourse.checks.attempt import Attempt
from rlcourse.checks.explain import explain
from rlcourse.checks.judge import Verdict
from rlcourse.checks.mistake import Mistake
from rlcourse.commands.grade.assignment import Question
from rlcourse.commands.grade.intake.recognise import Notebook
from rlcourse.commands.grade.marks import CellError, Mark, NotebookMarks
from rlcourse.commands.grade.masters import master_key
from rlcourse.commands.grade.notes import Note, Ungradable
from rlcourse.commands.grade.run import readable, written
from rlcourse.commands.grade.run.answer_key import course_key
from rlcourse.commands.grade.run.missing import WASM_ERRORS
from rlcourse.commands.grade.run.notebook_run import NotebookRun
from rlcourse.commands.grade.run.sandbox import Settings
from rlcourse.commands.grade.run.wasm import guest
from rlcourse.commands.solution_regions import defines
from rlcourse.messages import say, speaking

MAX_WRITTEN = 100_000
_OUTSIDE = re.compile(
    r"ModuleNotFound|ImportError|PermissionError|FileNotFound|EOFError|OSError"
    r"|AttributeError: module |KeyError: '[A-Z][A-Z_]+'"  # a name in os.environ
)
_BANK = re.compile(r"rlcourse[./\\]bank\b|'rlcourse[\w.]*'.*'bank'|'bank' from 'rlcourse")
_SYNTAX = re.compile("SyntaxError|IndentationError|TabError")
_UNDEFINED = re.compile(r"NameError: name '(\w+)'")
_one_language = threading.Lock()


def mark(notebook: Notebook, settings: Settings) -> NotebookMarks:
    """Run a notebook in a sandbox, and return its marks. Raises CannotConfine if there is none."""
    with _one_language:  # running a master sets the language too
        name = notebook.assignment
        key = master_key(name, settings.master) if settings.master else course_key(name)
    try:
        run = NotebookRun(notebook, key, settings, restore=False)
    except Ungradable as refusal:
        return NotebookMarks(notes=[refusal.note])
    if run.shadowed and not all(verdict.passed for verdict in run.verdicts.values()):
        with suppress(Ungradable):  # `rl = 5` may have hidden a right answer further down
            again = NotebookRun(notebook, key, settings, restore=True)
            run = max(run, again, key=lambda run: run.score)
    with _one_language, speaking(notebook.language):
        return _Marker(run).marked()


class _Marker:
    """Turns one run of a notebook into marks, feedback and notes for the instructor."""

    def __init__(self, run: NotebookRun) -> None:
        self.run, self.key, self.cells = run, run.key, run.notebook.cells
        self.notes: list[Note] = []

    def marked(self) -> NotebookMarks:
        errors = []
        for number, failure in sorted(self.run.failures.items()):
            place, code = self._code_number(number), self.cells[number].source
            if failure.limit:
                about = f"cell [{place + 1}]"
                self.notes.append(Note(f"stopped.{failure.limit}", about=about, code=code))
            else:
                errors.append(CellError(place, _without_paths(failure.error), code))
        marks = [
            self._by_hand(question) if question.written else self._mark(question.id)
            for question in self.key.assignment.questions
        ]
        self._note_ignored()
        self.notes = [_bank_named(note) for note in self.notes]
        typed_id = self.run.typed_id if self.key.personal else None
        return NotebookMarks(marks, self.notes, errors, typed_id, list(self.key.personal))

    def _mark(self, name: str) -> Mark:
        run, verdict = self.run, self.run.verdicts[name]
        number = run.defined_in.get(name)
        mistakes: Sequence[Mistake] = ()
        if name in self.key.personal and not run.typed_id and verdict.status != "blank":
            status, text = "wrong", say("grade.no_id")
        elif name in run.carried:
            helpers, points = ", ".join(run.carried[name]), f"{verdict.exercise.points:g}"
            status, text = "passed", say("grade.carried", id=name, helpers=helpers, points=points)
        elif not verdict.passed and (cause := self._why_not_run(name)):
            status, text, cell = "wrong", "\n\n".join(cause), run.answer_cells[name]
            number = number if cell is None else cell
        else:
            status, text = verdict.status, self._explain(verdict)
            mistakes = verdict.mistakes
        code = "" if number is None else self.cells[number].source
        if status != "passed":
            self._note_causes(verdict, code)
        with speaking("en"):
            named = {m.key: m.words.say() for m in mistakes}
        is_code = number is not None and self.cells[number].type == "code"
        place = self._code_number(number) if number is not None and is_code else None
        return Mark(name, status, _without_paths(text), code, place, named)

    def _explain(self, verdict: Verdict) -> str:
        name, limit = verdict.exercise.id, self.run.limits[verdict.exercise.id]
        if verdict.status == "blank":
            return say("grade.blank")
        if limit and verdict.attempt == Attempt(problem="error"):
            return f"✗ {name}: {say(f'grade.note.stopped.{limit}')}"
        parts = [explain(verdict)]
        if not verdict.passed and name in self.key.hidden:
            parts.append(say("grade.hidden"))
        if not verdict.passed and name in self.key.personal:
            parts.append(self.key.personal[name](self.run.typed_id)[1])
        return "\n\n".join(parts)

    def _why_not_run(self, name: str) -> list[str]:
        """If this answer was written but not run to its end, flag it, and give the cause."""
        run, cell = self.run, self.run.answer_cells[name]
        cell = run.defined_in.get(name) if cell is None else cell  # by an import, perhaps
        if cell is None or not written.has_work(self.cells[cell].source, self.key.handed_out):
            return []
        verdict, failure = run.verdicts[name], run.failures.get(cell)
        code, blank = self.cells[cell].source, verdict.status == "blank"
        undefined = _UNDEFINED.match(verdict.attempt.detail)
        whole = verdict.exercise.cases and run.defined_in.get(name) == cell and not blank
        if failure and failure.limit and not whole:  # which has its note already
            return [say("grade.not_run", id=name), say(f"grade.note.stopped.{failure.limit}")]
        if failure and not whole:
            is_outside = failure.outside and not _SYNTAX.match(failure.error)
            key = "outside.needed" if is_outside else "not_run.error"
            detail = _without_paths(failure.error)
            stopped = say("grade.error", error=failure.error, line=failure.line).rstrip()
            cause = [stopped, failure.advice]
        elif blank:
            left = re.search(r"raise NotImplementedError|\.\.\.\s*$", code, re.MULTILINE)
            key, detail = ("not_run.leftover", left[0].strip()) if left else ("not_run.name", name)
            cause = [say(f"grade.note.{key}", detail=detail)]
        elif undefined and (code := self._text_that_defines(undefined[1])):
            key, detail = "not_run.helper", undefined[1]
            cause = [say(f"grade.note.{key}", detail=detail)]
        else:
            return []
        self.notes.append(Note(key, detail, name, code))
        return [say("grade.not_run", id=name), *filter(None, cause)]

    def _note_causes(self, verdict: Verdict, code: str) -> None:
        """Flag marks that were lost to a limit, or perhaps to the way that grading runs code."""
        run, name, error = self.run, verdict.exercise.id, verdict.attempt.detail
        if limit := run.limits[name]:
            self.notes.append(Note(f"stopped.{limit}", about=name, code=code))
        elif any(note.about == name for note in self.notes):
            return
        elif name in run.two_values:
            self.notes.append(Note("not_run.two_values", about=name, code=code))
        elif self._drew_other_numbers(name):
            self.notes.append(Note("outside.drill", about=name, code=code))
        elif _OUTSIDE.match(error) or WASM_ERRORS.match(error):
            self.notes.append(Note("outside.needed", _without_paths(error), name, code))
        elif verdict.status == "blank" and run.failures and (file := self._file_with(name)):
            self.notes.append(Note("not_run.file", file[0], name, file[1]))
        elif run.outside and (verdict.attempt.problem or not verdict.mistakes):
            error, number = run.outside
            detail, about = _without_paths(error), f"cell [{self._code_number(number) + 1}]"
            if not any(
                (note.key, note.detail) == ("outside.needed", detail) for note in self.notes
            ):
                self.notes.append(Note("outside.needed", detail, about, self.cells[number].source))

    def _file_with(self, name: str) -> tuple[str, str] | None:
        files = self.run.notebook.files
        return next((file for file in files if defines(name, file[1])), None)

    def _drew_other_numbers(self, name: str) -> bool:
        fingerprint = self.key.fingerprints.get(name, "")
        return fingerprint not in "".join(self.run.notebook.code)

    def _text_that_defines(self, name: str) -> str:
        texts = [cell.source for cell in self.cells]
        texts += [source for _, source in self.run.notebook.files]
        return next((text for text in texts if defines(name, text)), "")

    def _by_hand(self, question: Question) -> Mark:
        """A written answer. If there is none, all text that belongs to no answer is shown."""
        found = self._written_in(question.id)
        if not any(cell.grade_id == question.id for cell in self.cells):
            found = [n for n in self._own if not self.cells[n].grade_id]
            text = self._joined(found)
            self.notes.append(Note("not_run.lost_cell", about=question.id, code=text))
        elif not found:
            taken = {n for name in self._written for n in self._written_in(name)}
            texts = (n for n in self._own if self.cells[n].type != "code")
            found = [n for n in texts if n not in taken and not self.cells[n].grade_id]
            if not found:
                return Mark(question.id, "blank", say("grade.blank"))
            self.notes.append(Note("not_run.elsewhere", about=question.id))
        text = self._joined(found)
        return Mark(question.id, "written", say("grade.by_hand"), text, cells=tuple(found))

    @cached_property
    def _own(self) -> list[int]:
        """The cells that have something of the student's."""
        return [n for n, cell in enumerate(self.cells) if self._is_own(cell.source, cell.type)]

    @cached_property
    def _written(self) -> set[str]:
        return {question.id for question in self.key.assignment.questions if question.written}

    def _written_in(self, name: str) -> list[int]:
        """The student's cells from the question's text to the answer cell, and just below that."""
        cells, own = self.cells, set(self._own)
        places = [n for n, cell in enumerate(cells) if cell.grade_id == name]
        if not places:
            return []
        after = max((n + 1 for n in range(places[0]) if cells[n].grade_id), default=places[0] - 1)
        start = next(filter(self._is_given_text, range(max(after, 0), places[0])), places[0] - 1)
        above = [n for n in range(start, places[0]) if n in own and not cells[n].grade_id]
        below = []
        last = max(n for n, cell in enumerate(cells) if cell.grade_id)
        for n in range(places[-1] + 1, len(cells)):
            is_next_question = cells[n].grade_id or (n < last and self._is_given_text(n))
            if is_next_question or (cells[n].source.strip() and n not in own):
                break
            below.append(n)
        return above + [n for n in (*places, *below) if n in own]

    def _is_given_text(self, number: int) -> bool:
        """Is this one of the handout's texts? The student may have added to it."""
        cell = self.cells[number]
        first = cell.source.strip().partition("\n")[0].strip()
        is_text = cell.type != "code" and not cell.grade_id
        return is_text and any(map(str.isalpha, first)) and first in self.key.handed_out

    def _own_part(self, number: int) -> str:
        source = self.cells[number].source
        if not self._is_given_text(number):
            return source
        lines = source.splitlines()
        given = (line.strip() in self.key.handed_out for line in lines)
        own = [
            index for index, is_given in enumerate(given) if not is_given and lines[index].strip()
        ]
        return "\n".join(lines[own[0] : own[-1] + 1]) if own else ""

    def _joined(self, numbers: Iterable[int]) -> str:
        text = "\n\n".join(map(self._own_part, numbers))
        return text if len(text) <= MAX_WRITTEN else f"{text[:MAX_WRITTEN]}\n\n[…]"

    def _is_own(self, source: str, kind: str) -> bool:
        if kind == "code":
            return written.has_work(source, self.key.handed_out)
        return any(line.strip() not in {"", *self.key.handed_out} for line in source.splitlines())

    def _note_ignored(self) -> None:
        """Flag work on the course's other exercises, which this assignment does not mark."""
        asked = {question.id for question in self.key.assignment.questions}
        copied_in = {cell.grade_id for cell in self.cells} - asked
        others = " ".join(cell.source for cell in self.cells if cell.grade_id in {"", *asked})
        helpers = set(re.findall(r"\b(\w+)\(", others))  # an old answer may be reused
        named = self.run.checked | (copied_in - helpers)
        answer_cells = {
            exercise.id: written.find_answer_cell(exercise.id, self.cells, self.key.handed_out)
            for exercises in bank.assignments().values()
            for exercise in exercises
            if exercise.id not in asked and exercise.id in named
        }
        if worked := {name: cell for name, cell in answer_cells.items() if cell is not None}:
            code = self._joined(sorted(set(worked.values())))
            self.notes.append(Note("ignored.exercises", ", ".join(worked), code=code))

    def _code_number(self, number: int) -> int:
        """A cell's place among the code cells, counted from 0."""
        return sum(cell.type == "code" for cell in self.cells[:number])


def _bank_named(note: Note) -> Note:
    """Return `bank.tried` in place of a note that blames the sandbox for hiding the bank."""
    if note.key == "outside.needed" and _BANK.search(note.detail) and "bank" in note.code:
        return Note("bank.tried", about=note.about, code=note.code)
    return note


def _without_paths(text: str) -> str:
    """Take the grading machine's folders out of what a student will read."""
    return _folders().sub("", text)


@cache
def _folders() -> re.Pattern[str]:
    folders = {*sys.path, sys.prefix, sys.base_prefix, readable.PACKAGE.parent, Path.home()}
    folders |= set(guest.FOLDERS)
    named = sorted((str(f) for f in folders if len(Path(str(f)).parts) > 1), key=len, reverse=True)
    scratch = re.escape(str(Path(tempfile.gettempdir()).resolve() / "rlcourse-")) + r"\w+"
    return re.compile(rf"(?:{'|'.join([scratch, *map(re.escape, named)])})(?!\w)[/\\]?")
