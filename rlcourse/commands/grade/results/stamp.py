"""Never overwrite results that the ledger cannot account for.

The ledger is in a hidden folder, which is easily left behind or restored alone. So a visible file
beside the results names the last entry that they were made from.
"""

from pathlib import Path

from rlcourse.commands.grade.intake.downloads import digest
from rlcourse.commands.grade.results.ledger import Ledger
from rlcourse.commands.hand_out import write_whole

STAMP = "ledger-stamp.txt"
_RESULTS = (STAMP, "grades.csv", "term.csv", "gradebook.db", "report.html")


def refuse_if_ledger_is_lost(out: Path) -> None:
    """Raise ValueError if `out` has results, and nothing that they could have been made from."""
    found = [name for name in _RESULTS if (out / name).exists()]
    stored = (path for path in (out / ".rlcourse").glob("*") if path.name != "seed.json")
    if found and not any(path.is_file() and path.stat().st_size for path in stored):
        raise ValueError(
            f"{out} has {found[-1]}, but not the ledger that results are made from, so nothing was "
            f"written. If you have moved the results, move the hidden folder .rlcourse into {out} "
            "too. Otherwise, give --out a new folder."
        )


def refuse_if_ledger_is_older(ledger: Ledger) -> None:
    path = ledger.out / STAMP
    if path.exists():
        number, _, code = path.read_text("utf-8").partition("\n")[0].strip().partition(" ")
        if not number.isdigit() or _code(ledger, int(number)) != code:
            raise older_ledger(ledger.out)


def refuse_if_stamp_is_lost(ledger: Ledger) -> None:
    """Only an earlier release leaves tables with no stamp. Call this once they are converted."""
    is_unstamped = (ledger.out / "grades.csv").exists() and not (ledger.out / STAMP).exists()
    if is_unstamped and not ledger.upgraded:
        raise older_ledger(ledger.out)


def older_ledger(out: Path) -> ValueError:
    return ValueError(
        f"the results in {out} were made from a later ledger than the one in its .rlcourse, or "
        "from another, so nothing was written. Put that ledger back. Or, to go on from this one, "
        "move all but .rlcourse out of the folder, and keep it: it has marks that this one lacks."
    )


def write_stamp(ledger: Ledger) -> None:
    text = (
        f"{ledger.version} {_code(ledger, ledger.version)}\n"
        "These results were made from the ledger in the hidden folder .rlcourse.\n"
        "Move, copy and restore this whole folder as one.\n"
    )
    write_whole(ledger.out / STAMP, text.encode())


def _code(ledger: Ledger, number: int) -> str:
    """A digest of the ledger up to this entry."""
    if number > ledger.version:
        return "none"
    return digest(
        [(record.kind, len(record.json), record.time) for record in ledger.records[:number]]
    )
