"""Read the names on files that no learning system named: each entry of the path is one sender.

Where a path has several names on it, any may be the student's. So there are other readings too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from os.path import commonprefix
from pathlib import Path

from rlcourse.commands.grade.intake.files import ARCHIVE, File
from rlcourse.commands.grade.intake.recognise import Assignments
from rlcourse.commands.grade.intake.senders import Sender, Sent, without_filler
from rlcourse.messages import LANGUAGES

LONG_ID = 5
"""A shorter number among other words may be a year, a date or the homework's number."""
MAX_ENTRIES = 20
"""A path with more entries than this is not one student's."""
_NOT_WORK = ("no_notebook.other", "no_notebook.empty")
_COURSE_FOLDERS = ("exercises", "notebooks", "my-course")
_DRIVE_COPY = re.compile(r"(?<! )\(\d+\)(?=\.ipynb$)|(?<=\.ipynb)\(\d+\)$", re.IGNORECASE)
"""Google Drive numbers files of one name as work(1).ipynb. Most browsers put a space first."""


class Folders:
    """Reads the files of one folder or archive from the command line."""

    def __init__(self, path: Path, assignments: Assignments) -> None:
        self.path, self.assignments = path, assignments
        self.ours = "|".join(map(re.escape, assignments))

    def entries(self, files: list[File]) -> list[Sent]:
        """Each file with its sender. A path with only the course's own names is one student's."""
        sent = list(self._entries_at(files, 1))
        is_ours = all(map(self.is_ours, _work_names(files, 1)))
        if is_ours and not _repeats_assignment(files, 1) and all(one.level < 2 for one in sent):
            outward = [ARCHIVE.sub("", self.path.name), *reversed(self.path.parts[1:-1])]
            return _all_from(next((n for n in outward if not self.is_ours(n)), outward[0]), files)
        return sent

    def as_one_student(self, entries: list[Sent]) -> list[Sent]:
        """The same files, if the path or a folder that wraps them all has a student's name."""
        work = [sent for sent in entries if sent.file.notebook]
        around = commonprefix([sent.file.parts[: sent.level] for sent in work])
        names = [name for part in around if self.words(name := ARCHIVE.sub("", part))]
        if not names or len({sent.sender for sent in work}) > MAX_ENTRIES:
            return []
        return _all_from(self.without_ours(names[-1]), [sent.file for sent in entries])

    def as_a_section(self, entry: list[Sent]) -> list[Sent]:
        """One entry's files, if it is a folder with other names in it, or one assignment twice."""
        files, level = [sent.file for sent in entry], entry[0].level
        work = [file for file in files if file.notebook and len(file.parts) > level + 1]
        own = self.words(entry[0].sender.name)
        while work and all(len(file.parts) > level + 2 for file in work):
            name, *others = _work_names(work, level + 1)
            if others or not self.words(name) <= own or name in _COURSE_FOLDERS:
                break
            level += 1  # it only wraps the rest, as morning.zip/morning/ does
        inner = (self.words(name) for name in _work_names(work, level + 1))
        has_others = any(words and words.isdisjoint(own) for words in inner)
        has_others = has_others or _repeats_assignment(work, level + 1)
        return list(self._entries_at(files, level + 1)) if entry[0].level and has_others else []

    def words(self, name: str) -> frozenset[str]:
        """The words of a file's or folder's name that may be a student's name or id."""
        name = re.sub(r"(?i)\.(ipynb|py)\b.*", "", ARCHIVE.sub("", name))
        return frozenset() if self.is_ours(name) else name_words(self.without_ours(name))

    def is_ours(self, name: str) -> bool:
        """Is this a name that the course gave, which says nothing of the student?"""
        names = "|".join([self.ours, *_COURSE_FOLDERS])
        pattern = (
            rf"(copy of )?({names})(\.ipynb)?([- _]*(copy)?\s*\(?\d{{0,3}}\)?)?(\.ipynb|\.py)?"
        )
        return bool(re.fullmatch(pattern, name, re.IGNORECASE))

    def _entries_at(self, files: list[File], level: int) -> Iterator[Sent]:
        """Each entry at this level is a sender, unless it only wraps several senders' work."""
        groups = defaultdict(list)
        for file in files:
            groups[file.parts[min(level, len(file.parts) - 1)]].append(file)
        senders = self._senders(groups, level)
        packaging = _packaging(files) if level == 1 else set()
        for name, group in groups.items():
            is_nameless = senders[name].is_unnamed and name not in _COURSE_FOLDERS
            if is_nameless or name in packaging:
                inner = _work_names(group, level + 1)
                named = sum(bool(self.words(one)) for one in inner)
                if named > (0 if is_nameless else 1) or _repeats_assignment(group, level + 1):
                    yield from self._entries_at(group, level + 1)
                    continue
            at = min(level, len(group[0].parts) - 1)
            for file in group:
                if file.parts[-1] or (at and len(file.parts) > at + 1):
                    yield Sent(file, senders[name], at, file.parts[at + 1 :] or file.parts[-1:])

    def _senders(self, groups: dict[str, list[File]], level: int) -> dict[str, Sender]:
        """The student that each part names, without the words that all of them have."""
        stems = {}
        for name, group in groups.items():
            is_file = len(group[0].parts) <= level + 1 and not ARCHIVE.search(name)
            stems[name] = Path(name).stem if is_file else ARCHIVE.sub("", name)
        pieces = [set(stem.split(" - ")) for stem in set(stems.values()) if " - " in stem]
        shared = set.intersection(*pieces) if len(pieces) > 1 else set()
        numbered = {_DRIVE_COPY.sub("", name) for name in groups if _DRIVE_COPY.search(name)}
        senders = {}
        for name, stem in stems.items():
            if self.is_ours(name) or _DRIVE_COPY.sub("", name) in numbered:
                senders[name] = Sender(re.sub(r"(?i)\.ipynb", "", name), "unnamed")
            else:
                kept = " - ".join(piece for piece in stem.split(" - ") if piece not in shared)
                senders[name] = Sender(self.without_ours(kept or stem))
        return senders

    def without_ours(self, name: str) -> str:
        """The name "Mita", from "02-bellman-update - Mita" or "Mita_02-bellman-update"."""
        ours = rf"({self.ours})(\.ipynb)?"
        return re.sub(rf"(?i)^{ours}[- _]+|[- _]+{ours}$", "", name) or name


def name_words(name: str) -> frozenset[str]:
    """The words that may name a student: no filler, short number, lone letter or language."""
    words = re.findall(rf"\d{{{LONG_ID},}}|[^\d ]{{2,}}", without_filler(name))
    return frozenset(words) - set(LANGUAGES)


def _all_from(name: str, files: list[File]) -> list[Sent]:
    return [Sent(f, Sender(name), 0, f.parts[1:] or f.parts) for f in files if f.parts[1:] != ("",)]


def _work_names(files: list[File], level: int) -> set[str]:
    """The entries at this level that hold work, or all of them if none does."""
    work = [file for file in files if file.notebook or file.note.key not in _NOT_WORK] or files
    return {file.parts[level] for file in work if len(file.parts) > level} - {""}


def _repeats_assignment(files: list[File], level: int) -> bool:
    """Do two entries at this level hold a notebook of the same assignment?"""
    found = {(f.parts[level], f.assignment) for f in files if f.notebook and len(f.parts) > level}
    assignments = [assignment for name, assignment in found if name not in _COURSE_FOLDERS]
    return len(assignments) > len(set(assignments))


def _packaging(files: list[File]) -> set[str]:
    """The path's only folder, if zipping, unzipping or Google Drive put it there."""
    names, given = _work_names(files, 1), {file.parts[0] for file in files}
    is_drives = len({_DRIVE_COPY.sub("", name) for name in _work_names(files, 2)}) == 1
    is_packaging = any(map(ARCHIVE.search, given)) or names == given or is_drives
    return names if len(names) == 1 and is_packaging else set()
