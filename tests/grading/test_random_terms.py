"""Random terms, with corrections and mishaps in any order.

After every step, each mark is right or waits on a question, and nobody has another's feedback.
Once every question has been answered truthfully, every mark is right.
"""

import io
import json
import random
import re
import zipfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pytest
from grading.classroom import NAME, folder
from grading.term import THIRD, Course, worksheet

from rlcourse.commands.grade import batch
from rlcourse.commands.grade.assignment import course_assignments
from rlcourse.commands.grade.marks import Mark, NotebookMarks
from rlcourse.commands.grade.results.deciding import decide, undo
from rlcourse.commands.grade.results.decisions import Counts, HandMark, Owner
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.grade.results.rows import term_of
from rlcourse.commands.grade.results.tables import grades_table
from rlcourse.commands.grade.results.upload import uploads

WEEKS = [NAME, THIRD]
NAMES = ["Mita Roy", "Mita Roy", "Mita Das", "Omar Ali", "Ali Omar Khan", "রহিম উদ্দিন", "Zed Khan"]
SIGNATURE = re.compile(r"by (\d+) work (\d+) right (\d+)")
UNSETTLED = {"whose", "ids", "names", "worksheet"}
"""The kinds of question that leave work with no owner."""
QUICK = [21, 114, 240, 259]
"""Seeds for the quick suite. Each has found a fault."""
SLOW = [*range(20), 43, 66, 145, 157, 419, 509, 637, 683, 788, 828, 1504]


@dataclass(eq=False)
class Student:
    index: int
    name: str
    id: str
    addresses: list[str]


@dataclass(frozen=True)
class Paper:
    """A notebook. Each answer says who wrote it, and how many of the answers are right."""

    student: Student
    week: str
    serial: int
    right: int

    @property
    def score(self):
        return sum(one.points for one in course_assignments()[self.week].questions[: self.right])

    def file(self, typed=""):
        signature = f"# by {self.student.index} work {self.serial} right {self.right}"
        code = f'{signature}\nstudent_id = "{typed}"\nrl.progress("{self.week}")'
        return json.dumps({"cells": [{"cell_type": "code", "source": code}]}).encode()


def mark(notebook, _):
    signature = SIGNATURE.search(notebook.code[0])
    questions = enumerate(course_assignments()[notebook.assignment].questions)
    verdicts = ((one.id, "passed" if i < int(signature[3]) else "wrong") for i, one in questions)
    return NotebookMarks([Mark(name, status, "", signature[0]) for name, status in verdicts])


def yes_if(question, yes):
    return next(one.decisions for one in question.options if one.decisions[0].yes == yes)


@dataclass
class World:
    """What really happens in a term, and what of it the grader has been given."""

    course: Course
    rng: random.Random
    students: list[Student] = field(default_factory=list)
    papers: list[Paper] = field(default_factory=list)
    handed_in: dict = field(default_factory=dict)
    """By student and week, the paper that the LMS holds, and its time."""
    given: dict = field(default_factory=dict)
    """The same, for the newest that has been in a download that was graded."""
    downloads: list = field(default_factory=list)
    answered: list[int] = field(default_factory=list)
    now: datetime = datetime(2020, 3, 1)

    def __post_init__(self):
        for i, name in enumerate(self.rng.sample(NAMES, self.rng.randint(3, 6))):
            number = "2026" if i == 0 else f"180500{i}"
            self.students.append(Student(i, name, number, [f"s{i}@x.edu"]))
        self.ledger = Ledger(self.course.out)

    def tick(self):
        self.now += timedelta(hours=1)
        return self.now

    def hand_in(self, student=None, week=None):
        """New work, or earlier work once more."""
        student, week = student or self.rng.choice(self.students), week or self.rng.choice(WEEKS)
        earlier = [paper for paper in self.papers if (paper.student, paper.week) == (student, week)]
        if earlier and self.rng.random() < 0.3:
            paper = self.rng.choice(earlier)
        else:
            self.papers.append(
                paper := Paper(student, week, len(self.papers), self.rng.randint(0, 4))
            )
        self.handed_in[student, week] = paper, self.tick()

    def next_group(self):
        """Those whom the next download is of."""
        return self.students

    def download(self):
        week = self.rng.choice(WEEKS)
        group = self.next_group()
        held = {k: value for k, value in self.handed_in.items() if k[1] == week and k[0] in group}
        if not held:
            return
        self.downloads.append((*self.save(week, held, len(self.downloads)), held))
        if self.rng.random() < 0.8:
            self.grade(self.downloads[-1])

    def grade(self, download=None):
        """Any download, however old."""
        if self.downloads:
            path, rosters, held = download or self.rng.choice(self.downloads)
            self.run([path], rosters)
            for key, (paper, time) in held.items():
                if time > self.given.get(key, (None, datetime.min))[1]:
                    self.given[key] = paper, time

    def run(self, paths, rosters):
        if paths or self.given:
            batch.grade(paths, self.course.out, rosters=rosters, jobs=1)

    def paper_in(self, submission):
        notebook = self.ledger.notebook(submission.versions[0].notebook)
        return self.papers[int(SIGNATURE.search(notebook.code[0])[2])]

    def answer(self):
        """Answer one question as an instructor who knows the truth would."""
        with self.ledger.locked():
            term = term_of(self.ledger)
            for question in self.rng.sample(term.questions, len(term.questions)):
                if decisions := self.truth(question, term):
                    self.answered.append(decide(self.ledger, term, decisions))
                    return True
        return False

    def truth(self, question, term):
        if question.kind == "which":
            for option in question.options:
                if isinstance(counts := option.decisions[0], Counts):
                    paper = self.paper_in(term.submissions[counts.submission])
                    is_alone = not any(other.kind in UNSETTLED for other in term.questions)
                    if is_alone and paper == self.given[paper.student, paper.week][0]:
                        return option.decisions
        if question.kind == "whose":
            student = self.paper_in(term.submissions[question.submission]).student
            for person in term.people.everyone:
                if self.student_of(person) is student and not person.questions:
                    owner = Owner(question.submission, (person.key,))
                    offered = (one.decisions for one in question.options if owner in one.decisions)
                    return next(offered, [owner])
        if question.kind == "roster":
            return yes_if(question, True)
        if question.kind == "same_person":
            return yes_if(question, len(set(re.findall(r"s(\d+)\D*@", question.text))) == 1)
        return None

    def take_back(self):
        if self.answered:
            with self.ledger.locked():
                undo(self.ledger, self.answered.pop(self.rng.randrange(len(self.answered))))

    def comment(self):
        with self.ledger.locked():
            term = term_of(self.ledger)
            if rows := [row for row in term.rows if row.submission]:
                row = self.rng.choice(rows)
                text = f"by {self.paper_in(row.submission).student.index} work 0 right 0"
                question = row.assignment.questions[0].id
                decide(self.ledger, term, [HandMark(row.submission.key, question, "comment", text)])
                assert grades_table(term_of(self.ledger, term)) == grades_table(
                    term_of(self.ledger)
                )

    def expected(self, student, week):
        return self.given[student, week][0].score if (student, week) in self.given else None

    def check(self):
        with self.ledger.locked():
            term = batch.publish(self.ledger).term
            counted = {key for row in term.rows for work in row.works for key in work.keys}
            unowned = [one for key, one in term.submissions.items() if key not in counted]
            is_unsettled = {question.kind for question in term.questions} & UNSETTLED
            unowned = unowned if is_unsettled else []
            waiting = {(paper.student, paper.week) for paper in map(self.paper_in, unowned)}
        seen = set()
        for row in term.rows:
            place = self.student_of(row.person), row.assignment.name
            if row.waiting:
                assert row.score is None
                waiting |= {(s, place[1]) for s in self.students if row.person.questions} | {place}
            elif place not in waiting:
                assert row.score == self.expected(*place), (row.student, row.notes)
                assert place not in seen or row.score is None
                seen.add(place)
            for page in (self.course.out / "feedback" / row.person.folder).glob("*/*"):
                assert self.authors(page.read_text("utf-8")) <= {place[0]}
        assert self.given.keys() <= seen | waiting
        return term, waiting

    def authors(self, page):
        return {self.students[int(found[0])] for found in SIGNATURE.findall(page)}


class Moodle(World):
    """Zip files and worksheets. Names and addresses change, and marks are changed in Moodle.

    Some of the class may be on a second site, which has the same participant numbers.
    """

    def __post_init__(self):
        super().__post_init__()
        count = self.rng.choice([0, 0, 2])
        self.sites = [self.students[count:], *[self.students[:count]] * bool(count)]
        numbers = {
            week: self.rng.sample(range(1 + 9 * i, 10 + 9 * i), 6) for i, week in enumerate(WEEKS)
        }
        self.numbers = {
            (student, week): number
            for site in self.sites
            for week in WEEKS
            for student, number in zip(site, numbers[week], strict=False)
        }
        self.grades, self.by_hand, self.seen_by_hand, self.hand_marks_in = {}, {}, {}, {}
        self.steps = [self.rename, self.readdress, self.upload, self.change_mark, self.new_sheet]
        self.steps.append(self.old_sheet)
        self.sheets, self.names_in = [], {}

    def student_of(self, person):
        return next((one for one in self.students if person.email in one.addresses), None)

    def next_group(self):
        self.site = self.rng.randrange(len(self.sites))
        return self.sites[self.site]

    def place_of(self, upload, number):
        """The student and week that a participant's number means, on the site of an upload."""
        line = next(one for one in upload.grades if one[0] == f"Participant {number}")
        student = next(one for one in self.students if line[2] in one.addresses)
        return student, next(week for week in WEEKS if self.numbers[student, week] == int(number))

    def sheet(self, week):
        lines = []
        for student in self.sites[self.site]:
            cells = {"status": "No submission", "most": "10.00"}
            if (student, week) in self.handed_in:
                time = self.handed_in[student, week][1]
                cells |= {"status": "Submitted for grading", "time": f"{time:%d %B %Y, %I:%M %p}"}
            if (student, week) in self.grades:
                grade, time = self.grades[student, week]
                cells |= {"grade": grade, "graded": f"{time:%d %B %Y, %I:%M %p}"}
            lines.append((self.numbers[student, week], student.name, student.addresses[-1], cells))
        path = self.course.roster(worksheet(*lines), f"site{self.site}-{self.tick():%j%H}.csv")[1]
        self.names_in[path] = {student: student.name for student in self.sites[self.site]}
        self.hand_marks_in[path] = {
            key: g
            for key, g in self.by_hand.items()
            if key[1] == week and key[0] in self.sites[self.site]
        }
        return path

    def save(self, week, held, number):
        with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
            for (student, _), (paper, time) in held.items():
                name = f"{student.name}_{self.numbers[student, week]}_assignsubmission_file/a.ipynb"
                archive.writestr(zipfile.ZipInfo(name, time.timetuple()[:6]), paper.file())
        path = folder(self.course.root, {f"{number}.zip": stream.getvalue()}) / f"{number}.zip"
        self.names_in[path] = {student: student.name for student, _ in held}
        return path, [self.sheet(week)]

    def hides_a_namesake(self, path):
        """Are all its names known, though the lists have shown one only as somebody else's?

        Without its worksheet, nothing would tell such a download from a clean one.
        """
        shown = {pair for sheet in self.sheets for pair in self.names_in[sheet].items()}
        own = self.names_in[path]
        return set(own.values()) <= {name for _, name in shown} and not own.items() <= shown

    def run(self, paths, rosters):
        if self.given and paths and self.rng.random() < 0.2 and not self.hides_a_namesake(*paths):
            rosters = []
        super().run(paths, rosters)
        for path in rosters if paths or self.given else []:
            self.seen_by_hand |= self.hand_marks_in[path]
            self.sheets.append(path)

    def new_sheet(self):
        group = self.next_group()
        if weeks := sorted({week for student, week in self.given if student in group}):
            self.run([], [self.sheet(self.rng.choice(weeks))])

    def old_sheet(self):
        """A worksheet that has been given before changes no name."""
        if self.sheets:
            before = self.names()
            self.run([], [self.rng.choice(self.sheets)])
            assert self.names() == before

    def names(self):
        with self.ledger.locked():
            return {person.key: person.name for person in term_of(self.ledger).people.everyone}

    def rename(self):
        student = self.rng.choice(self.students)
        if len(student.addresses) == 1:  # with both changed, nothing would link the two
            student.name += "a"

    def readdress(self):
        student = self.rng.choice(self.students)
        if not student.name.endswith("a"):
            student.addresses.append(f"s{student.index}{'x' * len(student.addresses)}@x.edu")

    def change_mark(self):
        if places := [place for place in self.given if place not in self.by_hand]:
            place = self.rng.choice(places)
            self.by_hand[place], self.grades[place] = 4.25, ("4.25", self.tick())

    def upload(self):
        with self.ledger.locked():
            for _, found, _ in uploads(term_of(self.ledger)):
                for upload, (key, grade) in ((u, p) for u in found for p in u.exported.items()):
                    place = self.place_of(upload, key.split()[1])
                    if place not in self.by_hand:  # Moodle skips a grade that has changed since
                        self.grades[place] = f"{grade:.2f}", self.tick()

    def expected(self, student, week):
        return self.seen_by_hand.get((student, week), super().expected(student, week))

    def truth(self, question, term):
        if question.kind == "lms_mark":
            row = next(row for row in term.rows if question in row.waiting)
            return yes_if(question, row.basis.lms_mark.grade == 4.25)
        if question.kind == "outdated" or "marks go into" in question.text:
            return question.options[0].decisions
        if question.kind == "worksheet":
            return yes_if(question, len(set(re.findall(r"site(\d)", question.text))) == 1)
        return super().truth(question, term)

    def check(self):
        term, waiting = super().check()
        for week, found, _ in uploads(term):
            for upload in found:
                for key, grade in upload.exported.items():
                    place = self.place_of(upload, key.split()[1])
                    assert place[1] == week
                    assert grade == self.expected(*place) or place in waiting
                for path, make in upload.feedback.items():
                    assert self.authors(make()) == {self.place_of(upload, path.split("_")[1])[0]}
        return term, waiting


class Folders(World):
    """Folders of notebooks that students have named, and a plain list that may have wrong ids.

    Some names have Canvas's form. A download may be in a section's folder, or be one student's own.
    """

    def __post_init__(self):
        super().__post_init__()
        self.swapped = None
        self.steps = [self.swap_ids, self.correct_list, self.add_spreadsheet]

    def student_of(self, person):
        return next((one for one in self.students if person.roll == one.id), None)

    def roster(self):
        ids = {student: student.id for student in self.students}
        if self.swapped:
            ids |= dict(zip(self.swapped, (one.id for one in reversed(self.swapped)), strict=True))
        lines = "".join(f"{student.name},{ids[student]}\n" for student in self.students)
        return self.course.roster(f"name,id\n{lines}")[1]

    def save(self, week, held, number):
        files = {}
        for (student, _), (paper, time) in held.items():
            rng, first = random.Random(f"{time}"), student.name.split()[0].lower()
            forms = [student.name, f"{student.name} HW2 2026", first, f"{first}_2026_10_03"]
            name = rng.choice(
                [
                    *forms,
                    f"{student.id}_{'bellman' if student.index % 2 else 'hw'}",
                    f"work({student.index})",
                    f"homework_2_10{student.index}_{first}",
                ]
            )
            name += f" ({student.index})" * (f"{name}.ipynb" in files)
            files[f"{name}.ipynb"] = paper.file(rng.choice(["", student.id]))
        path, layout = self.course.root / f"{number}", self.rng.choice(["", "", "morning/"])
        if len(held) == 1:
            ((paper, _),) = held.values()
            return folder(path / paper.student.name, {"values.ipynb": paper.file()}), []
        return folder(path, {layout + name: file for name, file in files.items()}), []

    def next_group(self):
        return self.rng.choice([self.students] * 3 + [self.rng.sample(self.students, 1)])

    def run(self, paths, _):
        super().run(paths, [self.roster()])

    def swap_ids(self):
        pair = self.rng.sample(self.students, 2)
        if all([one.name for one in self.students].count(s.name) == 1 for s in pair):
            self.swapped = pair
            self.run([], [])

    def correct_list(self):
        self.swapped = None
        self.run([], [])

    def add_spreadsheet(self):
        if self.downloads:
            download = self.rng.choice(self.downloads)
            folder(download[0], {"midterm.csv": b"name,mark\n"})
            self.grade(download)

    def paper_in(self, submission):
        return super().paper_in(submission) if submission.versions else Paper(None, "", 0, 0)

    def truth(self, question, term):
        if question.kind == "whose" and "midterm" in question.text:
            return question.suggested.decisions
        if question.kind == "ids" and not self.swapped:
            return question.suggested.decisions
        if question.kind == "names":
            is_own = "values" in question.evidence[0]
            return yes_if(question, "named for" in question.text or is_own)
        return None if self.swapped else super().truth(question, term)

    def check(self):
        """While the list is wrong, nothing can be right."""
        return None if self.swapped else super().check()


@pytest.mark.parametrize("kind", [Moodle, Folders])
@pytest.mark.parametrize(
    "seed", [*QUICK, *(pytest.param(seed, marks=pytest.mark.slow) for seed in SLOW)]
)
def test_every_mark_is_right_or_waits_on_a_question(kind, seed, course, monkeypatch):
    monkeypatch.setattr(batch, "mark", mark)
    world = kind(course, rng := random.Random(seed))
    for week in WEEKS:
        for student in rng.sample(world.students, len(world.students) - 1):
            world.hand_in(student, week)
    while not world.given:
        world.download()
    steps = [world.hand_in, world.download, world.answer] * 3
    steps += [world.grade, world.take_back, world.comment, *world.steps]
    for step in rng.choices(steps, k=25):
        step()
        world.check()

    if kind is Folders:
        world.correct_list()
    else:
        for download in world.downloads:
            world.run([], download[1])
    while world.answer():
        pass
    term, waiting = world.check()
    assert not term.questions and not waiting
