"""How one submission went: which of its notebooks counts, and with what marks."""

from collections import defaultdict
from dataclasses import dataclass, field

from rlcourse.commands.grade.intake.downloads import Submission, Version
from rlcourse.commands.grade.marks import NotebookMarks
from rlcourse.commands.grade.notes import Note
from rlcourse.commands.grade.results.decisions import NotebookCounts, latest
from rlcourse.commands.grade.results.ledger import Ledger, Marking


@dataclass
class Outcome:
    version: Version | None = None
    marked: NotebookMarks = field(default_factory=NotebookMarks)
    score: float | None = None
    """From the checks alone."""
    worked: bool = False
    """Whether it has marks, and something was written in it."""
    notes: list[Note] = field(default_factory=list)
    run: int = 0
    """The ledger's number for the run that `marked` is from."""
    rivals: dict[NotebookCounts, float | None] = field(default_factory=dict)
    """While it is open which notebook counts: each decision and its score, the best first."""
    decided: int = 0
    """The ledger's number for the decision on which notebook counts, or 0."""


class Markings:
    """Every run of every notebook."""

    def __init__(self, ledger: Ledger) -> None:
        self._runs: dict[str, list[tuple[int, Marking]]] = defaultdict(list)
        for number, marking in ledger.numbered(Marking):
            self._runs[marking.notebook].append((number, marking))
        self._decided = latest(ledger, NotebookCounts)

    def latest(self, notebook: str) -> Marking | None:
        runs = self._runs.get(notebook)
        return runs[-1][1] if runs else None

    def scores(self, version: Version, since: int) -> list[tuple[int, float | None]]:
        """The notebook's score at this point in the ledger, and after each later run."""
        runs = [(number, marking.score) for number, marking in self._runs[version.notebook]]
        return [run for run in runs if run[0] < since][-1:] + [r for r in runs if r[0] > since]

    def is_blank(self, version: Version) -> bool:
        marks = self._of(version).marked.marks
        return bool(marks) and all(mark.status == "blank" for mark in marks)

    def outcome(self, submission: Submission) -> Outcome:
        """A blank copy gives way to a worked one. The instructor chooses among worked ones."""
        notes, versions = list(submission.notes), submission.versions
        worked = [version for version in versions if not self.is_blank(version)]
        if not worked and not notes and submission.others:
            notes = [Note("no_notebook.beside", ", ".join(submission.others))]
        if not worked and notes:  # the work may be in what could not be read
            return Outcome(next(iter(versions), None), notes=notes)

        ranked = sorted(worked or versions, key=self._merit, reverse=True)
        best, among = ranked[0], tuple(sorted(version.notebook for version in versions))
        decided, decision = self._decided.get(among, (0, None))
        rivals = {
            NotebookCounts(submission.key, among, one.notebook, one.path): self._of(one).score
            for one in (self._differing(ranked) if worked and not decision else [])
        }
        if decision:
            best = next(version for version in versions if version.notebook == decision.notebook)
        if decision or best.is_script:
            notes.append(Note("ok.script", best.path))
        if not worked:
            notes.append(Note("blank.notebook", about=best.path))
        run, marking = self._runs[best.notebook][-1]
        is_worked = bool(worked and marking.marked.marks)
        notes += marking.marked.notes
        return Outcome(best, marking.marked, marking.score, is_worked, notes, run, rivals, decided)

    def _merit(self, version: Version) -> tuple[float, bool, int]:
        marking = self._of(version)
        score = -1 if marking.score is None else marking.score
        return score, not version.is_script, len(marking.marked.errors)

    def _differing(self, ranked: list[Version]) -> list[Version]:
        """Those to choose between, or none if all have the same answers, marks and typed id.

        A .py file that scores no more than the notebook is taken to be a part of it.
        """
        rivals = [one for one in ranked if ranked[0].is_script or not one.is_script]
        answers = {
            tuple((mark.status, mark.code) for mark in self._of(one).marked.marks) for one in rivals
        }
        typed_ids = {one.typed_id for one in rivals} - {""}
        return rivals if len(answers) > 1 or len(typed_ids) > 1 else []

    def _of(self, version: Version) -> Marking:
        return self._runs[version.notebook][-1][1]
