"""A small process that ends students' processes, and deletes their folders, if the grader dies.

The grader writes a line to it for each process that it starts. Its input ends when the grader does.
"""

import json
import shutil
import sys
from contextlib import suppress

import psutil

if __name__ == "__main__":
    watched: dict[psutil.Process, str] = {}
    for line in sys.stdin:
        pid, scratch = json.loads(line)
        watched = {process: folder for process, folder in watched.items() if process.is_running()}
        with suppress(psutil.Error):
            watched[psutil.Process(pid)] = scratch
    for process, folder in watched.items():
        with suppress(psutil.Error):  # psutil never mistakes a new process with the same id for it
            for member in (*process.children(recursive=True), process):
                member.kill()
            process.wait(2)
        shutil.rmtree(folder, ignore_errors=True)
