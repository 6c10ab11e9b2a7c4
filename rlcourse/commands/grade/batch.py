"""Grade a class: find the work, mark each notebook, add both to the ledger, write the results."""

import os
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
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
from rlcourse.commands.grade.results.arrivals import batches
from rlcourse.commands.grade.results.attempts import Markings
from rlcourse.commands.grade.results.gradebook import gradebook
from rlcourse.commands.grade.results.lateness import read_due
from rlcourse.commands.grade.results.ledger import Copies, Due, Ledger, Marking, opened, seed
from rlcourse.commands.grade.results.released import bring_in
from rlcourse.commands.grade.results.rows import Row, term_of
from rlcourse.commands.grade.results.views import write_views
from rlcourse.commands.grade.run.marking import mark
from rlcourse.commands.grade.run.sandbox import CannotConfine, Settings
from rlcourse.paths import ROOT


class Graded(NamedTuple):
    rows: list[Row]
    """All of the folder's rows, those of earlier runs included."""
    notices: list[str]

    def summary(self, out: Path) -> str:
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
        return "\n".join([*self.notices, *lines, f"The class report is {out / 'report.html'}"])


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
    _check_out(out, places, due)
    deadline, lists = due and read_due(due), [read_roster(path) for path in rosters]
    if not paths and any(roster.system == "canvas groups" for roster in lists):
        raise ValueError("give Canvas's groups together with the download that they are for")
    given = {path.stem: assignment_in(path) for path in masters}
    assignments = course_assignments() | _stored_masters(out) | given
    found, notebooks = downloads(paths, assignments, passed_over=[*rosters, *masters])
    if paths and not found:
        raise ValueError(f"found no submissions in {', '.join(map(str, paths))}")

    with opened(out) as ledger, gradebook(out) as book:
        bring_in(out, ledger, book)
        book.hand_over(ledger)
        book.commit()
        names = {one.assignment for download in found for one in download.submissions} - {""}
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
        book.hand_over(ledger)  # what was set while the notebooks ran
        for assignment in changed:
            ledger.add(assignment)
        _enter(ledger, found, lists, deadline)
        term = term_of(ledger, partial(_compare, ledger, names))
        ledger.commit()
        return Graded(term.rows, write_views(term, out, ledger, book, names))


def _check_out(out: Path, places: list[Path], due: str | None) -> None:
    inside = any(map(out.is_relative_to, places))
    if inside and not is_results(out) and (out in places or any(out.glob("*"))):
        raise ValueError(f"--out must not be a folder of submissions, {out}")
    if not places and not is_results(out):
        raise ValueError(f"{out} holds no results yet. Give the submissions to grade.")
    if not places and due:
        raise ValueError("give --due together with the download that it is for")


def _stored_masters(out: Path) -> dict[str, Assignment]:
    if not is_results(out):
        return {}
    with opened(out) as ledger:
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
        for submission in download.submissions
        for version in submission.versions
        if submission.assignment in names
    }


def _enter(ledger: Ledger, found: list[Download], rosters: list[Roster], due: str | None) -> None:
    """Add what is new. The same command run again adds nothing."""
    for download in found:
        if download not in ledger.all(Download):
            ledger.add(download)
    numbers = tuple(number for number, download in ledger.numbered(Download) if download in found)
    for roster in rosters:
        given = replace(roster, given_with=numbers)
        if given not in ledger.all(Roster)[-len(rosters) :]:
            ledger.add(given)
    if due:
        collected = (b.collected for b in batches(ledger, Markings(ledger)) if b.number in numbers)
        for name in sorted({name for names in collected for name in names}):
            ledger.add(Due(name, due))


def _compare(ledger: Ledger, names: set[str], rows: list[Row]) -> None:
    """Search these assignments for copies, and add to the ledger what has changed."""
    known = {entry.assignment: entry.matches for entry in ledger.all(Copies)}
    for name in sorted(names):
        marks = {
            row.submission.key: row.outcome.marked
            for row in rows
            if row.submission and row.assignment.name == name
        }
        matches = tuple(find_copies(ledger.assignments()[name], marks))
        if matches != known.get(name, ()):
            ledger.add(Copies(name, matches))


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
    done, total = as_completed(futures), len(notebooks)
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


def _is_settled(marking: Marking | None, rules: str) -> bool:
    """A missing package may since have been installed, and the grader's fault may not recur."""
    if not marking or marking.rules != rules:
        return False
    return all(note.status not in ("outside", "failed") for note in marking.marked.notes)


@cache
def package_digest() -> str:
    """Changes when the checks or their messages do."""
    package = Path(__file__).parents[2]
    files = sorted([*package.rglob("*.py"), *package.rglob("*.toml")])
    return digest([path.read_text(encoding="utf-8") for path in files])
