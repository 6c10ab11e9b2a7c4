"""One request to the desk: what it asks for, and the links and forms that lead on from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlencode

from rlcourse.commands.grade.results.deciding import decide
from rlcourse.commands.grade.results.decisions import Decision
from rlcourse.commands.grade.results.people import Person
from rlcourse.commands.grade.results.rows import Row, Term
from rlcourse.commands.review.folder import Folder
from rlcourse.commands.review.typed import Refused
from rlcourse.messages import say


@dataclass
class Visit:
    folder: Folder
    screen: str
    query: dict[str, str]
    form: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    step: int = 0
    """The step of the ledger that this request added, if it added one."""

    @property
    def term(self) -> Term:
        return self.folder.term

    @property
    def assignment(self) -> str:
        """The one that was asked for, or else this week's. It is "" in a new folder."""
        if self.query.get("assignment") not in self.folder.assignments:
            self.query["assignment"] = self.folder.this_week()
        return self.query["assignment"]

    @property
    def rows(self) -> list[Row]:
        return self.folder.assignments.get(self.assignment, [])

    def person(self, key: str) -> Person:
        if person := self.term.people.find(key):
            return person
        raise Refused(say("desk.refused.student"))

    def decide(self, decisions: Sequence[Decision]) -> None:
        """Save these as one step, unless another tab has decided the same since this one looked."""
        if decisions:
            self.saved(decide(self.folder.ledger, self.term, decisions, int(self.form["seen"])))

    def saved(self, step: int) -> None:
        self.step = step
        self.folder.edited(self.assignment)

    def link(self, screen: str, **query: object) -> str:
        """The address of a screen, for the same assignment unless another is given."""
        given = {"assignment": self.query.get("assignment"), **query}
        text = urlencode({name: value for name, value in sorted(given.items()) if value})
        return f"{screen}?{text}" if text else screen

    def here(self, **changes: object) -> str:
        """This page's address, with these changes. A form's address has `do`, its action."""
        return self.link(self.screen, **(self.query | changes))

    def student_link(self, row: Row) -> str:
        return self.link("student", assignment=row.assignment.name, person=row.person.key)


Action = Callable[[Visit], None]
