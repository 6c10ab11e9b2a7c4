"""The wait for the first thing that needs Python on a page, when Python is already on the device.

The site runs against the one that version 0.2 built. The two take turns, each in a browser profile
of its own. Processor time is that of all the browser's processes, during the wait. A second table
shows how smoothly a lesson scrolls in its first seconds, which is while this version starts Python.
"""

import argparse
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Browser, Locator, Playwright, expect, sync_playwright

from rlcourse.commands.site import site

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import browser  # noqa: E402
from website.host import hosting  # noqa: E402
from website.released import released_site  # noqa: E402
from website.student import EXERCISES, LESSON, PHONE, Student, worked  # noqa: E402

READING = 10  # seconds
IGNORES_DONE = """def q_value(world, V, state, action, gamma):
    return sum(p * (r + gamma * V[t]) for p, t, r, done in world.outcomes(state, action))"""
# The page times itself, from the tap until `done` matches something in the cell or is the cell.
TAP_AND_WAIT = """(button, done) => new Promise(resolve => {
    const cell = button.closest(".cell"), began = performance.now();
    cell.removeAttribute("aria-busy");
    const look = () => (cell.matches(done) || cell.querySelector(done)) &&
        resolve((performance.now() - began) / 1000);
    new MutationObserver(look).observe(cell, {attributes: true, childList: true, subtree: true});
    button.click();
})"""
# Scroll a little in each frame, and return the milliseconds from each frame to the next.
SCROLL = """seconds => new Promise(resolve => {
    const times = [performance.now()];
    requestAnimationFrame(function frame() {
        times.push(performance.now());
        scrollBy({top: 10, behavior: "instant"});
        if (times.at(-1) < times[0] + 1000 * seconds) requestAnimationFrame(frame);
        else resolve(times.slice(1).map((time, i) => time - times[i]));
    });
})"""
FORGET_WIDGETS = """() => new Promise(resolve => {
    indexedDB.open("rlcourse /course/").onsuccess = ({target: {result: database}}) => {
        const work = database.transaction("work", "readwrite").objectStore("work");
        work.delete(IDBKeyRange.bound("widget/", "widget0")).onsuccess = () => resolve();
    };
})"""
SCROLLING = 5  # seconds
LATE = 50  # milliseconds between frames, past which a reader sees a jerk
IDLE = ".cell[aria-busy=false]"

Times = tuple[float, float]
"""Seconds on the wall, and of the processor."""
Measured = dict[tuple[str, int], list[Any]]
"""Each round's figures, by the name of a case, and 0 for the released site or 1 for this one."""


def processor_time(chromium: Browser) -> float:
    session = chromium.new_browser_cdp_session()
    return sum(one["cpuTime"] for one in session.send("SystemInfo.getProcessInfo")["processInfo"])


def tap(button: Locator, done: str = IDLE) -> Times:
    chromium = button.page.context.browser
    button.wait_for()
    before = processor_time(chromium)
    return button.evaluate(TAP_AND_WAIT, done), processor_time(chromium) - before


def after_reading(student: Student, name: str) -> Student:
    student.open(name)
    time.sleep(READING)
    return student


def with_answer(student: Student, code: str) -> Student:
    student.open(EXERCISES).write(student.cell("q_value"), code)
    return student


def check_at_once(student: Student) -> Times:
    """From asking for the page, so that work done before the tap counts too."""
    with_answer(student, worked(EXERCISES)["q_value"]).open("search")
    time.sleep(2)  # for the last page's Python to end
    before = processor_time(student.page.context.browser)
    tap(student.open(EXERCISES).page.locator("#q_value [name=check]"))
    seconds = student.page.evaluate("performance.now()") / 1000
    spent = processor_time(student.page.context.browser) - before
    expect(student.cell("check-q_value")).to_contain_text("✓")
    return seconds, spent


def check(code: str, verdict: str) -> Callable[[Student], Times]:
    def measure(student: Student) -> Times:
        after_reading(with_answer(student, code), EXERCISES)
        times = tap(student.page.locator("#q_value [name=check]"))
        expect(student.cell("check-q_value")).to_contain_text(verdict)
        return times

    return measure


def hint(student: Student) -> Times:
    return tap(after_reading(student, EXERCISES).page.locator("#sweep [name=hint]"), ".hint")


def run(student: Student) -> Times:
    cell = after_reading(student, LESSON).cell(having="def value_iteration")
    return tap(cell.locator("[name=run]"))


def drill(student: Student) -> Times:
    student.page.evaluate(FORGET_WIDGETS)  # the steps that the last round showed
    cell = after_reading(student, LESSON).cell("drill-one_q_value")
    return tap(cell.locator("form button[type=button]").first, ".steps li")


def after_stop(student: Student) -> Times:
    """Stop a loop, take two seconds to mend it, and run the cell again."""
    cell = with_answer(student, 'print("begun")\nwhile True: pass').cell("q_value")
    cell.locator("[name=check]").tap()
    expect(cell.locator(".so-far")).to_have_text("begun")
    cell.locator("[name=stop]").tap()
    student.write(cell, worked(EXERCISES)["q_value"])
    time.sleep(2)
    return tap(cell.locator("[name=check]"))


CASES = {
    "A check, tapped at once": check_at_once,
    "A check, after 10 s": check(worked(EXERCISES)["q_value"], "✓"),
    "A wrong answer's check, after 10 s": check(IGNORES_DONE, "✗"),
    "A hint, after 10 s": hint,
    "Run, in mid-lesson, after 10 s": run,
    "A drill, after 10 s": drill,
    "A check, 2 s after Stop": after_stop,
}


def smoothness(student: Student) -> tuple[float, int, float]:
    """Frames in a second, how many of them were late, and the longest wait for one."""
    page = student.open(LESSON).page
    page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    gaps = page.evaluate(SCROLL, SCROLLING)
    return 1000 * len(gaps) / sum(gaps), sum(gap > LATE for gap in gaps), max(gaps)


@contextmanager
def student_with_python(playwright: Playwright, folder: Path) -> Iterator[Student]:
    with hosting(folder) as host, TemporaryDirectory() as profile:
        launch = playwright.chromium.launch_persistent_context
        with launch(profile, executable_path=browser.CHROMIUM, **PHONE) as context:
            context.set_default_timeout(browser.PATIENCE * 1000)
            student = Student(context.pages[0], host).open(EXERCISES)
            student.check("q_value")
            time.sleep(READING)
            yield student.open("search")


def print_waits(times: Measured) -> None:
    print("| Wait | Version 0.2 | This version | Ratio | Least in a round | In processor time |")
    print("|---|---|---|---|---|---|")
    for name in CASES:
        (old, old_spent), (new, new_spent) = (medians(times[name, side]) for side in (0, 1))
        least = min(a[0] / b[0] for a, b in zip(times[name, 0], times[name, 1], strict=True))
        ratios = f"**{old / new:.1f}x** | {least:.1f}x | {old_spent / new_spent:.1f}x"
        print(f"| {name} | {old:.2f} s | {new:.2f} s | {ratios} |")


def print_smoothness(times: Measured) -> None:
    print(f"| Site | Frames a second | Frames over {LATE} ms | Longest frame | In any round |")
    print("|---|---|---|---|---|")
    for side, site_name in enumerate(["Version 0.2", "This version"]):
        rate, late, longest = medians(rounds := times["Scrolling", side])
        worst = max(one[2] for one in rounds)
        print(f"| {site_name} | {rate:.0f} | {late:g} | {longest:.0f} ms | {worst:.0f} ms |")


def medians(rounds: list[Any]) -> list[float]:
    return [median(column) for column in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, help="this version's site, if it is already built")
    parser.add_argument("--released", type=Path, help="version 0.2's, if it is already built")
    parser.add_argument("--rounds", type=int, default=3, help="the median of these is shown")
    options = parser.parse_args()
    times: Measured = defaultdict(list)
    with TemporaryDirectory() as scratch, sync_playwright() as playwright, ExitStack() as stack:
        if not options.site:
            site(Path(scratch))
        folders = [options.released or released_site("6c5dce5"), options.site or Path(scratch)]
        students = [stack.enter_context(student_with_python(playwright, x)) for x in folders]
        for name, case in [*CASES.items(), ("Scrolling", smoothness)] * options.rounds:
            for side, student in enumerate(students):
                times[name, side].append(case(student))
                print(time.strftime("%X"), name, side, times[name, side][-1], file=sys.stderr)
                student.open("search")
    print_waits(times)
    print()
    print_smoothness(times)


if __name__ == "__main__":
    main()
