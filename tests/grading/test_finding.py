"""Whose work is what. Nothing is run here."""

import json
import unicodedata

import pytest
from grading.classroom import FILE, NAME, ROOT, WAVE, Work, folder, tarred, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from rlcourse import bank
from rlcourse.commands.grade.assignment import course_assignments
from rlcourse.commands.grade.intake import files
from rlcourse.commands.grade.intake.downloads import downloads
from rlcourse.commands.grade.intake.recognise import recognise
from rlcourse.commands.grade.notes import Ungradable
from rlcourse.messages import LANGUAGES

A, B = bytes(Work()), bytes(Work().write(WAVE, "wave_arrival = 1"))
LESSON = Work("notebooks")


def submissions(root, tree, *paths):
    folder(root, tree)
    places = downloads([root / path for path in paths] or [root], course_assignments()).downloads
    return [submission for download in places for submission in as_from_canvas(download)]


def as_from_canvas(download):
    canvas = (one.submissions for one in download.readings if one.kind == "canvas")
    return next(canvas, download.submissions)


def found(root, tree, *paths):
    """For each student: the count of their notebooks, then any notes."""
    handed_in = submissions(root, tree, *paths)
    assert len({work.sender.label for work in handed_in}) == len(handed_in)
    return {w.sender.label: (len(w.versions), *(note.key for note in w.notes)) for w in handed_in}


MOODLE = {
    "Mita Roy_101_assignsubmission_file_/02 (1).ipynb": A,
    "Mita Roy_101_assignsubmission_onlinetext_/onlinetext.html": b"<p>",
    "Mita Roy_102_assignsubmission_file/অনুশীলন.ipynb": B,
    "Mita Roy_102_assignsubmission_file/.ipynb_checkpoints/a-checkpoint.ipynb": A,
    "রহিম_103_assignsubmission_file_work.zip": zipped({f"my-course/exercises/bn/{FILE}": A}),
    "__MACOSX/Mita Roy_101_assignsubmission_file_/._02 (1).ipynb": b"\0",
}
CANVAS = {
    f"roymita_11_9001_{FILE}": A,
    f"roymita_11_9002_{NAME}-1.ipynb": A,
    f"roymita_LATE_12_9003_{FILE}": B,
    "LATE_anon_aB3xZ_9004_work_2_3_final.ipynb": A,
}
CANVAS_GROUPS = {f"team_1_14_9004_{FILE}": A, f"team_2_LATE_15_9005_{FILE}": B}
BLACKBOARD = {
    "HW_2_m_roy_attempt_2026-10-01-12-00-00.txt": b"Name: Mita Roy (m_roy)\nAssignment: HW_2",
    "HW_2_m_roy_attempt_2026-10-01-12-00-00_my_work.ipynb": A,
    "HW_2_m_omar_attempt_2026-10-01-13-00-00.txt": b"Name: Omar Ali (m_omar)\r\n",
    "HW_2_m_omar_attempt_2026-10-01-13-00-00_my_work.ipynb": B,
}
BRIGHTSPACE = {
    f"397063-2557369 - Mita Roy - Sep 24, 2026 926 PM/{FILE}": A,
    f"397064-2557369 - Mita Roy - Sep 24, 2026 1126 AM/{FILE}": B,
    f"5-2557369 - Omar Al-Amin- Sep 24, 2026 926 PM - {FILE}": B,
    "index.html": b"<p>",
}
TEAMS = {
    f"Submitted files/Mita Roy/HW 2/Version 1/{FILE}": A,
    f"Submitted files/Omar Ali/HW 2/Version 1/{FILE}": B,
    f"Working files/Omar Ali/HW 2/{FILE}": A,
}
NUMBERED = ["", "(1)"]
PLAIN = {
    f"mita/{FILE}": A,
    "mita/essay.pdf": b"%PDF",
    f"mita/l/{FILE}": LESSON,
    "omar/a/b.ipynb": B,
}


@pytest.mark.parametrize("packing", ["folder", "zip", "zipped folder", "unzipped folder"])
@pytest.mark.parametrize(
    ("tree", "students"),
    [
        (MOODLE, ["Mita Roy_101", "Mita Roy_102", "রহিম_103"]),
        (CANVAS, ["roymita_11", "roymita_12", "anon_aB3xZ"]),
        (PLAIN, ["mita", "omar"]),
        (BLACKBOARD, ["m_roy", "m_omar"]),
        (BRIGHTSPACE, ["Mita Roy_397063", "Mita Roy_397064", "Omar Al-Amin_5"]),
        (TEAMS, ["Mita Roy", "Omar Ali"]),
        (CANVAS_GROUPS, ["team_1_14", "team_2_15"]),
        ({"roymita_11_9001_work.ipynb": A, "roymita_11_9002_final.ipynb": A}, ["roymita_11"]),
        ({f"{NAME}{n}.ipynb": A for n in NUMBERED}, [NAME + n for n in NUMBERED]),
        ({FILE: A, f"{NAME} (1).ipynb": B}, [NAME, f"{NAME} (1)"]),
        ({f"work{n}.ipynb": A for n in NUMBERED}, [f"work{n}" for n in NUMBERED]),
        ({f"{NAME} - Mita.ipynb": A, f"Omar - {FILE}": B}, ["Mita", "Omar"]),
        ({"hw2 - Mita Roy.ipynb": A, "hw2 - Omar.ipynb": B}, ["Mita Roy", "Omar"]),
        ({"mita.tar.gz": tarred({FILE: A}), "omar/a.tgz": tarred({FILE: B})}, ["mita", "omar"]),
        ({"mita.ipynb": A, "mita.pdf": b"%PDF", "omar.k.IPYNB": B}, ["mita", "omar.k"]),
        ({"mita.zip": zipped({"a.ipynb": A}), "omar/a.ipynb.txt": B}, ["mita", "omar"]),
        ({f"mita/{NAME}/{FILE}": A, f"omar/{NAME}/{FILE}": A}, ["mita", "omar"]),
    ],
)
def test_students_are_read_from_the_names(tree, students, packing, tmp_path):
    if packing.endswith("zipped folder"):
        tree = {f"week 2/{name}": content for name, content in tree.items()}
    path = "week 2.zip" if packing in ("zip", "zipped folder") else "week 2"
    if path == "week 2.zip":
        tree = {path: zipped(tree)}
    else:
        tree = {f"{path}/{name}": content for name, content in tree.items()}
    assert found(tmp_path, tree, path) == dict.fromkeys(students, (1,))


@pytest.mark.parametrize("name", ["mita", "17"])
@pytest.mark.parametrize("tries", [2, 3, 7])
@pytest.mark.parametrize("others", [[], ["omar"]])
def test_an_entry_is_one_sender_however_many_notebooks_it_holds(name, tries, others, tmp_path):
    own = {f"try {n}.ipynb": bytes(Work().add("end", f"x = {n}")) for n in range(tries)}
    rest = {f"{other}/{FILE}": A for other in others}
    expected = {name: (tries,)} | dict.fromkeys(others, (1,))
    assert found(tmp_path / "1", {f"{name}/{file}": own[file] for file in own} | rest) == expected
    assert found(tmp_path / "2", {f"{name}.zip": zipped(own)} | rest) == expected


def test_an_assignments_folder_and_one_from_google_drive_are_looked_into(tmp_path):
    tree = {f"{NAME}/mita.ipynb": A, f"{NAME}/omar.ipynb": B}
    assert found(tmp_path / "1", tree) == {"mita": (1,), "omar": (1,)}
    tree = {"HW 2/work.ipynb": A, "HW 2/work(1).ipynb": B}
    assert found(tmp_path / "2", tree) == {"work": (1,), "work(1)": (1,)}


def test_an_lms_download_is_read_inside_any_folder(tmp_path):
    tree = {"downloads/class.zip": zipped(TEAMS)}
    assert found(tmp_path, tree) == {"Mita Roy": (1,), "Omar Ali": (1,)}


@pytest.mark.parametrize("paths", [("mita", "omar"), (f"mita/{FILE}", f"omar/{FILE}")])
def test_a_file_with_the_courses_own_name_belongs_to_its_folder(paths, tmp_path):
    tree = {f"mita/{FILE}": A, f"omar/{FILE}": B}
    assert found(tmp_path, tree, *paths) == {"mita": (1,), "omar": (1,)}


def test_a_class_may_have_one_student(tmp_path):
    tree = {"mita/old/a.ipynb": A, "mita/new/a.ipynb": B}
    assert found(tmp_path / "1", tree) == {"mita": (2,)}
    assert found(tmp_path / "2", {"a.zip": zipped({f"mita/{FILE}": A})}, "a.zip") == {"mita": (1,)}


def test_the_courses_own_name_is_no_student_in_any_case(tmp_path):
    tree = {f"mita/{NAME} - Copy.ipynb": A, f"omar/{NAME.title()}.IPYNB": A}
    assert list(found(tmp_path, tree, *tree)) == ["mita", "omar"]


def test_names_that_differ_only_in_case_stay_apart(tmp_path):
    names = ["Zoë", "zoë", unicodedata.normalize("NFD", "zoë")]
    tree = {"class.zip": zipped({f"{name}/a.ipynb": A for name in names})}
    assert set(found(tmp_path, tree, "class.zip")) == set(names)


@pytest.mark.parametrize(("encoding", "name"), [("utf-8", "মিতা"), ("cp437", "Zoë")])
def test_a_zip_file_need_not_declare_its_encoding(encoding, name, tmp_path):
    raw = name.encode(encoding)
    data = zipped({f"{'#' * len(raw)}\\a.ipynb": A}).replace(b"#" * len(raw) + b"\\", raw + b"\\")
    assert found(tmp_path, {"class.zip": data}, "class.zip") == {name: (1,)}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (FILE, A[:2000], "unreadable.json"),
        (FILE, b"", "unreadable.empty"),
        (FILE, b"%PDF-1.7", "unreadable.pdf"),
        (FILE, b"[" * 100_000, "unreadable.json"),
        (FILE, b'{"cells": [3]}', "unreadable.no_cells"),
        (FILE, b'{"cells": []}', "no_notebook.foreign"),
        (FILE, LESSON, "no_notebook.lesson"),
        (FILE, Work().add("end", "#" * 1_000_001), "too_large.code"),
        ("a.pdf", b"%PDF", "no_notebook.other"),
        ("a.zip", b"PK", "unreadable.file"),
        ("a.tar.gz", tarred({FILE: A})[:30], "unreadable.file"),
        ("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": b""})})}), "too_large.depth"),
        ("a.zip", zipped({f"{n}.png": b"" for n in range(5001)}), "too_large.count"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_has_its_cause_and_harms_no_one_else(name, content, cause, tmp_path):
    tree = {f"mita/{name}": content, f"omar/{FILE}": A}
    assert found(tmp_path, tree) == {"mita": (0, cause), "omar": (1,)}


def test_sizes_are_refused_before_anything_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "recognise", None)
    monkeypatch.setattr(files, "STUDENT_LIMITS", (10, files.MB))
    with (folder(tmp_path, {"mita/a.ipynb": b""}) / "mita/a.ipynb").open("wb") as file:
        file.truncate(files.MAX_FILE + 1)
    bomb = {"omar.zip": zipped({"a.ipynb": A, "b.ipynb": bytes(2 * files.MB)})}
    assert found(tmp_path, bomb) == {
        "mita": (0, "too_large.file"),
        "omar": (0, "too_large.unpacked"),
    }
    monkeypatch.setattr(files, "CLASS_LIMITS", (10, files.MB))
    with pytest.raises(ValueError, match="more than 1 MB"):
        found(tmp_path, {}, "omar.zip")
    with pytest.raises(ValueError, match="more than 10 files"):
        found(tmp_path, {f"{n}/a.ipynb": A for n in range(10)})


def test_links_empty_folders_and_the_results(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "mita").mkdir()
    (tmp_path / "mita" / FILE).symlink_to(ROOT / "solutions" / "en" / FILE)
    expected = {"empty": (0, "no_notebook.empty"), "mita": (0, "unreadable.link")}
    assert found(tmp_path, {f"out/1/a/{FILE}": A, "out/1/.rlcourse/seed.json": b"1"}) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editors_way_of_saving_changes_nothing(encoding):
    work = Work(language="bn")
    cells = [
        {**cell, "source": "".join(cell["source"]).replace("\n", "\r\n")} for cell in work.cells
    ]
    saved = json.dumps({"cells": cells}, ensure_ascii=False, indent=2).replace("\n", "\r\n")
    assert recognise(saved.encode(encoding)) == recognise(bytes(work))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", bank.assignments())
def test_every_notebook_is_known_by_its_content(name, language):
    work = Work("solutions", language, name)
    work.delete("set-up", "end", *(f"check-{exercise.id}" for exercise in bank.exercises_of(name)))
    notebook = recognise(bytes(work))
    assert (notebook.assignment, notebook.language) == (name, language)
    with pytest.raises(Ungradable) as refusal:
        recognise(bytes(Work("notebooks", language, name)))
    assert refusal.value.note.key == "no_notebook.lesson"


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.sets(st.text("aA.é_ 1(মি", min_size=1).filter(lambda s: s[0] != "."), min_size=1))
def test_each_folder_is_one_student(tmp_path_factory, names):
    tree = {"class.zip": zipped({f"{name}/{FILE}": A for name in names})}
    assert set(found(tmp_path_factory.mktemp("class"), tree, "class.zip")) == names
