"""The rest of a week: questions, people, lateness, the class, and sending back."""

import re
import time
from dataclasses import replace
from pathlib import Path

import pytest
from desk.tab import Tab
from desk.week import ODD, RIGHT, answered
from grading.classroom import Work, table, zipped
from grading.homework import File
from grading.term import words

from rlcourse.cli import main
from rlcourse.commands import review
from rlcourse.commands.grade.results.deciding import Conflict
from rlcourse.commands.grade.results.feedback import feedback_page
from rlcourse.commands.grade.results.ledger import Busy, Ledger
from rlcourse.commands.grade.results.report import summary_of
from rlcourse.commands.review.folder import Folder
from rlcourse.commands.review.inbox import Inbox
from rlcourse.commands.review.screens import SCREENS
from rlcourse.commands.review.screens.send import upload_file
from rlcourse.commands.review.visit import Visit
from rlcourse.messages import LANGUAGES, entry, speaking


def mark_all(tab):
    tab.open("mark")
    while tab.address.startswith("mark"):
        tab.key("f").key("enter")


def bring(tab, files, masters=(), due=""):
    inbox = tab.folder.inbox
    for name, content in files.items():
        inbox.add(name, bytes(content), time.time(), name in masters)
    tab.open("bring").tap("Grade", "#start", due=due)
    tab.progress = set()
    while inbox.is_grading:
        tab.progress.add(inbox.progress)
        time.sleep(0.01)
    return tab.open(tab.address)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_screen_opens_in_each_language(tab, language):
    person = tab.student("Tanvir").address
    with speaking(language):
        for address in [*SCREENS, person, "class?term=1", "mark?question=forever&whole=1"]:
            assert entry("desk.tab.send")[language] in tab.open(address).text("header")


def test_every_key_in_a_template_is_in_a_catalogue():
    pages = Path(review.__file__).parents[1].glob("**/templates/*.html")
    text = "".join(path.read_text("utf-8") for path in pages)
    keys = set(re.findall(r"""["']((?:desk|report|feedback)\.[\w.]*\w)["']""", text))
    keys = {key for key in keys if not key.endswith((".html", ".css", ".js", "_"))}
    assert len(keys) > 100
    assert [key for key in keys if set(entry(key)) != set(LANGUAGES)] == []


def test_a_question_is_answered_in_one_tap_and_history_undoes_it(tab):
    other = tab.open("questions").another()
    tab.tap("suggested")
    assert tab.row("Tania").status == "open"
    with pytest.raises(Conflict):
        other.tap("Leave out")
    assert "Tania" in tab.open("history").text(".item")
    assert "question" in tab.tap("Undo", "main").row("Tania").status
    assert tab.tap("Bring it back").row("Tania").status == "open"


def test_the_to_do_list_empties_and_a_correction_refills_it(tab):
    def jobs():
        return [job.get_text().split()[0] for job in tab.open("week").page.select(".jobs b")]

    assert jobs() == ["Answer", "Mark", "Decide", "Send"]
    tab.open("questions").tap("suggested")
    mark_all(tab)
    tab.open("late").tap("Take nothing off")
    assert jobs() == ["Send"]
    for name in "grades.csv", "feedback.zip":
        content = upload_file(Visit(tab.folder, "file", {"name": name}))
        assert content == (tab.folder.out / "upload/hw" / name).read_bytes()
    assert jobs() == []
    tab.at("Omar").type("comment", "One more thing.")
    assert jobs() == ["Send"]


def test_lateness_is_a_rule_with_extensions_and_excuses(tab):
    tab.at("Tanvir").key("f").open("late").tap("Set the rule", percent="১২,৫%")
    assert tab.row("Tanvir").score == 7.5
    page = feedback_page(tab.row("Tanvir"))
    assert "<p>Marks taken off for handing in late: 2.5.</p>" in page
    assert "Score: 7.5 out of 10 Marks for your answers: 10." in words(page)
    tab.tap("Extend", person="Tanvir", until="2027-01-04T23:59")
    assert tab.row("Tanvir").score == 8.75
    assert tab.tap("Forgive").row("Tanvir").score == 10
    tab.at("Omar").key("f").open("late").tap("Set the deadline", due="2027-01-02T19:00")
    assert (tab.row("Omar").score, tab.row("Tanvir").score) == (8.75, 10)
    assert "0 / 10" in tab.student("Kamal").text()
    tab.open("late").tap("Excuse", "[id^=late-Kamal]")
    assert tab.row("Kamal").status == "excused"
    assert "0 / 0" in tab.student("Kamal").text()


def test_people_are_renamed_and_merged_and_files_moved_and_withdrawn(tab):
    tab.student("Lina").tap("Rename", name="Lina Dash", student="lina")
    assert tab.row("lina").person.name == "Lina Dash"
    tab.student("Rafi").tap("Move it", person="Kamal")
    assert (tab.row("Rafi").status, bool(tab.row("Kamal").submission)) == ("missing", True)
    tab.student("Kamal").tap("Withdraw")
    assert tab.row("Kamal").status == "missing"
    tab.student("Kamal").tap("one person", person="Puja")
    assert len(tab.folder.term.rows) == 12
    assert "missing" not in tab.text() and "Puja Sen_10/hw.ipynb" in tab.text()


def test_what_to_reteach_adds_up_to_the_marks_lost(tab):
    tab.at("Omar").type("score", "1").at("Joy", "forever").type("score", "2")
    answer = tab.row("Sadia").answers[0]
    answer.mark = replace(answer.mark, mistakes=answer.mark.mistakes | {"other": "Another."})
    summary = summary_of(tab.folder.term.rows)
    assert {cause["words"].split()[0]: cause["lost"] for cause in summary["causes"]} == {
        "The": 4 + 3 + 6,
        "Wrong": 6,
        "Another.": 3,
        "Your": 3,
    }
    assert summary["lost"] == 25


def test_an_edit_deletes_the_tables_that_it_outdates_until_they_are_written_again(tab, out):
    tables = [out / name for name in ("grades.csv", "term.csv", "upload/hw/grades.csv")]
    assert all(path.exists() for path in tables)
    tab.at("Omar").type("score", "3")
    assert not any(path.exists() for path in tables)
    Folder(out, tab.folder.inbox)  # as after a crash
    assert [row["score"] for row in table(tables[0]) if "Omar" in row["student"]] == ["9"]


def test_the_desk_does_not_hang_while_a_command_has_the_folder(tab, out):
    tab.at("Omar")
    with Ledger(out).locked():
        with pytest.raises(Busy):
            tab.key("f")
        assert "Another command" in tab.another().text()
    assert main(["decide", str(out), "--suggested"]) == 0
    assert "No question is open" in tab.open("questions").text()


@pytest.mark.slow
def test_a_new_folder_a_forgotten_master_and_a_loose_file(week, tmp_path):
    out = tmp_path / "new" / "results"
    tab = Tab(Folder(out, Inbox(out, [])))
    assert "Drop the download" in tab.text() and not out.exists()
    files = {name: (week / name).read_bytes() for name in ("week.zip", "worksheet.csv", "hw.ipynb")}
    assert "list.xlsx" in bring(
        tab, files | {"list.xlsx": zipped({"xl/workbook.xml": bytes(range(256))})}
    ).text(".notice")
    tab.tap("Remove", ".item:nth-child(4)").tap("Remove", ".item:nth-child(3)")
    assert "again with its master" in bring(tab, {}).text(".notice")
    assert "Who this is" in tab.tap("Omar", ".notice").text()
    assert "Handed in: 12" in bring(tab, files, ["hw.ipynb"]).text()
    assert not tab.page.select(".notice") and 12 in {total for _, total in tab.progress}

    tab.at("Omar").key("f")
    work = answered(File(week / "handout/hw.ipynb"), 99, ODD, "Mine.")
    bring(tab, {"k u.ipynb": work}).open("questions")
    assert "rlcourse-desk" not in str(tab.page)
    tab.tap("It is theirs", person="Kamal")
    assert tab.row("Kamal").submission and tab.row("Omar").score == 10
    tab.folder.close()


def test_what_cannot_be_graded_alone_is_refused_and_waits_for_the_download(tab, week):
    inbox = tab.folder.inbox
    inbox.add("worksheet.csv", (week / "worksheet.csv").read_bytes(), 1e9, is_master=False)
    with pytest.raises(ValueError, match="set the deadline on Late"):
        tab.open("bring").tap("Grade", "#start", due="2026-10-01T23:59")
    inbox.add("hw2.ipynb", (week / "hw.ipynb").read_bytes(), 1e9, is_master=True)
    with pytest.raises(ValueError, match="No work for hw2"):
        tab.open("bring").tap("Grade", "#start")
    for name in "feedback.zip", "feedback-2 (1).zip":
        with pytest.raises(ValueError, match="send back to your LMS"):
            tab.open(f"bring?do=add_download&modified=0&path={name}")
    assert [path.name for path in inbox.files] == ["worksheet.csv", "hw2.ipynb"]


def test_the_worksheet_still_holds_when_a_forgotten_master_is_brought(tab, week, tmp_path):
    careless = Tab(Folder(tmp_path / "new", Inbox(tmp_path / "new", [])))
    for names in ["week.zip", "worksheet.csv"], ["week.zip", "hw.ipynb"]:
        bring(careless, {name: (week / name).read_bytes() for name in names}, ["hw.ipynb"])
    careless.folder.close()
    statuses = {row.student: row.status for row in careless.folder.term.rows}
    assert statuses == {row.student: row.status for row in tab.folder.term.rows}
    assert "late" in careless.row("Tanvir").status and "question" in careless.row("Tania").status


@pytest.mark.parametrize("lists", [["worksheet.csv"], []])
def test_the_deadline_still_holds_when_a_forgotten_master_is_brought(lists, week, tmp_path):
    careless = Tab(Folder(tmp_path / "new", Inbox(tmp_path / "new", [])))
    for names, due in (["week.zip", *lists], "2020-01-01T10:00"), (["week.zip", "hw.ipynb"], ""):
        bring(careless, {name: (week / name).read_bytes() for name in names}, ["hw.ipynb"], due)
    careless.folder.close()
    assert str(careless.row("Tanvir").due) == "2020-01-01 10:00:00"


def test_a_first_download_whose_names_are_in_doubt_is_one_tap_from_its_marks(tmp_path):
    new = Tab(Folder(tmp_path / "new", Inbox(tmp_path / "new", [])))
    bring(new, {f"lab_2_10{n}_{name}.ipynb": Work() for n, name in enumerate(["mita", "omar"])})
    said = new.open("questions").text(".card")
    assert "Did Canvas choose the names in the dropped files?" in said
    new.tap("Students named them")
    new.folder.close()
    assert [row.score for row in new.folder.term.rows] == [10, 10]


def test_a_drop_with_no_work_is_explained_with_no_terminal_option(tab):
    said = bring(tab, {"notes.pdf": b"%PDF"}).text(".notice")
    assert "found no submissions" in said and "--" not in said


def test_a_dropped_file_stays_in_the_inbox_and_replaces_no_other(tab):
    inbox = tab.folder.inbox
    for name, content in [("hw.ipynb", b"a"), ("hw.ipynb", b"a"), ("hw.ipynb", b"b")]:
        inbox.add(name, content, 1e9, is_master=False)
    inbox.add("hw.ipynb", b"master", 1e9, is_master=True)
    inbox.add("/../week/../mita/w.ipynb", b"c", 1e9, is_master=False)
    assert [(path.name, role) for path, role in inbox.files.items()] == [
        ("hw.ipynb", "download"),
        ("hw(1).ipynb", "download"),
        ("hw.ipynb", "master"),
        ("week", "download"),
    ]
    first, *_, week = inbox.files
    assert (first.read_bytes(), first.stat().st_mtime) == (b"a", 1e9)
    assert (week / "mita/w.ipynb").read_bytes() == b"c" and week.parent == first.parent


def test_a_folder_that_is_moved_away_is_not_made_again(tab, out):
    tab.at("Omar").key("f")
    out.rename(out.with_name("moved"))
    with pytest.raises(ValueError, match="moved or deleted"):
        tab.key("0")
    tab.folder.close()
    assert not out.exists()


@pytest.mark.slow
def test_a_flag_is_seen_at_the_desk_and_never_by_a_student(tab, week, out):
    essay = " ".join(f"word{n} discounts the far future" for n in range(30))
    handout, names = File(week / "handout/hw.ipynb"), {21: "Zubair", 22: "Yasmin"}
    files = {
        f"{name}_{n}_assignsubmission_file/hw.ipynb": answered(handout, n, RIGHT, essay)
        for n, name in names.items()
    }
    bring(tab, {"more.zip": zipped(files)}).open("questions")
    tab.tap("A new student").tap("A new student").folder.write_tables()
    tab.open("questions")
    assert "similar" in tab.text("[id^=flag-Zubair][id$=similar]") and "Yasmin" in tab.text(".pair")
    mark_all(tab)
    tab.folder.write_tables()
    page = next(out.glob("feedback/Zubair*/hw/hw.html")).read_text("utf-8")
    assert "word7" in page and "Yasmin" not in page and not (out / "autograded").exists()
    tab.open("questions").tap("I have seen it", "[id^=flag-Zubair][id$=similar]")
    assert "similar" not in tab.row("Zubair").status
