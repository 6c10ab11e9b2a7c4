"""What goes wrong for a student in JupyterLab, met through `rlcourse start` and the real keys."""

import re
import sys
from urllib.parse import unquote

import browser
import nbformat
import pytest
from test_explorers_in_browser import centre

import rlcourse as rl
from rlcourse.commands import hand_out
from rlcourse.messages import entry

CELLS = [
    'import rlcourse as rl\nrl.set_language("bn")',
    'toy = rl.explore("playground", ["S....", ".....", "....G"])\ntoy',
    "print(toy.code)",
]
ASLEEP = entry("explorer.asleep")["bn"].replace("**", "")


@pytest.fixture(scope="module")
def course(has_browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("student")
    with browser.jupyter_lab(
        folder, [sys.executable, "-m", "rlcourse", "start"], "my-course"
    ) as lab:
        yield lab


@pytest.fixture
def playing(course, chromium, request):
    """A notebook of CELLS, run as far as its explorer."""
    name = f"{request.node.name[:40]}/play.ipynb"
    path = course.folder / name
    path.parent.mkdir()
    metadata = {"kernelspec": hand_out.KERNEL, "rlcourse": {"language": "bn"}}
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)
    with course.opened(chromium, name) as notebook:
        run_from_the_top(notebook, 2)
        notebook.settled()
        notebook.path = path
        yield notebook


def run_from_the_top(notebook, count):
    notebook.page.locator(".jp-CodeCell .cm-content").first.click()
    for _ in range(count):
        notebook.page.keyboard.press("Shift+Enter")


def restart(notebook):
    notebook.page.locator(".jp-CodeCell .cm-content").first.click()
    for key in ("Escape", "0", "0"):
        notebook.page.keyboard.press(key)
    notebook.page.locator(".jp-Dialog button.jp-mod-accept").click()


def printed_world(notebook):
    made = {"rl": rl}
    exec(notebook.page.locator(".jp-OutputArea-output pre", has_text="my_world").inner_text(), made)
    return made["my_world"]


def test_a_painting_outlives_shift_enter_and_a_restart(playing):
    page, explorer = playing.page, playing.settled()
    explorer.locator("input[name=slip]").press("ArrowRight")
    for cell in [(0, 0), (1, 1)]:  # a wall can't cover the start
        page.mouse.click(*centre(explorer, *cell))
    playing.settled()
    page.keyboard.press("Shift+Enter")  # this runs the explorer's cell again
    page.keyboard.press("Shift+Enter")
    world = printed_world(playing)
    assert (world.layout, world.slip, world.pit_reward) == (("S....", ".#...", "....G"), 0.11, -10)

    restart(playing)
    page.get_by_text(ASLEEP).wait_for()
    assert not explorer.locator("input[name=slip]").is_visible()
    assert explorer.locator(".pictures svg").is_visible()

    run_from_the_top(playing, 2)
    explorer.locator("[name=afresh]").wait_for()
    assert playing.ask("toy.map").split() == list(world.layout)
    assert explorer.locator(".kept").inner_text().endswith(f"{entry('grid.slip')['bn']}, নকশা")
    explorer.locator("[name=afresh]").click()
    playing.settled()
    assert playing.ask("[toy.map.count('#'), toy.world.slip]") == [0, 0.1]
    assert not explorer.locator(".kept").is_visible()


def test_a_reopened_notebook_shows_the_still_and_a_line(playing):
    page = playing.page
    page.mouse.click(*centre(playing.settled(), 1, 1))
    playing.settled()
    painted = playing.ask("toy.still()['image/svg+xml']")
    page.keyboard.press("Control+s")
    playing.until(lambda: b"widget-view" in playing.path.read_bytes())
    restart(playing)
    page.get_by_text(ASLEEP).wait_for()
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    page.get_by_text(ASLEEP).wait_for()
    picture = page.locator(".jp-OutputArea-output img")
    assert picture.is_visible()
    walls = re.compile("<path[^>]*>")
    assert walls.findall(unquote(picture.get_attribute("src"))) == walls.findall(painted) != []
    assert not page.get_by_text("model not found").count()


def test_the_exercises_have_a_tab_of_their_own_and_reading_is_not_work(course, chromium):
    name = "notebooks/bn/02-bellman-update.ipynb"
    handed_out = (course.folder / name).read_bytes()
    with course.opened(chromium, name) as lesson:
        page = lesson.page
        run_from_the_top(lesson, 3)
        page.locator(".jp-OutputArea-output img").first.wait_for()
        page.keyboard.press("Control+s")
        lesson.until(lambda: b"svg" in (course.folder / name).read_bytes())
        assert hand_out.unrun(course.folder / name) == handed_out

        assert "Noto Sans Bengali" in browser.fonts_of(page, ".jp-RenderedMarkdown p")

        page.locator(".jp-Notebook a[href*='exercises/']").last.click()
        page.locator(".lm-TabBar-tab[title*='exercises/']").wait_for()
        labels = page.locator(".lm-TabBar-tabLabel", has_text="02-bellman-update").all()
        assert ["অনুশীলন" in browser.text_before(label) for label in labels] == [False, True]


def test_a_start_that_the_map_leaves_out_is_marked_where_it_can_be_painted():
    assert rl.explore("playground", ["..G", "#.."]).map.split() == ["..G", "#S."]
