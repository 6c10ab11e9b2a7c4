"""Time `rlcourse grade` against `nbgrader autograde`, whole command against whole command.

Both grade the same class into an empty gradebook, and must give the same scores. Of every five
students two are right, one has a wrong value, one a wrong function, and one left an exercise
blank. No two notebooks are the same, so no result is reused. `rlcourse grade` also writes the
feedback and the report, which nbgrader leaves to other commands. CPU time includes all children.

    python benchmarks/grade.py            # a class of 40
    python benchmarks/grade.py --scale    # rlcourse alone, from 250 to 2,000 submissions
    python benchmarks/grade.py --term     # rlcourse alone, ten weeks of 100 students in one folder
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

NAME = "02-bellman-update"
SOLUTIONS = Path(__file__).parents[1] / "solutions" / "en" / f"{NAME}.ipynb"
EDITS = [
    ("", ""),
    ("", ""),
    ("wave_arrival = 7", "wave_arrival = 5"),
    ("return V, sweeps", "return V, sweeps - 1"),
    ("wave_arrival = 7", "wave_arrival = ..."),
]


def write_class(root, size):
    """The released notebook, with each student's answers typed into it."""
    solved = {cell["id"]: cell for cell in json.loads(SOLUTIONS.read_bytes())["cells"]}
    handed_out = SOLUTIONS.parents[2] / "exercises" / "en" / SOLUTIONS.name
    for number in range(size):
        notebook = json.loads(handed_out.read_bytes())
        for cell in notebook["cells"]:
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                answer = "".join(solved[cell["id"]]["source"]).replace(*EDITS[number % len(EDITS)])
                cell["source"] = f"# student {number}\n{answer}"
        path = root / "submitted" / f"student{number}" / NAME / SOLUTIONS.name
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(notebook), encoding="utf-8")


def run(command, root):
    """Seconds by the clock, seconds of CPU, and the peak MB of the largest process."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    start = time.perf_counter()
    with (root / "log").open("wb") as log:
        process = subprocess.Popen(
            command.split(), cwd=root, env={**os.environ, "PATH": path}, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit((root / "log").read_text(encoding="utf-8"))
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def scores(path, student):
    with path.open(encoding="utf-8") as file:
        return {row[student]: float(row["score"]) for row in csv.DictReader(file)}


def compare(root):
    write_class(root, 40)
    (root / "source" / NAME).mkdir(parents=True)
    shutil.copy(SOLUTIONS, root / "source" / NAME)
    run(f"nbgrader generate_assignment {NAME}", root)
    stock = run(f"nbgrader autograde {NAME}", root)
    run("nbgrader export --to stock.csv", root)
    expected = scores(root / "stock.csv", "student_id")
    write_class(root / "first", 1)  # the sandbox is fetched and prepared once, and not timed
    run("rlcourse grade submitted --out out --sandbox wasm", root / "first")
    print(f"{'':31}{'seconds':>8}{'CPU':>8}{'speed-up':>10}{'in CPU':>8}")
    print(f"{'nbgrader autograde':31}{stock[0]:8.1f}{stock[1]:8.1f}")
    for number, options in enumerate(("", " --jobs 1", " --sandbox wasm")):
        ours = run(f"rlcourse grade submitted --out out{number}{options}", root)
        assert scores(root / f"out{number}" / "grades.csv", "student") == expected
        ratios = f"{stock[0] / ours[0]:9.1f}x{stock[1] / ours[1]:7.1f}x"
        print(f"{'rlcourse grade' + options:31}{ours[0]:8.1f}{ours[1]:8.1f}{ratios}")


def scale(root):
    print(f"{'submissions':>11}{'seconds':>9}{'CPU':>8}{'CPU ms each':>13}{'peak MB':>9}")
    for size in (250, 500, 1000, 2000):
        write_class(root / str(size), size)
        seconds, cpu, memory = run("rlcourse grade submitted --out out", root / str(size))
        assert sum(scores(root / str(size) / "out/grades.csv", "student").values()) == 9 * size
        print(
            f"{size:11}{seconds:9.1f}{cpu:8.1f}{1000 * cpu / size:13.0f}{memory:9.0f}", flush=True
        )


def term(root):
    """Each week's time in the term's folder, and the last week's time in a folder of its own."""
    print(f"{'week':38}{'CPU':>8}")
    for source in sorted(SOLUTIONS.parent.glob("[0-9]*.ipynb"))[:10]:
        notebook = json.loads(source.read_bytes())
        (root / source.stem).mkdir()
        for number in range(100):
            notebook["cells"][0]["source"] = f"Student {number}"
            path = root / source.stem / f"student{number}.ipynb"
            path.write_text(json.dumps(notebook), encoding="utf-8")
        cpu = run(f"rlcourse grade {source.stem} --out term", root)[1]
        print(f"{source.stem:38}{cpu:8.1f}", flush=True)
    cpu = run(f"rlcourse grade {source.stem} --out alone", root)[1]
    print(f"{source.stem + ', by itself':38}{cpu:8.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--scale", action="store_true", help="Measure growth with class size.")
    parser.add_argument("--term", action="store_true", help="Measure growth over a term.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (scale if options.scale else term if options.term else compare)(Path(folder))
