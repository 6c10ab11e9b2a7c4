"""Read what a line of Moodle's grading worksheet says: status, times, group, grade and comment."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from unicodedata import normalize

from dateutil import parser

from rlcourse.commands.grade.intake.roster import Member, Roster, folded

_BENGALI = {
    "জানু": "Jan", "ফেব্রু": "Feb", "মার্চ": "Mar", "এপ্রিল": "Apr", "মে": "May", "জুন": "Jun",
    "জুলাই": "Jul", "আগস্ট": "Aug", "সেপ্টে": "Sep", "অক্টো": "Oct", "নভে": "Nov", "ডিসে": "Dec",
    "পূর্বাহ্": "AM", "অপরাহ্": "PM",
}  # fmt: skip
_STATES = ("Submitted", "Draft", "No submission", "Reopened")


@dataclass(frozen=True)
class Line:
    """What a worksheet says of one student's submission."""

    status: str
    """Such as "Submitted for grading - 2 days late". It is read only in English."""
    stamp: str
    """The time of handing in as it is written, or "" if there is none."""
    is_draft: bool
    is_unclear: bool
    """Whether it may be a draft: its state is in another language."""

    @property
    def state(self) -> str:
        return self.status.partition(" - ")[0]

    @property
    def unread(self) -> str:
        """A remark in another language that may tell of lateness or an extension, or ""."""
        remarks = (text for text in self.status.split(" - ")[1:] if re.search(r"\d", text))
        return " - ".join(r for r in remarks if not re.search(" late| early|overdue|Extension", r))

    @property
    def time(self) -> datetime | None:
        return read_time(self.stamp)

    @property
    def has_work(self) -> bool:
        """A reopened submission is empty, and its time is that of the reopening."""
        return not self.status.startswith(("No submission", "Reopened"))

    @property
    def late_by(self) -> str:
        """Such as "1 day 3 hours late", or ""."""
        found = re.search(r"\d[\w ]{0,40} late", self.status)
        return found[0] if found else ""

    @property
    def extension(self) -> datetime | None:
        found = re.search(r"Extension granted until: (.*?)( - |$)", self.status)
        return read_time(found[1]) if found else None


def line_of(worksheet: Roster, member: Member) -> Line:
    stamp = worksheet.cell(member, "last modified submission")
    stamp, status = stamp if re.search(r"\d", stamp) else "", worksheet.cell(member, "status")
    is_unclear = bool(status and stamp) and not status.startswith(_STATES)
    return Line(status, stamp, status.startswith("Draft"), is_unclear)


def groups_of(worksheet: Roster, member: Member) -> list[str]:
    """The member's group. In another language, any column before the grade may hold it."""
    titles = worksheet.titles
    unknown = [i for i in range(2, titles.index("grade")) if not titles[i]]
    columns = [titles.index("group")] if "group" in titles else unknown
    return [member.cells[i] for i in columns if member.cells[i].strip()]


def comment_column(worksheet: Roster) -> int | None:
    """Where the feedback comments are. In another language it is the last, if that has no times."""
    titles = worksheet.titles
    if "feedback comments" in titles:
        return titles.index("feedback comments")
    cells = [member.cells[-1].strip() for member in worksheet.members]
    has_times = "-" in cells or all(re.search(r"\d:\d", cell) for cell in cells)
    return None if titles[-1] or has_times else len(titles) - 1


def read_amount(text: str) -> float | None:
    """A grade such as 7.125, 100,00 or 1,000.00. It is None if the text is no number.

    The last point or comma is the decimal one: an LMS groups thousands only if decimals follow.
    """
    match = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?", normalize("NFKC", text).strip())
    return float(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}") if match else None


@lru_cache(maxsize=20_000)
def read_time(stamp: str) -> datetime | None:
    """A time as Moodle writes it in English or Bengali, or None if it is not certain."""
    with suppress(ValueError):  # the usual form, which is read far faster this way
        return datetime.strptime(stamp, "%A, %d %B %Y, %I:%M %p")
    for start, english in _BENGALI.items():
        stamp = re.sub(rf"(?<!\S){start}[^\s,]*", english, stamp)
    stamp = re.sub(r"\d", lambda digit: folded(digit[0]), re.sub(r"^[^\d,]*,", "", stamp))
    try:  # 01/10/2026 could be either of two days, so only a month's name or ISO's order will do
        when = parser.parse(stamp) if re.search(r"[A-Za-z]{3}|^\d{4}-", stamp) else None
    except (ValueError, OverflowError):
        when = None
    return when and when.replace(tzinfo=None)
