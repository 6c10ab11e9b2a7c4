"""Python starts ahead of the first tap, from a snapshot, and only if it is on the device."""

from playwright.sync_api import expect
from website.student import EXERCISES, LESSON

CACHE = "(await caches.open('rlcourse /course/ snapshot'))"
SNAPSHOT = f"""async () => {{
    for (;; await new Promise(resolve => setTimeout(resolve, 100))) {{
        const [kept] = await {CACHE}.keys();
        if (kept) return kept.url;
    }}
}}"""
DAMAGE = f"async address => {CACHE}.put(address, new Response('damaged'))"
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
