"""Grade a class: find the work, mark each notebook, add both to the ledger, write the results."""

import os
import threading
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple

from tqdm import tqdm

from rlcourse.commands.grade.assignment import Assignment, course_assignments
from rlcourse.commands.grade.copies.evidence import find_copies
from rlcourse.commands.grade.intake.downloads import Download, digest, downloads
from rlcourse.commands.grade.intake.files import is_results
from rlcourse.commands.grade.intake.recognise import Assignments, Notebook
from rlcourse.commands.grade.intake.roster import Roster, read_roster
from rlcourse.commands.grade.marks import NotebookMarks
from rlcourse.commands.grade.masters import assignment_in
from rlcourse.commands.grade.notes import Note
from rlcourse.commands.grade.results.attempts import Markings
from rlcourse.commands.grade.results.decisions import Due
from rlcourse.commands.grade.results.from_0_1 import from_0_1
from rlcourse.commands.grade.results.gradebook import gradebook
from rlcourse.commands.grade.results.lateness import read_due
from rlcourse.commands.grade.results.ledger import Copies, Ledger, Marking, seed
from rlcourse.commands.grade.results.questions import as_lines
from rlcourse.commands.grade.results.rows import Row, Term, term_of
from rlcourse.commands.grade.results.stamp import (
    refuse_if_ledger_is_lost,
    refuse_if_ledger_is_older,
    refuse_if_stamp_is_lost,
    write_stamp,
)
from rlcourse.commands.grade.results.upgrade import from_0_2
from rlcourse.commands.grade.results.views import write_views
from rlcourse.commands.grade.run.marking import mark
from rlcourse.commands.grade.run.sandbox import CannotConfine, Settings
from rlcourse.paths import ROOT, SOURCES

ROSTERS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
"""The endings of class lists. The roster's reader says how to save a spreadsheet as one."""
MAX_PRINTED = 20
"""`rlcourse grade` prints this many open questions, and `rlcourse decide` prints them all."""


class Graded(NamedTuple):
    term: Term
    notices: list[str]

    @property
    def rows(self) -> list[Row]:
        """All of the folder's rows, those of earlier runs included."""
        return self.term.rows

    def summary(self, out: Path, most: int | None = MAX_PRINTED) -> str:
        flagged = [row for row in self.rows if row.flags]
        statuses = Counter(status for row in flagged for status in row.status.split("+"))
        look = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
        lines = [f"Rows in {out / 'grades.csv'}: {len(self.rows)}. To look at: {look or 'none'}."]
        if timeless := sum(note.key == "ok.no_time" for row in self.rows for note in row.notes):
            lines.append(f"Rows with no time of handing in to compare with --due: {timeless}.")
        if waiting := sum(note.status == "open" for row in flagged for note in row.flags):
            lines.append(
                f"Written answers to mark before you upload: {waiting}. "
                f'Run: rlcourse review "{out}"'
            )
        lines.append(f"The class report is {out / 'report.html'}")
        if questions := self.term.questions:
            for question in questions[:most]:
                lines += ["", *as_lines(question)]
            lines.append(
                f"\nOpen questions: {len(questions)}. Their work is in no total and no upload yet."
                f'\nTo answer one: rlcourse decide "{out}" {questions[0].id}=a'
            )
            if any(question.kind == "whose" for question in questions):
                lines.append("To give a file to someone who is not offered, put their id after =")
            if any(question.suggested for question in questions):
                lines.append(f'To take every suggestion: rlcourse decide "{out}" --suggested')
            if questions[:most] != questions:
                lines.append(f'To see them all: rlcourse decide "{out}"')
        return "\n".join([*self.notices, *lines])


def grade(
    paths: Sequence[Path],
    out: Path,
    *,
    timeout: float = 30,
    rosters: Sequence[Path] = (),
    masters: Sequence[Path] = (),
    due: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    confined: bool = True,
    sandbox: str = "auto",
) -> Graded:
    """Grade into `out`. With no paths, only bring its tables and pages up to date."""
    if not 0 < timeout < 1e6 or (jobs is not None and jobs < 1):
        raise ValueError("--timeout and --jobs must be positive numbers")
    out, places = out.resolve(), [path.resolve() for path in paths]
    refuse_if_ledger_is_lost(out)
    _check_out(out, places, due)
    deadline, lists = due and read_due(due), [read_roster(path) for path in rosters]
    if not paths and any(roster.system == "canvas groups" for roster in lists):
        raise ValueError("give Canvas's groups together with the download that they are for")
    given = {path.stem: assignment_in(path) for path in masters}
    ledger = Ledger(out)
    assignments = course_assignments() | _stored_masters(ledger) | given
    found, notebooks, originals = downloads(paths, assignments, passed_over=[*rosters, *masters])
    submissions = [one for download in found for one in download.in_any_reading]
    if paths and all(one.is_loose for one in submissions):
        has_table = any(path.suffix.lower() in ROSTERS for path in paths)
        advice = " A class list goes after --roster." if has_table else ""
        raise ValueError(f"found no submissions in {', '.join(map(str, paths))}.{advice}")

    with opened(ledger):
        names = {one.assignment for one in submissions} - {""}
        names |= given.keys() & ledger.assignments().keys()  # a master may have been corrected
        changed = [
            assignments[n] for n in sorted(names) if ledger.assignments().get(n) != assignments[n]
        ]
        notebooks |= _outdated(ledger, changed)
        files = map(Path.resolve, [*rosters, *masters])
        private = tuple(map(str, [out, ROOT / "solutions", *places, *files]))
        settings = Settings(seed(out), timeout, confined, private, wasm=sandbox == "wasm")
        if notebooks:
            with _executor(jobs, scheduler) as executor:
                _mark_all(notebooks, assignments, settings, ledger, executor)
        _take_hand_marks(ledger)  # those set while the notebooks ran, on the old questions
        for key, original in originals.items():
            ledger.keep_original(key, original)
        for assignment in changed:
            ledger.add(assignment)
        ledger.commit()
        _enter(ledger, found, lists, deadline)
        return publish(ledger, graded=names)


@contextmanager
def opened(ledger: Ledger, wait: bool = True) -> Iterator[Ledger]:
    """Lock a ledger, check that it accounts for its folder, and bring it up to date.

    An earlier release's folder is converted, and marks that were set in gradebook.db are taken in.
    """
    refuse_if_ledger_is_lost(ledger.out)
    with ledger.locked(wait):
        refuse_if_ledger_is_older(ledger)
        with gradebook(ledger.out) as book:
            from_0_1(ledger, book)
            from_0_2(ledger, book)
        refuse_if_stamp_is_lost(ledger)
        _take_hand_marks(ledger)
        yield ledger


def publish(ledger: Ledger, term: Term | None = None, graded: Set[str] = frozenset()) -> Graded:
    """Write the results folder from an opened ledger. `term` is an earlier one to reuse.

    All pages of the `graded` assignments are written again, and others only if they have changed.
    """
    ledger.commit()
    with gradebook(ledger.out) as book:
        book.hand_over(ledger)
        term = term_of(ledger, term)
        _search_for_copies(ledger, term, graded)
        term = term_of(ledger, term)
        try:
            return Graded(term, write_views(term, ledger.out, ledger, book, set(graded)))
        finally:
            write_stamp(ledger)


def _take_hand_marks(ledger: Ledger) -> None:
    with gradebook(ledger.out) as book:
        book.hand_over(ledger)
        book.commit()


def _check_out(out: Path, places: list[Path], due: str | None) -> None:
    inside = any(map(out.is_relative_to, places))
    if inside and not is_results(out) and (out in places or any(out.glob("*"))):
        raise ValueError(f"--out must not be a folder of submissions, {out}")
    if not places and not is_results(out):
        raise ValueError(f"{out} holds no results yet. Give the submissions to grade.")
    if not places and due:
        raise ValueError("give --due together with the download that it is for")


def _stored_masters(ledger: Ledger) -> dict[str, Assignment]:
    if not is_results(ledger.out):
        return {}
    with ledger.locked():
        return {name: stored for name, stored in ledger.assignments().items() if stored.master}


def _outdated(ledger: Ledger, changed: list[Assignment]) -> dict[str, Notebook]:
    """If an assignment's questions or points have changed, everyone is marked by the new ones."""
    stored = ledger.assignments()
    names = {
        new.name
        for new in changed
        if (old := stored.get(new.name))
        and (old.questions, old.master) != (new.questions, new.master)
    }
    return {
        version.notebook: ledger.notebook(version.notebook)
        for download in ledger.all(Download)
        for submission in download.in_any_reading
        for version in submission.versions
        if submission.assignment in names
    }


def _enter(ledger: Ledger, found: list[Download], rosters: list[Roster], due: str | None) -> None:
    """Add what is new, as one step. The same command run again adds nothing."""
    last = {download.place: (number, download) for number, download in ledger.numbered(Download)}
    numbers = []
    for download in found:
        number, known = last.get(download.place, (0, None))
        numbers.append(number if download == known else ledger.add(download))
    stored = ledger.all(Roster)
    for roster in rosters:
        given = replace(roster, given_with=tuple(numbers))
        may_go_back = roster.system in ("", "canvas")  # an earlier state may be the present one
        if given not in (stored[-len(rosters) :] if may_go_back else stored):
            ledger.add(given)
    if due and ledger.all(Due)[-1:] != [decision := Due("", due, tuple(numbers))]:
        ledger.add(decision)
    ledger.commit()


def _search_for_copies(ledger: Ledger, term: Term, graded: Set[str]) -> None:
    """Search each assignment whose counted work has changed, and add the result to the ledger."""
    known = {entry.assignment: entry for entry in ledger.all(Copies)}
    for name, rows in term.by_assignment().items():
        outcomes = {row.submission.key: row.outcome for row in rows if row.submission}
        among = digest(sorted((key, outcome.run) for key, outcome in outcomes.items()))
        if name in graded or name not in known or known[name].among != among:
            marks = {key: outcome.marked for key, outcome in outcomes.items()}
            copies = Copies(name, tuple(find_copies(rows[0].assignment, marks)), among)
            if copies != known.get(name):
                ledger.add(copies)
    ledger.commit()


@contextmanager
def _executor(jobs: int | None, scheduler: str | None) -> Iterator[Executor]:
    if scheduler:
        from distributed import Client

        with Client(scheduler, set_as_default=False) as client:
            if set(client.run(package_digest).values()) - {package_digest()}:
                raise ValueError("the cluster's workers have another version of rlcourse")
            yield client.get_executor(pure=False)
        return
    threads = ThreadPoolExecutor(jobs or os.cpu_count())  # each waits on a student's process
    try:
        yield threads
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _mark_all(
    notebooks: dict[str, Notebook],
    assignments: Assignments,
    settings: Settings,
    ledger: Ledger,
    executor: Executor,
) -> None:
    """Run the notebooks that have not been run under these rules. Each result is kept at once."""
    markings = Markings(ledger)
    limits = [settings.seed, settings.timeout, settings.confined, settings.wasm, package_digest()]
    rules = {
        name: digest([*limits, a.master, repr(a.questions)]) for name, a in assignments.items()
    }
    settings_for = {name: replace(settings, master=a.master) for name, a in assignments.items()}
    futures = {
        executor.submit(mark, notebook, settings_for[notebook.assignment]): key
        for key, notebook in sorted(notebooks.items(), key=lambda pair: pair[1].assignment)
        if not _is_settled(markings.latest(key), rules[notebook.assignment])
    }
    tqdm.set_lock(threading.RLock())  # its own lock starts a helper process
    done, total = _as_completed(list(futures)), len(notebooks)
    for future in tqdm(done, "Grading", total, initial=total - len(futures), unit=" notebooks"):
        key = futures[future]
        assignment = assignments[notebooks[key].assignment]
        try:
            marked = future.result()
        except CannotConfine:
            raise
        except Exception as error:  # whatever one notebook has done, the rest are graded
            marked = NotebookMarks(notes=[Note("failed.grader", type(error).__name__)])
            tqdm.write(f"The grader failed on a notebook: {error!r}"[:300])
        score = assignment.earned(marked.marks) if marked.marks else None
        marking = Marking(key, rules[assignment.name], marked, score)
        if marking != markings.latest(key):
            ledger.keep(key, notebooks[key])
            ledger.add(marking)
            ledger.commit()


def _as_completed(futures: list[Future[NotebookMarks]]) -> Iterator[Future[NotebookMarks]]:
    """Each future as it ends. On Windows, Ctrl+C cannot interrupt `as_completed` itself."""
    done: SimpleQueue[Future[NotebookMarks]] = SimpleQueue()
    left = len(futures)
    for future in futures:
        future.add_done_callback(done.put)
    del futures  # or every result would be kept until the last
    while left:
        with suppress(Empty):
            yield done.get(timeout=0.2)
            left -= 1


def _is_settled(marking: Marking | None, rules: str) -> bool:
    """A missing package may since have been installed, and the grader's fault may not recur."""
    if not marking or marking.rules != rules:
        return False
    return all(note.status not in ("outside", "failed") for note in marking.marked.notes)


@cache
def package_digest() -> str:
    """Changes when the checks or their messages do."""
    folders, kinds = (Path(__file__).parents[2], SOURCES), ("*.py", "*.toml")
    files = {path for folder in folders for kind in kinds for path in folder.rglob(kind)}
    return digest(sorted(path.read_text(encoding="utf-8") for path in files))
