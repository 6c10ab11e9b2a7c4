import shutil

import pytest
from desk.tab import Tab
from desk.week import write_week

from rlcourse.cli import main
from rlcourse.commands.review.folder import Folder
from rlcourse.commands.review.inbox import Inbox


@pytest.fixture(scope="session")
def week(tmp_path_factory):
    """A folder with the master, the download and the worksheet."""
    write_week(folder := tmp_path_factory.mktemp("week"))
    return folder


@pytest.fixture(scope="session")
def graded(week):
    files = f"--roster={week / 'worksheet.csv'}", f"--master={week / 'hw.ipynb'}"
    assert main(["grade", str(week / "week.zip"), *files, f"--out={week / 'results'}"]) == 0
    return week / "results"


@pytest.fixture
def out(graded, tmp_path):
    """The week's results, just after grading."""
    return shutil.copytree(graded, tmp_path / "results")


@pytest.fixture
def tab(out):
    folder = Folder(out, Inbox(out, []))
    yield Tab(folder)
    folder.inbox.close()
