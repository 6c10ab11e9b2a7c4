"""A week of an instructor's own homework, as Moodle sends it, and the desk that marks it."""

import re
import subprocess
import sys
from base64 import b64encode
from contextlib import contextmanager
from io import BytesIO

from grading.classroom import zipped
from grading.homework import assigned, master
from grading.term import worksheet
from matplotlib.figure import Figure

MASTER = [
    "md:## A reward for ever\n\nWrite `forever(reward, gamma)`.",
    """def forever(reward, gamma):
    return reward / (1 - gamma)

rl.ask.function(
    forever,
    points=6,
    cases=[(1, 0.5), (3, 0.8)],
    hidden=[(7, 0.25), (-2, 0.9)],
    mistakes={"The first reward counts in full.": lambda r, g: g * r / (1 - g)},
)""",
    "md:## Why discount?\n\nGive one reason to choose $\\gamma < 1$, and one danger.\n\n"
    "### BEGIN SOLUTION\nThe return stays finite: $|G| \\le \\frac{R_{\\max}}{1-\\gamma}$. "
    "But a distant goal may count for too little.\n### END SOLUTION",
    'rl.ask.written("why", points=4)',
]
RIGHT = "def forever(reward, gamma):\n    return reward / (1 - gamma)"
LATE_START = "def forever(reward, gamma):\n    return gamma * reward / (1 - gamma)"
LATE_START_TOO = "def forever(r, g):\n    total = r / (1 - g)\n    return total - r"
ODD = "def forever(reward, gamma):\n    return reward + 100"
PICTURED = r"""With $\gamma < 1$ the **return is bounded**:

$$|G| \le \sum_{t=0}^{\infty} \gamma^t R_{\max} = \frac{R_{\max}}{1 - \gamma}$$

| $\gamma$ | horizon |
|---|---|
| 0.9 | 10 |
| 0.99 | 100 |

The danger is that a far goal fades, as my plot shows.

![plot](attachment:plot.png)"""
SCRIPTED = (
    'It converges. <img src="missing.png" onerror="document.title = \'ran\'">'
    "<script>document.title = 'ran'</script>"
)
CLASS = {  # each participant's number: their name, their function and their essay
    1: ("Omar Ali", RIGHT, PICTURED),
    2: ("মিতা রায়", RIGHT, "$\\gamma$ ছোট হলে যোগফল সসীম থাকে। বিপদ: দূরের লক্ষ্য চোখে পড়ে না।"),
    3: ("Joy Barua", LATE_START, "Sums stay finite, though the robot grows impatient."),
    4: ("Sadia Islam", LATE_START_TOO, "Sooner is surer. Yet patience sometimes pays."),
    5: ("Tanvir Hasan", RIGHT, "Late but sure: the update contracts, and far prizes fade."),
    6: ("Nusrat Jahan", LATE_START, "Money today beats money tomorrow."),
    7: ("Arif Khan", ODD, SCRIPTED),
    8: ("Lina Das", RIGHT, "An episode may end at any move, so the future is uncertain."),
    9: ("Rafi Ahmed", RIGHT, "Because the lesson told us so."),
    10: ("Puja Sen", RIGHT, "Fewer sweeps are needed; the policy can be short-sighted."),
    11: ("Imran Kabir", RIGHT, "Without it, loops with rewards never settle."),
    12: ("Tania Akter", RIGHT, "Drafted: it keeps values finite, at the price of myopia."),
}
LATE, DRAFT, ABSENT = 5, 12, 13


def plot():
    figure, stream = Figure(figsize=(3.6, 1.8), layout="constrained"), BytesIO()
    figure.subplots().plot([0.9**t for t in range(40)])
    figure.savefig(stream, format="png")
    return b64encode(stream.getvalue()).decode()


def answered(handout, number, function, essay):
    work = handout.copy().write("forever", function).write("why", essay)
    if "attachment:" in essay:
        work.cells[work.index("why")]["attachments"] = {"plot.png": {"image/png": plot()}}
    if any(cell["id"] == "student_id" for cell in work.cells):
        work.write("student_id", f'student_id = "s{number}@uni.example"')
    return work


def write_week(folder):
    """Write hw.ipynb, week.zip and worksheet.csv. Moodle's maximum is 20, and ours is 10."""
    handout = assigned(master(folder, *MASTER))
    files, people = {}, []
    for number, (name, function, essay) in CLASS.items():
        work = answered(handout, number, function, essay)
        files[f"{name}_{number}_assignsubmission_file/hw.ipynb"] = work
        line = {"time": "Saturday, 2 January 2027, 7:35 PM"}
        if number == LATE:
            line["time"] = "Tuesday, 5 January 2027, 2:05 AM"
            line["status"] = "Submitted for grading - 1 day 6 hours late"
        if number == DRAFT:
            line["status"] = "Draft (not submitted)"
        people.append((number, name, f"s{number}@uni.example", line))
    people.append((ABSENT, "Kamal Uddin", "s13@uni.example", {"status": "No submission"}))
    (folder / "week.zip").write_bytes(zipped(files))
    (folder / "worksheet.csv").write_text(worksheet(*people, most="20.00"), encoding="utf-8")


@contextmanager
def desk(out, launch=False):
    """Run the manual's command, and give its process and the link that it prints."""
    command = [sys.executable, "-m", "rlcourse", "review", str(out)]
    command += [] if launch else ["--no-launch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            lines = iter(process.stdout.readline, "")
            yield process, next(m[0] for line in lines if (m := re.search(r"http://\S+", line)))
        finally:
            process.terminate()
