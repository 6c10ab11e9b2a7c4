"""The PO file: its language, its entries, and what it remembers of the course.

An entry's last comment lists a checksum of the translation that was exported, and of each one
imported since. The entry may replace any of those in the course, and no other text unasked.
"""

import re
import zlib
from datetime import UTC, datetime
from pathlib import Path

import polib
from babel import Locale, localedata

from rlcourse.commands.hand_out import write_whole
from rlcourse.commands.words.course import NAMES, Course, Text
from rlcourse.messages import say_in_all

_HISTORY = re.compile(r"\s*\[checksum((?:\s+[0-9a-f]{8})+)\]")


def language_in(name: str) -> str | None:
    """The language that a name such as "bn", "bn_BD" or "hi-2" starts with, if any."""
    found = re.match("([a-z]{2,3})(?![A-Za-z0-9])", name)
    return found[1] if found and localedata.exists(found[1]) else None


def own_name(language: str) -> str:
    """What a language calls itself."""
    return Locale(language).display_name or language


def new_file(language: str) -> polib.POFile:
    now = datetime.now(UTC).strftime("%Y-%m-%d %H:%M%z")
    file = polib.POFile(wrapwidth=0)
    file.metadata = {
        "Project-Id-Version": "rlcourse",
        "POT-Creation-Date": now,
        "PO-Revision-Date": now,
        "Last-Translator": "",
        "Language-Team": "",
        "Language": language,
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
    }
    return file


def new_entry(course: Course, text: Text) -> polib.POEntry:
    entry = polib.POEntry(
        msgctxt=text.context,
        msgid=text.english,
        msgstr=text.translation,
        comment=_where(text),
        occurrences=[(text.path.as_posix(), str(course.line(text)))],
    )
    remember(entry, text.translation)
    return entry


def read(path: Path) -> polib.POFile:
    try:
        content = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        others = ", ".join(sorted(other.name for other in path.parent.glob("*.po"))) or "—"
        raise ValueError(say_in_all("words.no_file", file=path, others=others)) from None
    except UnicodeDecodeError:
        raise ValueError(say_in_all("words.not_utf8", file=path)) from None
    for number, line in enumerate(content.split("\n"), 1):
        # polib takes a string's last character for its closing quote, whatever it is.
        if not re.fullmatch(r'\s*(#.*|(msg[\w\[\]]+\s+)?"(\\.|[^"\\])*")?\s*', line):
            raise ValueError(say_in_all("words.not_po", file=path, line=number))
    try:
        return polib.pofile(f"{content}\n", wrapwidth=0, encoding="utf-8")
    except OSError as error:
        line = "".join(re.findall(r"line (\d+)", str(error)))
        raise ValueError(say_in_all("words.not_po", file=path, line=line)) from None


def write(path: Path, file: polib.POFile) -> None:
    write_whole(path, str(file).encode())


def remember(entry: polib.POEntry, translation: str) -> None:
    """Note in the entry that the course now has this translation."""
    checksums = dict.fromkeys([*history(entry), checksum(translation)])
    entry.comment = f"{_HISTORY.sub('', entry.comment)}\n[checksum {' '.join(checksums)}]"


def history(entry: polib.POEntry) -> list[str]:
    found = _HISTORY.search(entry.comment)
    return found[1].split() if found else []


def has_had(entry: polib.POEntry, translation: str) -> bool:
    """Whether the entry and the course have ever shared this translation."""
    return checksum(translation) in history(entry)


def is_untouched(entry: polib.POEntry) -> bool:
    """Whether the entry has only ever held the translation that was exported."""
    return history(entry) == [checksum(entry.msgstr)]


def checksum(translation: str) -> str:
    return f"{zlib.crc32(translation.encode()):08x}"


def _where(text: Text) -> str:
    """A note that tells the translator where a reader meets the text."""
    folders, name = text.path.parts[:-1], text.path.stem
    if text.path == NAMES:
        return say_in_all("words.where.language")
    if text.context == "messages/start: door":
        return say_in_all("words.where.door")
    if text.path.suffix == ".md":
        where = say_in_all(f"words.where.{folders[0]}", name=name, heading=text.place.key)
        if text.place.kind == "prose":
            return where
        return f"{where}\n{say_in_all('words.where.code')}"
    if folders[0] == "rlcourse":
        return say_in_all("words.where.messages", name=name)
    if folders[2:3] in [(), ("shared",)]:
        return say_in_all("words.where.shared")
    sort = folders[-1] if folders[-1] in ("drills", "predictions") else "exercise"
    return say_in_all(f"words.where.{sort}", name=name, lesson=folders[2])
