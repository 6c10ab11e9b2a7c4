"""The results folder while the desk has it open."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rlcourse.commands.grade.batch import opened, publish
from rlcourse.commands.grade.intake.downloads import Download
from rlcourse.commands.grade.intake.files import is_results
from rlcourse.commands.grade.results.ledger import Busy, Ledger
from rlcourse.commands.grade.results.rows import Row, Term, term_of
from rlcourse.commands.grade.results.stamp import refuse_if_ledger_is_lost
from rlcourse.commands.grade.results.views import discard_tables
from rlcourse.commands.review.inbox import Inbox
from rlcourse.messages import say

QUIET = 2
"""The least number of seconds with no request before the tables are written again."""
PATIENCE = 60
"""The wait is this many times what the last writing took, so that it seldom holds up a key."""


class Folder:
    """The ledger, and the term that it gives. Edits are saved at once, and tables a little later.

    Tables that an edit outdates are deleted at once, so even a crash leaves no wrong one.
    """

    def __init__(self, out: Path, inbox: Inbox) -> None:
        refuse_if_ledger_is_lost(out)
        self.out, self.inbox, self.ledger = out, inbox, Ledger(out)
        self.term: Term = term_of(self.ledger)
        self.assignments: dict[str, list[Row]] = {}
        self.trouble = ""
        """Why the tables could not be written, the last time that was tried."""
        self._is_outdated, self._took, self._last_used = False, 0.0, 0.0
        if is_results(out):
            with opened(self.ledger):
                self._publish(None)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Lock the ledger, and bring `term` up to date. Raise Busy if a command has the folder."""
        if self.inbox.is_grading:
            raise Busy
        try:
            if not is_results(self.out):
                if self.term.version:
                    raise ValueError(say("desk.gone", folder=self.out))
                yield
                return
            with self.ledger.locked(wait=False):
                self._update()
                yield
        finally:
            self._last_used = time.monotonic()

    def edited(self, assignment: str) -> None:
        """Take in what has just been decided about this assignment. Call it inside `reading`."""
        before = self.assignments
        self._update()
        names = before.keys() | self.assignments.keys()
        changed = {n for n in names if _differ(before.get(n, []), self.assignments.get(n, []))}
        discard_tables(self.out, changed | {assignment})
        self._is_outdated = True

    def write_tables(self, wait: bool = False) -> None:
        """Write all that is made from the ledger, with any marks set in gradebook.db."""
        with opened(self.ledger, wait):
            self._publish(self.term)

    def write_tables_if_quiet(self) -> None:
        is_quiet = time.monotonic() - self._last_used > max(QUIET, PATIENCE * self._took)
        if is_quiet and self._has_tables_to_write() and not self.inbox.is_grading:
            self._last_used = time.monotonic()
            try:
                self.write_tables()
            except Busy:
                pass
            except (OSError, ValueError) as error:
                self.trouble = str(error)

    def close(self) -> None:
        self.inbox.close()
        if self._has_tables_to_write():
            self.write_tables(wait=True)

    def this_week(self) -> str:
        """The assignment that most of the last download was for, or ""."""
        for download in reversed(self.ledger.all(Download)):
            names = Counter(submission.assignment for submission in download.in_any_reading)
            for name, _ in names.most_common():
                if name in self.assignments:
                    return name
        return max(self.assignments, default="")

    def _has_tables_to_write(self) -> bool:
        return self._is_outdated and is_results(self.out)

    def _update(self) -> None:
        if self.term.version != self.ledger.version:
            self._take(term_of(self.ledger, self.term))

    def _publish(self, earlier: Term | None) -> None:
        started = time.monotonic()
        self._take(publish(self.ledger, earlier).term)
        self._is_outdated, self._took, self.trouble = False, time.monotonic() - started, ""

    def _take(self, term: Term) -> None:
        self.term, self.assignments = term, term.by_assignment()


def _differ(before: Sequence[Row], after: Sequence[Row]) -> bool:
    def listed(row: Row) -> Any:
        return row.student, row.person.name, row.score, row.status

    return len(before) != len(after) or any(
        old is not new and listed(old) != listed(new)
        for old, new in zip(before, after, strict=True)
    )
