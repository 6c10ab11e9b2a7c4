"""A results folder to grade into week after week, and the files of two learning systems."""

import csv
import io
import re
import sqlite3
import zipfile
from contextlib import closing
from functools import cache
from html import unescape

from grading.classroom import NAME, WAVE, Work, folder, table, zipped

from rlcourse.cli import main
from rlcourse.commands.grade.results.deciding import decide
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.rows import term_of
from rlcourse.commands.grade.run.marking import mark
from rlcourse.commands.grade.run.sandbox import Settings

THIRD = "03-contraction"
TEN, NINE, BLANK = Work(), Work().write(WAVE, "wave_arrival = 5"), Work("exercises")
SIX = Work().write(WAVE, "wave_arrival = 5").write("sweep_until_settled", "sweep_until_settled = 0")
TEN_3, NINE_3 = Work(name=THIRD), Work(name=THIRD).write("sweep_count", "sweep_count = 1")
PDF = b"%PDF"


@cache
def marked_once(notebook):
    return mark(notebook, Settings(1, 30, True, ()))


class Course:
    def __init__(self, root):
        self.root, self.out = root, root / "results"

    def grade(self, name=None, files=None, *options):
        """Save a download under this name, grade it, and give each row's score and status."""
        if files and name.endswith(".zip"):
            folder(self.root, {name: zipped(files)})
        elif files:
            folder(self.root / name, files)
        paths = [str(self.root / name)] if name else []
        assert main(["grade", *paths, "--out", str(self.out), *map(str, options)]) == 0
        return self.scores()

    def scores(self):
        return {key: (row["score"], row["status"]) for key, row in self.rows().items()}

    def term(self):
        with Ledger(self.out).locked() as ledger:
            return term_of(ledger)

    def asked(self):
        return [question.kind for question in self.term().questions]

    def answer(self, choice=None, about=""):
        """Answer the first question with `about` in it, by the option that has `choice` in it."""
        question = next(one for one in self.term().questions if about in one.text)
        options = [one for one in question.options if choice in one.text] if choice else []
        index = question.options.index(options[0] if choice else question.suggested)
        return self.decide(f"{question.id}={'abcdefghijk'[index]}")

    def decide(self, *arguments):
        assert main(["decide", str(self.out), *map(str, arguments)]) == 0
        return self.scores()

    def add(self, *decisions):
        with Ledger(self.out).locked() as ledger:
            decide(ledger, term_of(ledger), decisions)
        return self.decide()

    def row(self, student, name=NAME):
        return next(
            r for r in self.term().rows if (r.student, r.assignment.name) == (student, name)
        )

    def rows(self):
        """By student and the assignment's number, as in "mita 2"."""
        lines = table(self.out / "grades.csv")
        return {f"{row['student']} {row['assignment'][1:2]}": row for row in lines}

    def totals(self):
        return {row["student"]: row["total"] for row in table(self.out / "term.csv")}

    def roster(self, text, name="roster.csv"):
        return "--roster", folder(self.root, {name: text.encode()}) / name

    def feedback(self, student, name=NAME):
        return (self.out / "feedback" / student / name / f"{name}.html").read_text("utf-8")

    def set(self, student, exercise, score=None, comment=None):
        """Set a mark and a comment in nbgrader's gradebook."""
        cell = """WHERE cell_id IN (SELECT id FROM base_cell WHERE name = ?) AND notebook_id IN (
            SELECT n.id FROM submitted_notebook n JOIN submitted_assignment a
            ON a.id = n.assignment_id WHERE student_id = ?)"""
        with closing(sqlite3.connect(self.out / "gradebook.db")) as database, database:
            for name in exercise, f"check-{exercise}":
                change = f"UPDATE grade SET manual_score = ?, needs_manual_grade = 0 {cell}"
                database.execute(change, [score, name, student])
            change = f"UPDATE comment SET manual_comment = ? {cell}"
            assert database.execute(change, [comment, exercise, student]).rowcount == 1

    def upload(self, name=NAME, tag=""):
        """The lines of grades.csv, and the files in feedback.zip."""
        grades = self.out / "upload" / name / f"grades{tag}.csv"
        text, files = grades.read_bytes().decode() if grades.exists() else "", {}
        if (feedback := grades.with_name(f"feedback{tag}.zip")).exists():
            with zipfile.ZipFile(feedback) as archive:
                files = {file: archive.read(file) for file in archive.namelist()}
        return list(csv.reader(io.StringIO(text, newline=""))), files


def words(html):
    html = re.sub(r"(?s)<style>.*</style>", "", html)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def moodle(**work):
    """A download, from arguments such as Mita_Roy_101=TEN."""
    files = {}
    for key, content in work.items():
        name, number = key.rsplit("_", 1)
        file = "work.pdf" if content == PDF else "work.ipynb"
        files[f"{name.replace('_', ' ')}_{number}_assignsubmission_file/{file}"] = content
    return files


WORKSHEET = (
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)


def worksheet(*people, header=WORKSHEET, word="Participant ", most="100.00"):
    """Each person is a number, a name, an address, and perhaps a dict of other columns."""
    stream = io.StringIO()
    lines = csv.writer(stream)
    for number, name, email, *more in people:
        line = {"status": "Submitted for grading", "group": "", "grade": "", "most": most}
        line |= {"open": "Yes", "time": "-", "graded": "-", "comment": ""} | dict(*more)
        lines.writerow([f"{word}{number}", name, email, *line.values()])
    return f"\ufeff{header}\r\n{stream.getvalue()}"


def moodle_imports(lines, files, most=100, groups=None):
    """The grade, comment and feedback that Moodle's importers give each participant's number.

    For group work, `groups` has the participants' numbers by their group's id.
    """
    header, *body = lines
    assert {"Identifier", "Grade", "Last modified (grade)"} <= set(header)
    got = {}
    for line in body:
        cell = dict(zip(header, line, strict=True))
        grade = float(cell["Grade"]) if cell["Grade"] else None
        grade = grade if grade is not None and 0 <= grade <= most else None
        got[int(cell["Identifier"][len("Participant ") :])] = [grade, cell["Feedback comments"], ""]
    for path, content in files.items():
        _, number, kind, plugin, *_ = path.split("/")[0].split("_", 4)
        assert (kind, plugin) == ("assignsubmission", "file")
        for participant in groups[int(number)] if groups else [int(number)]:
            assert not got[participant][2]
            got[participant][2] = words(content.decode())
    return got
