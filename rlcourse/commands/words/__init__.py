"""`rlcourse words`: the course's texts go out to a PO file, and corrections come back from it.

docs/translating.md is the translator's recipe.
"""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from textwrap import indent, shorten

from polib import POEntry, POFile

from rlcourse.commands.words import po_file
from rlcourse.commands.words.course import NAMES, Course, Text
from rlcourse.commands.words.faults import faults, tidied
from rlcourse.messages import say_in_all


def export_words(root: Path, path: Path) -> None:
    """Write every text of the checkout at `root`, in the language that the file is named for."""
    language = _translated(po_file.language_in(path.name) or "bn")
    course = Course(root, language)
    if path.suffix not in (".po", ".pot"):
        raise ValueError(say_in_all("words.suffix", file=path))
    if path.exists() and any(_holds_work(entry, course) for entry in po_file.read(path)):
        raise ValueError(say_in_all("words.holds_work", file=path, language=language))
    file = po_file.new_file(language)
    file.extend(po_file.new_entry(course, text) for text in course.texts)
    po_file.write(path, file)
    name = po_file.own_name(language)
    print(say_in_all("words.exported", count=len(file), file=path, language=name))


def import_words(root: Path, path: Path, overwrite: bool = False) -> int:
    """Write a file's corrections into the checkout at `root`. Returns how many were refused.

    With `overwrite`, a correction also replaces one that the course has gained since the export.
    """
    file = po_file.read(path)
    course = Course(root, _language_of(file, path))
    corrections: dict[Text, str] = {}
    settled: list[tuple[POEntry, Text]] = []  # corrections that the course has, or is about to
    counts: Counter[str] = Counter()
    for entry in file:
        if entry.obsolete or not entry.msgstr.strip():
            continue
        text = course.find(entry.msgctxt, entry.msgid)
        if po_file.is_untouched(entry):
            counts["behind"] += not (text and text.translation == entry.msgstr)
        elif entry.fuzzy:
            counts["fuzzy"] += 1
        elif text is None:
            _refuse(path, entry, [say_in_all("words.english_changed")], counts)
        elif (new := tidied(entry.msgstr, text.place)) == (text.translation or text.english):
            entry.msgstr = new
            settled.append((entry, text))
        elif corrections.get(text, new) != new:
            _refuse(path, entry, [say_in_all("words.twice")], counts)
        elif reasons := _objections(entry, new, text, overwrite):
            _refuse(path, entry, reasons, counts)
        else:
            corrections[text] = entry.msgstr = new
            settled.append((entry, text))

    undo = _write(course, corrections, path) if corrections else None
    if settled:
        for entry, _ in settled:
            po_file.remember(entry, entry.msgstr)
        po_file.write(path, file)
    print(say_in_all("words.imported", count=len(corrections)))
    for outcome in ("refused", "fuzzy", "behind"):
        if counts[outcome]:
            print(say_in_all(f"words.{outcome}", count=counts[outcome]))
    if settled:  # an earlier import of this file may not have been built
        arguments = _to_build(course, [text for _, text in settled])
        print(f"\n{say_in_all('words.to_see')}")
        print(f"    uv run rlcourse build {' '.join(arguments)}")
        print(f"    uv run rlcourse start --lang {course.language}")
        print("    uv run rlcourse site public")
    if undo:
        print(f'{say_in_all("words.to_undo")}\n    uv run rlcourse words import "{undo}"')
    return counts["refused"]


def _language_of(file: POFile, path: Path) -> str:
    """The language that a file's header gives. Its name may not give another."""
    named = po_file.language_in(path.name)
    language = po_file.language_in(file.metadata.get("Language", "")) or named
    if not language:
        raise ValueError(say_in_all("words.no_language", file=path))
    if named not in (None, language):
        raise ValueError(say_in_all("words.two_languages", file=path, named=named, inside=language))
    return _translated(language)


def _translated(language: str) -> str:
    if language == "en":
        raise ValueError(say_in_all("words.english"))
    return language


def _holds_work(entry: POEntry, course: Course) -> bool:
    """Whether the entry has a translation, a mark or a comment that the course does not have."""
    text = course.find(entry.msgctxt, entry.msgid)
    is_in_course = text and entry.msgstr == (text.translation or text.english)
    return bool((entry.msgstr and not is_in_course) or entry.fuzzy or entry.tcomment)


def _objections(entry: POEntry, new: str, text: Text, overwrite: bool) -> list[str]:
    if text.translation and not (overwrite or po_file.has_had(entry, text.translation)):
        return [f"{say_in_all('words.both_changed')}\n    {text.translation}"]
    if po_file.has_had(entry, new):  # as in an undo; it was good enough for the course before
        return []
    return list(faults(new, text.place))


def _refuse(path: Path, entry: POEntry, reasons: list[str], counts: Counter[str]) -> None:
    counts["refused"] += 1
    print(f"✗ {path}:{entry.linenum}  {entry.msgctxt or ''}\n  “{shorten(entry.msgid, 90)}”")
    print(indent("\n".join(reasons), "    "), end="\n\n")


def _write(course: Course, corrections: dict[Text, str], path: Path) -> Path:
    """Write the corrections, but first a PO file that takes them back. Returns that file's path."""
    undo = po_file.new_file(course.language)
    for text, new in corrections.items():
        entry = po_file.new_entry(course, text)
        entry.msgstr = text.translation or text.english
        po_file.remember(entry, new)
        undo.append(entry)
    undo_path = path.with_name(f"{path.stem}.undo.po")
    po_file.write(undo_path, undo)
    if course.is_new:
        name = next(text for text in course.texts if text.path == NAMES)
        corrections = {name: po_file.own_name(course.language)} | corrections
    course.write(corrections)
    return undo_path


def _to_build(course: Course, texts: Collection[Text]) -> list[str]:
    """The arguments with which `rlcourse build` writes every notebook that may show these texts."""
    lessons = {path.stem for path in course.sources if path.suffix == ".md"}
    names = {text.path.with_suffix("").parts[2] for text in texts}  # as in exercises/src/NAME/
    are_messages = any(text.path.parts[0] == "rlcourse" for text in texts)
    is_everywhere = course.is_new or are_messages or not names <= lessons
    return ["--lang", course.language, *([] if is_everywhere else sorted(names))]
