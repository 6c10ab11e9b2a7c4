"""A student's process as the grader sees it: ask it things, and stop it at the limits."""

import json
import os
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

import psutil
from tqdm import tqdm

from rlcourse.commands.grade.run import launcher
from rlcourse.commands.grade.run.wasm.guest import SLOWDOWN

MAX_MEMORY = 2_000_000_000
MAX_DISK = 100_000_000
MAX_REPLY = 6_000_000
MAX_FILES = 1_000
MAX_THREADS = 200
MAX_START = 300
"""The seconds, by the clock, that a process has to start in. It usually needs about one."""
TICK = 0.05
IDLE = 0.02
"""A process that computes for less of a second than this is asleep, whatever its status says."""


@dataclass(frozen=True)
class Settings:
    """How every notebook of one assignment is run. `timeout` is for one statement, in seconds."""

    seed: int
    timeout: float
    confined: bool
    private: tuple[str, ...]
    """Paths that stay unreadable even if they lie among Python's own files."""
    master: str = ""
    """The text of the assignment's master, if it has one. It never reaches a student's process."""
    wasm: bool = False
    """Whether to use the WebAssembly sandbox even where Landlock works."""


class Stopped(Exception):
    """The process is gone. The argument is the cause: time, memory, disk or crash."""


class CannotConfine(OSError):
    """No sandbox can be started, so no notebook may be run."""


@contextmanager
def sandbox(settings: Settings) -> Iterator["Sandbox"]:
    """Start a student's process: under Landlock where that works, and otherwise in WebAssembly."""
    wasm = settings.confined and (settings.wasm or not landlock_works())
    with _process(settings, wasm) as box:
        watchdog = threading.Thread(target=box.watchdog, daemon=True)
        watchdog.start()
        try:
            yield box
        finally:
            box.finished.set()
            watchdog.join()
            with suppress(psutil.Error):
                box.process.kill()


@cache
def landlock_works() -> bool:
    """Whether a process that is confined with Landlock passes its own test of that."""
    if sys.platform != "linux":
        return False
    try:
        with _process(Settings(0, 1, confined=True, private=()), wasm=False):
            return True
    except CannotConfine as refusal:
        tqdm.write(f"Landlock fails here ({refusal.__cause__}). Using WebAssembly.", sys.stderr)
        return False


@contextmanager
def _process(settings: Settings, wasm: bool) -> Iterator["Sandbox"]:
    """Start a process in a new scratch folder, and wait until it says that it is confined."""
    with suppress(ConnectionError), ExitStack() as stack:
        folder = tempfile.TemporaryDirectory(prefix="rlcourse-", ignore_cleanup_errors=True)
        scratch = Path(stack.enter_context(folder)).resolve()
        private = [*settings.private, str(scratch.parent)]
        job = {"confined": settings.confined, "private": private, "scratch": str(scratch)}
        job |= {"memory": MAX_MEMORY, "disk": MAX_DISK}
        try:
            streams = stack.enter_context((launcher.start_wasm if wasm else launcher.start)(job))
            pid = _handshake(streams[1], scratch)
        except OSError as error:
            raise CannotConfine(
                f"The sandbox for students' code did not start, so grading has stopped: {error}"
            ) from error
        yield Sandbox(pid, streams, scratch, SLOWDOWN if wasm else 1)


def _handshake(replies: IO[bytes], scratch: Path) -> int:
    """Read a process's first reply, and return its id. Raises OSError if it is not confined.

    It gives its own id, since on Windows a virtual environment's python is only a launcher.
    """
    if not (line := _first_line(replies)):
        log = scratch / launcher.DENO_LOG
        said = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
        raise OSError(f"its process ended at once. {said[-2000:]}".strip())
    pid, refusal = json.loads(line)
    if refusal:
        raise OSError(refusal)
    return pid


def _first_line(replies: IO[bytes]) -> bytes:
    """Read a line, or b"" if the process has gone. Raises TimeoutError after MAX_START seconds."""
    lines: SimpleQueue[bytes] = SimpleQueue()

    def read() -> None:
        try:
            lines.put(replies.readline())
        except (OSError, ValueError):
            lines.put(b"")

    threading.Thread(target=read, daemon=True).start()  # Windows cannot poll a pipe
    try:
        return lines.get(timeout=MAX_START)
    except Empty:
        raise TimeoutError(f"its process gave no answer in {MAX_START} seconds.") from None


class Sandbox:
    """A student's running process. `watchdog` watches it from another thread."""

    def __init__(self, pid: int, streams: launcher.Streams, scratch: Path, slowdown: int) -> None:
        self.requests, self.replies = streams
        self.slowdown = slowdown
        self.process, self.scratch = psutil.Process(pid), scratch
        self.finished = threading.Event()
        self.cause = "crash"
        self.memory = self.process.memory_info().rss
        self.used = 0.0
        """Seconds of computing and of sleeping. Waiting for a busy processor is neither."""
        self.deadline: float | None = None

    def ask(self, request: list[Any] | None, seconds: float) -> Any:
        """Send a request, if there is one, and wait for the next reply."""
        self.deadline = self.used + seconds
        try:
            if request is not None:
                self.requests.write(json.dumps(request).encode() + b"\n")
                self.requests.flush()
            reply = json.loads(self.replies.readline(MAX_REPLY))
        except (OSError, ValueError, RecursionError):
            raise Stopped(self.cause) from None
        finally:
            self.deadline = None
        if self._fills_disk():  # or the watchdog might blame a later statement
            raise Stopped("disk")
        return reply

    def watchdog(self) -> None:
        """Kill the process if a request takes it past a limit."""
        with suppress(psutil.Error):
            before, asleep = self._cpu_time(), 0.0
            samples = deque([before], maxlen=round(1 / TICK))
            while not self.finished.wait(TICK):
                deadline = self.deadline
                samples.append(self._cpu_time())
                # On macOS and Windows, psutil calls a sleeping process running.
                idle = len(samples) == samples.maxlen and samples[-1] - samples[0] < IDLE
                if deadline and (idle or self.process.status() not in ("running", "disk-sleep")):
                    asleep += TICK
                self.used = (samples[-1] - before) / self.slowdown + asleep
                if cause := self._limit_exceeded(deadline):
                    self.cause = cause
                    self.process.kill()
                    break

    def _cpu_time(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def _limit_exceeded(self, deadline: float | None) -> str:
        if deadline and self.used > deadline:
            return "time"
        grown = self.process.memory_info().rss - self.memory
        if grown > MAX_MEMORY or self.process.num_threads() > MAX_THREADS:
            return "memory"
        return "disk" if self._fills_disk() else ""

    def _fills_disk(self) -> bool:
        try:
            sizes = list(islice(_sizes(self.scratch), MAX_FILES + 1))
        except OSError as error:  # a file may go while it is counted, but none may hide
            return not isinstance(error, FileNotFoundError)
        return len(sizes) > MAX_FILES or sum(sizes) >= MAX_DISK


def _sizes(folder: Path) -> Iterator[int]:
    folders = [str(folder)]
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                yield entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
