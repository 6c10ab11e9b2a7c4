"""A translator's round trip: the course goes out to a PO file, and corrections come back."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import nbformat
import polib
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rlcourse.cli import main

ROOT = Path(__file__).parent.parent
LESSON, HINTS = "notebooks/src/01-a.md", "exercises/src/01-a/total.toml"
SMALL_COURSE = {
    "rlcourse/messages/languages.toml": '[name]\nen = "English"\nbn = "বাংলা"\n',
    "rlcourse/messages/check.toml": """# It's "odd": en = "no text"
[score]
en = "{id}: {points:.1f} points"  # a comment
bn = "{id}: {points:.1f} নম্বর"  # another
""",
    LESSON: """<!-- #region tags=["en"] -->
# Worlds

Call `rl.solve` with $\\gamma$, or `rl.solve` with **0.9**.

$$G = 1$$

See [the sheet](../../exercises/en/01-a.ipynb).
<!-- #endregion -->

<!-- #region tags=["bn"] -->
# জগৎ

$\\gamma$ দিয়ে `rl.solve`, অথবা **0.9** দিয়ে `rl.solve` চালান।

$$G = 1$$

[অনুশীলন](../../exercises/bn/01-a.ipynb) দেখুন।
<!-- #endregion -->

<!-- #raw predict="guess" -->
<!-- #endraw -->

```python
rl.set_language("«en || bn»")
moves = {"«up || ওপরে»": 1}  # «One move. || এক চাল।»
print(f"«{n} moves || {n} চাল»", moves["«up || ওপরে»"])
```
""",
    "solutions/src/01-a.md": '```python answer="total"\ntotal = 1  # «Add. || যোগ।»\n```\n',
    "exercises/src/01-a/predictions/guess.toml": "ask.en = 'Which?'\nask.bn = 'কোনটা?'\n",
    "exercises/src/01-a/drills/quick.toml": 'title = { en = "Quick", bn = "চটপট" }\n',
    HINTS: '''points = 1
also = ["en", "= 'x'"]

[[hints]]
en = "First."
bn = "প্রথম।"

[[hints]]
en = """
Two
lines."""
bn = """
দুই
লাইন।"""
''',
}
CALL = "$\\gamma$ দিয়ে `rl.solve`, অথবা **0.9** দিয়ে `rl.solve` চালান।"


def lay_out(files, line_end="\n"):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8", newline=line_end)


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lay_out(SMALL_COURSE)
    assert words("export", "bn.po") == 0


def words(*arguments):
    return main(["words", *arguments])


def sources():
    paths = [*Path().rglob("*.md"), *Path().rglob("*.toml")]
    return {path.as_posix(): path.read_bytes().decode() for path in paths}


def changed(**replacements):
    """The small course, with each old word replaced by its new one."""
    files = SMALL_COURSE
    for old, new in replacements.items():
        assert any(old in text for text in files.values())
        files = {name: text.replace(old, new) for name, text in files.items()}
    return files


def correct(old, new, file="bn.po", flags=()):
    """Edit the one entry whose translation, or else whose English, holds `old`."""
    catalogue = polib.pofile(file)
    [entry] = [entry for entry in catalogue if old in (entry.msgstr or entry.msgid)]
    entry.msgstr, entry.flags = (entry.msgstr or entry.msgid).replace(old, new, 1), list(flags)
    catalogue.save()


def test_the_export_has_every_text_in_reading_order_with_its_place(course):
    entries = polib.pofile("bn.po")
    assert [entry.msgid.split()[0] for entry in entries] == [
        *("#", "Call", "See", "Which?", "up", "One", "{n}"),
        *("Quick", "First.", "Two", "Add."),
        *("{id}:", "English"),
    ]
    assert (entries[1].msgstr, entries[1].occurrences) == (CALL, [(LESSON, "4")])
    assert "01-a, under “Worlds”" in entries[1].comment
    assert "Exercise total of 01-a" in entries[8].comment


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_corrections_change_their_own_bytes_alone(course, line_end):
    lay_out(SMALL_COURSE, line_end)
    new = {"জগৎ": "ভুবন", "চালান": "ডাকুন", "ওপরে": "উপরে", "কোনটা": "কোনটি", "চটপট": "দ্রুত"}
    new |= {"দুই": "দুটি\nপুরো", "নম্বর": "পয়েন্ট", "যোগ": 'যোগ "করুন"'}
    for old in new:
        correct(old, new[old])
    assert words("import", "bn.po") == 0
    assert sources() == {n: text.replace("\n", line_end) for n, text in changed(**new).items()}
    assert words("import", "bn.undo.po") == 0
    assert sources() == {n: text.replace("\n", line_end) for n, text in SMALL_COURSE.items()}


TYPED = st.text(st.sampled_from("কা ্য়‌a\"'\\#=[],.|*`${}<>«»-\n\t"), min_size=1, max_size=8)


@settings(max_examples=80, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(old=st.sampled_from(["চালান", "ওপরে", "এক", "কোনটা", "চটপট", "প্রথম", "দুই"]), typed=TYPED)
def test_whatever_is_typed_is_refused_or_changes_that_text_alone(course, old, typed):
    lay_out(SMALL_COURSE)
    for path in Path().glob("*.po"):
        path.unlink()
    words("export", "bn.po")
    correct(old, f"খ{typed}খ")
    if words("import", "bn.po") == 1:
        assert sources() == SMALL_COURSE
        return
    words("export", "again.po")
    said = [[(e.msgid, e.msgstr) for e in polib.pofile(name)] for name in ("bn.po", "again.po")]
    assert said[0] == said[1]
    [(name, text)] = sources().items() - SMALL_COURSE.items()
    untouched = re.split(rf"""(?:\"\"\"\n|["'])?{old}[^»\n]*(?:\nলাইন.*)?""", SMALL_COURSE[name])
    assert re.fullmatch("(?s)" + ".+".join(map(re.escape, untouched)), text)
    code = re.search("(?s)```python\n(.*)```", sources()[LESSON])[1]
    compile(re.sub(r"«.*? \|\| (.*?)»", r"\1", code), LESSON, "exec")


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("{points:.1f}", "{নম্বর}", "placeholder, so copy it exactly: {points:.1f}"),
        ("{points:.1f}", "{points:.1d}", "{points:.1d}"),
        ("নম্বর", "নম্বর }", "take it out: }"),
        ("{n}", "{n + 1}", "copy it exactly: {n}"),
        ("$\\gamma$", "$\\gama$", "formula is missing or changed"),
        ("$\\gamma$", "$\\gamma", "formula is missing or changed"),
        ("`rl.solve`", "`rl.solv`", "`rl.solv`"),
        ("`rl.solve`", "`rl.solve", "special meaning"),
        ("0.9", "০.৯", "number is missing or changed"),
        ("**0.9**", "**0.9", "** in pairs"),
        ("01-a.ipynb", "02-a.ipynb", "link's address"),
        ("[অনুশীলন", "অনুশীলন", "[ ] of a link"),
        ("# জগৎ", "জগৎ", "# before a heading"),
        ("চালান", "<!-- #endregion -->", "<!--"),
        ("চালান", "<script>", "<script>"),
        ("চালান", "BEGIN SOLUTION", "BEGIN SOLUTION"),
        ("চালান", "\ufffd", "U+FFFD"),
        ("ওপরে", '"ওপরে"', 'take it out: "'),
        ("এক চাল", "এক || চাল", "||"),
    ],
)
def test_a_broken_entry_is_refused_and_the_rest_are_taken(course, capsys, old, new, says):
    correct(old, new)
    correct("প্রথম", "পয়লা")
    assert words("import", "bn.po") == 1
    assert sources() == changed(প্রথম="পয়লা")
    [refusal] = re.findall(r"(?s)✗ bn\.po:\d+ .*?\n\n", capsys.readouterr().out)
    assert says in refusal
    assert re.search("[অ-হ]", refusal)


def test_stray_spaces_and_line_breaks_are_tidied(course):
    correct("এক চাল।", " একটা\nচাল।\n")
    assert words("import", "bn.po") == 0
    assert sources() == changed(এক="একটা")


def test_fuzzy_empty_and_untouched_entries_change_nothing(course, capsys):
    correct("প্রথম", "পয়লা", flags=["fuzzy"])
    correct("চটপট", "")
    assert words("import", "bn.po") == 0
    assert sources() == SMALL_COURSE
    assert "(fuzzy): 1." in capsys.readouterr().out


def test_one_file_serves_for_correction_after_correction(course):
    for old, new in [("প্রথম", "পয়লা"), ("পয়লা", "আগে"), ("আগে", "আগে"), ("আগে", "প্রথম")]:
        correct(old, new)
        assert words("import", "bn.po") == 0
        assert sources() == changed(প্রথম=new)


def test_a_file_can_be_corrected_further_after_an_undo(course):
    correct("প্রথম", "পয়লা")
    assert (words("import", "bn.po"), words("import", "bn.undo.po")) == (0, 0)
    correct("পয়লা", "আগে")
    assert words("import", "bn.po") == 0
    assert sources() == changed(প্রথম="আগে")


def test_an_undone_import_is_not_lost_and_can_be_made_again(course):
    correct("প্রথম", "পয়লা")
    assert (words("import", "bn.po"), words("import", "bn.undo.po")) == (0, 0)
    assert sources() == SMALL_COURSE
    assert words("export", "bn.po") == 2
    assert words("import", "bn.po") == 0
    assert sources() == changed(প্রথম="পয়লা")


def test_a_file_that_was_imported_here_corrects_another_copy_of_the_course(course):
    correct("প্রথম", "পয়লা")
    words("import", "bn.po")
    lay_out(changed(প্রথম="আগে"))
    assert (words("import", "bn.po"), words("export", "bn.po")) == (1, 2)
    lay_out(SMALL_COURSE)
    assert words("import", "bn.po") == 0
    assert sources() == changed(প্রথম="পয়লা")


def test_the_printed_build_covers_the_files_earlier_imports(course, capsys):
    lay_out({"notebooks/src/02-b.md": "```python\n# «Last. || শেষ।»\n```\n"})
    words("export", "bn.po")
    for old, new in [("প্রথম", "পয়লা"), ("শেষ", "ইতি")]:
        correct(old, new)
        capsys.readouterr()
        words("import", "bn.po")
    assert "build --lang bn 01-a 02-b\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "is_refused"),
    [
        ("(0, 2) আর (1, 3)", "(০, ২) আর (১, ৪)", True),
        ("(1, 3)", "(3, 1)", True),
        ("4 চাল", "৫ চাল", True),
        ("-5", "5", True),
        ("(0, 2) আর (1, 3)", "(১,৩) আর (০, ২)", False),
        ("4 চাল", "চার চাল", False),
        ("দুটো ঘর", "2টো ঘর", False),
        ("1,000", "১০০০", False),
    ],
)
def test_a_whole_number_may_be_written_another_way_but_not_changed(course, old, new, is_refused):
    english = "Two cells, (0, 2) and (1, 3), 4 moves, -5 and 1,000."
    bengali = "দুটো ঘর, (0, 2) আর (1, 3), 4 চাল, -5 আর 1,000।"
    lay_out({"rlcourse/messages/cells.toml": f'[a]\nen = "{english}"\nbn = "{bengali}"\n'})
    words("export", "bn.po")
    correct(old, new)
    assert words("import", "bn.po") == is_refused
    assert (bengali in sources()["rlcourse/messages/cells.toml"]) == is_refused


def test_sources_saved_by_notepad_are_corrected_like_any_others(course):
    lay_out({name: f"\ufeff{text}" for name, text in SMALL_COURSE.items()})
    correct("জগৎ", "ভুবন")
    correct("যোগ", "জোড়া")
    assert words("import", "bn.po") == 0
    assert sources() == {n: f"\ufeff{t}" for n, t in changed(জগৎ="ভুবন", যোগ="জোড়া").items()}


def test_a_mistyped_file_name_is_told_what_is_there(course, capsys):
    assert words("import", "bm.po") == 2
    assert "no file bm.po. The PO files in that folder: bn.po" in capsys.readouterr().err


def test_someone_elses_correction_is_never_lost_unasked(course, capsys):
    shutil.copy("bn.po", "theirs.po")
    correct("প্রথম", "পয়লা", "theirs.po")
    correct("চটপট", "দ্রুত", "theirs.po")
    words("import", "theirs.po")
    correct("প্রথম", "আগে")
    capsys.readouterr()
    assert words("import", "bn.po") == 1
    assert "পয়লা।" in capsys.readouterr().out
    assert sources() == changed(প্রথম="পয়লা", চটপট="দ্রুত")
    assert words("import", "bn.po", "--overwrite") == 0
    assert sources() == changed(প্রথম="আগে", চটপট="দ্রুত")


def test_changed_english_refuses_its_own_entry_and_no_other(course, capsys):
    since = {"First.": "At first.", "# Worlds\n": "# Worlds\n\nNew.\n", "জগৎ\n": "জগৎ\n\nনতুন।\n"}
    lay_out(changed(**since))
    correct("প্রথম", "পয়লা")
    correct("দেখুন", "খুলুন")
    assert words("import", "bn.po", "--overwrite") == 1
    assert sources() == changed(**since, দেখুন="খুলুন")
    assert "Its English has changed" in capsys.readouterr().out


def test_a_cell_that_the_languages_divide_differently_is_one_entry(course):
    lay_out(changed(**{"জগৎ\n": "জগৎ\n\nবাড়তি।\n"}))
    Path("bn.po").unlink()
    words("export", "bn.po")
    correct("বাড়তি।", "এক।\n\nদুই।")
    assert words("import", "bn.po") == 1
    correct("এক।\n\nদুই।\n\n", "")
    assert words("import", "bn.po") == 0
    assert sources() == SMALL_COURSE


@pytest.mark.parametrize("how", ["rewrapped", "windows", "region", "msgcat"])
def test_a_file_that_another_program_has_saved(course, how):
    correct("চালান", "ডাকুন")
    path = Path("bn.po")
    if how == "rewrapped":
        polib.pofile("bn.po", wrapwidth=20).save()
    elif how == "windows":
        path.write_text(path.read_text("utf-8"), encoding="utf-8-sig", newline="\r\n")
    elif how == "region":
        path.write_bytes(path.read_bytes().replace(b"Language: bn", b"Language: bn_BD"))
    elif not shutil.which("msgcat"):
        pytest.skip("gettext is not installed")
    else:
        options = ["--width=30", "--sort-output", "--no-location", "--indent"]
        subprocess.run(["msgcat", *options, path, "-o", path], check=True)
    assert words("import", "bn.po") == 0
    assert sources() == changed(চালান="ডাকুন")


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('পয়লা।"', "পয়লা।", "at line"),
        ("পয়লা", 'পয়"লা', "at line"),
        ('msgid "First."\n', "", "at line"),
        ("Language: bn", "Language: hi", "was exported for “hi”"),
    ],
)
def test_a_damaged_file_changes_nothing(course, capsys, old, new, says):
    correct("প্রথম", "পয়লা")
    lay_out({"bn.po": Path("bn.po").read_text("utf-8").replace(old, new)})
    assert words("import", "bn.po") == 2
    assert says in capsys.readouterr().err
    assert sources() == SMALL_COURSE


def test_an_export_never_replaces_work(course):
    correct("প্রথম", "পয়লা")
    before = Path("bn.po").read_bytes()
    assert [words("export", name) for name in ("bn.po", LESSON, "en.po")] == [2, 2, 2]
    assert (Path("bn.po").read_bytes(), sources()) == (before, SMALL_COURSE)
    assert (words("import", "bn.po"), words("export", "bn.po")) == (0, 0)


def test_new_languages_are_added_beside_the_others(course):
    for name, texts in [("hi.po", ["Quick"]), ("fr.po", ["Quick", "Which", "One", "See", "First"])]:
        words("export", name)
        for english in texts:
            correct(english, f"{english}-{name[:2]}", name)
        assert words("import", name) == 0
    files = sources()
    assert files["rlcourse/messages/languages.toml"].endswith('hi = "हिन्दी"\nfr = "français"\n')
    assert files["exercises/src/01-a/drills/quick.toml"] == (
        'title = { en = "Quick", bn = "চটপট", hi = "Quick-hi", fr = "Quick-fr" }\n'
    )
    assert files["exercises/src/01-a/predictions/guess.toml"].endswith('\nask.fr = "Which-fr?"\n')
    assert 'bn = "প্রথম।"\nfr = "First-fr."\n\n' in files[HINTS]
    assert "«One move. || এক চাল। ||  || One-fr move.»" in files[LESSON]
    words("export", "fr.po")
    assert len(polib.pofile("fr.po").translated_entries()) == 5 + 1  # and the language's name


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of the real sources."""
    built = shutil.ignore_patterns("*.ipynb", "__pycache__")
    for name in ("rlcourse", "notebooks", "solutions", "exercises"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=built)
    monkeypatch.chdir(tmp_path)


def test_every_bengali_text_of_the_real_course_can_be_corrected(checkout):
    """One common letter is replaced throughout the PO file, and so it must be in the sources."""

    def meanings(files):
        return {
            n: tomllib.loads(text) if n.endswith(".toml") else text for n, text in files.items()
        }

    before = sources()
    assert words("export", "bn.po") == 0
    entries = polib.pofile("bn.po")
    assert len({(entry.msgctxt, entry.msgid) for entry in entries}) == len(entries) > 3000
    for entry in entries:
        entry.msgstr = entry.msgstr.replace("া", "ৄ")
    entries.save()
    assert words("import", "bn.po") == 0
    assert meanings(sources()) == meanings({n: t.replace("া", "ৄ") for n, t in before.items()})


@pytest.mark.slow
def test_a_partly_translated_course_builds_and_runs_in_a_third_language(checkout):
    def rlcourse(*arguments):
        environment = os.environ | {"PYTHONPATH": str(Path.cwd())}  # for the kernels too
        return subprocess.run([sys.executable, "-m", "rlcourse", *arguments], env=environment)

    words("export", "hi.po")
    correct("## The classic grid", "## हमारा grid", "hi.po")
    correct("up or right:", "ऊपर या दाएँ:", "hi.po")
    correct("line of arithmetic with the picture above.", "दूर का कोना", "hi.po")
    assert words("import", "hi.po") == 0
    assert rlcourse("start", "--lang", "hi", "--no-launch").returncode == 2
    assert rlcourse("build", "--lang", "hi", "02", "welcome").returncode == 0
    assert rlcourse("start", "--lang", "hi", "--no-launch").returncode == 0

    lesson, english = (
        nbformat.read(path / "02-bellman-update.ipynb", 4)
        for path in (Path("notebooks/hi"), ROOT / "notebooks/en")
    )
    assert [cell.id for cell in lesson.cells] == [cell.id for cell in english.cells]
    for part in (
        "हमारा grid",
        "ऊपर या दाएँ: 8.0",
        "दूर का कोना",
        "One backup, by hand",
        "exercises/hi/",
    ):
        assert part in str(lesson)
    assert "/en/" not in str(lesson)
    assert "[Start in हिन्दी →](notebooks/hi/" in Path("welcome.ipynb").read_text("utf-8")
    sheet = Path("my-course/exercises/hi/02-bellman-update.ipynb").read_text("utf-8")
    assert 'set_language(\\"hi\\")' in sheet
