"""Python starts ahead of the first tap, from a snapshot, and only if it is on the device."""

import re

import large_integers
from playwright.sync_api import expect
from website.student import EXERCISES, LESSON, words

CACHE = "(await caches.open('rlcourse /course/ snapshot'))"
SNAPSHOT = f"""async () => {{
    for (;; await new Promise(resolve => setTimeout(resolve, 100))) {{
        const [kept] = await {CACHE}.keys();
        if (kept) return kept.url;
    }}
}}"""
DAMAGE = f"async address => {CACHE}.put(address, new Response('damaged'))"
EVICT = """async () => {
    const cache = await caches.open("rlcourse /course/");
    for (const kept of await cache.keys())
        if (kept.url.includes("libraries")) await cache.delete(kept);
}"""
DRAWS = """import random, numpy as np
print(random.random(), np.random.rand(), np.random.default_rng().random())
print(np.fft.fft([1, 1])[0].real, np.linalg.solve([[2]], [6])[0])"""


def test_a_restored_python_is_whole_draws_afresh_and_outlives_a_damaged_snapshot(student, host):
    page = student.open(LESSON).page
    student.until_kept()
    assert not page.workers and not any("pyodide" in path for path in host.asked)
    cell = student.add_below(student.cell(having="set_language"), DRAWS)
    drawn = []
    for visit in range(4):
        student.press(cell, "run")
        expect(cell.locator(".outputs")).to_contain_text("2.0 3.0")
        drawn += cell.locator(".outputs").inner_text().split()[:3]
        address = page.evaluate(SNAPSHOT)
        if visit == 2:
            page.evaluate(DAMAGE, address)
        with page.expect_worker():  # with no tap
            student.reload()
    assert len(set(drawn)) == len(drawn)

    with page.expect_worker():
        student.open(EXERCISES)
    assert not page.locator(".status:not(:empty), .outputs .message").count()


def test_integers_have_the_values_of_a_64_bit_computer_or_say_why_not(student):
    code = "\n".join(map(large_integers.assertion, ["a ** 2", "np.arange(5) * 10**9", "n * n"]))
    top = student.open(LESSON).cell(having="set_language")
    cell = student.add_below(top, f"{code}\nprint('all the same')\na *= a")
    for _ in ("afresh", "from the snapshot"):
        student.press(cell, "run")
        expect(cell.locator(".outputs")).to_contain_text("all the same")
        expect(cell.locator(".outputs")).to_contain_text(words("large_integer"))
        student.page.evaluate(SNAPSHOT)
        student.reload()


def test_python_comes_only_when_asked_for_within_10_mb_and_only_once(student, host):
    def fetched():
        return [path for path in host.asked if re.search("/(pyodide|python_|libraries)", path)]

    for name in ("index", LESSON, EXERCISES):
        student.open(name).until_kept()
    cell = student.cell("q_value")
    cell.locator("[name=check]").tap()
    cell.locator("[name=accept]").wait_for()
    student.reload().until_kept()  # an offer that is not taken is no consent
    assert not fetched() and not student.page.workers

    before = host.sent
    student.check("q_value")
    student.page.evaluate(SNAPSHOT)
    assert 5e6 < host.sent - before < 10e6

    host.asked.clear()
    student.open(LESSON).until_kept()
    student.open(EXERCISES).check("q_value")
    assert not fetched()

    student.page.evaluate(EVICT)  # as a phone that is short of room may do
    student.reload().until_kept()
    cell.locator("[name=check]").tap()
    cell.locator("[name=accept]").wait_for()
    assert not fetched() and not student.page.workers
