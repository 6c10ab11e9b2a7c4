"""Start students' processes.

On Linux each comes from a fork server, which has done the imports already. That server is
started afresh with a bare environment, and no submission ever passes through it, so a fork
inherits nothing of the instructor's, a classmate's or the bank's. The WebAssembly sandbox starts
a new Deno for each, and an unconfined one on another system starts a new Python.
"""

import atexit
import gc
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

import psutil

from rlcourse.commands.grade.run.wasm import runtime

Streams = tuple[IO[bytes], IO[bytes]]
"""A stream of requests to a process, and the stream of its replies."""
DENO_LOG = "deno.log"
"""The file, in the scratch folder, that takes Deno's own error messages."""

_DETACHED: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}
"""Keeps Ctrl+C from a child, whose death would otherwise be recorded as the student's crash."""
_idle_servers: SimpleQueue[socket.socket] = SimpleQueue()


def start(job: dict[str, Any]) -> AbstractContextManager[Streams]:
    """A native process that serves this job, and is gone when the `with` block ends."""
    return _forked(job) if sys.platform == "linux" else _spawned(job)


def start_wasm(job: dict[str, Any]) -> AbstractContextManager[Streams]:
    """The same, in the WebAssembly sandbox."""
    folder = runtime.runtime()
    with Path(job["scratch"], DENO_LOG).open("wb") as log:
        process = subprocess.Popen(
            runtime.command(folder, "serve", memory=job["memory"]),
            cwd=folder,
            env=runtime.environment(job["scratch"]),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            **_DETACHED,
        )
    return _supervised(process, job["scratch"])


def _python(role: str, home: str, **streams: Any) -> subprocess.Popen[bytes]:
    kept = {
        name: os.environ[name] for name in ("LD_LIBRARY_PATH", "SYSTEMROOT") if name in os.environ
    }
    threads = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
    fixed = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONBREAKPOINT": "0", "IPYTHONDIR": home}
    path = os.pathsep.join(os.path.abspath(entry) for entry in sys.path)  # noqa: PTH100
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, role],
        env={**kept, **threads, **fixed, "PYTHONPATH": path},
        **_DETACHED,
        **streams,
    )


def _spawned(job: dict[str, Any]) -> AbstractContextManager[Streams]:
    pipe = subprocess.PIPE
    process = _python(json.dumps(job), job["scratch"], stdin=pipe, stdout=pipe)
    return _supervised(process, job["scratch"])


@contextmanager
def _supervised(process: subprocess.Popen[bytes], scratch: str) -> Iterator[Streams]:
    """Give a process's streams. It is killed when the block ends, or if the grader is."""
    assert process.stdin and process.stdout
    try:
        _reaper().write(json.dumps([process.pid, scratch]).encode() + b"\n")
        yield process.stdin, process.stdout
    finally:
        process.kill()
        process.wait()
        process.stdout.close()
        with suppress(OSError):  # a request may still be in its buffer
            process.stdin.close()


@cache
def _reaper() -> IO[bytes]:
    """Start reaper.py, and return its input."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("reaper.py"))]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, **_DETACHED)
    assert process.stdin
    atexit.register(process.wait)
    atexit.register(process.stdin.close)
    return process.stdin


@contextmanager
def _forked(job: dict[str, Any]) -> Iterator[Streams]:
    try:
        server = _idle_servers.get_nowait()
    except Empty:
        server, far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with far_end:
            process = _python("server", tempfile.mkdtemp(prefix="rlcourse-"), stdin=far_end)
        atexit.register(process.wait)
        atexit.register(server.close)
    near, far = socket.socketpair()
    with near, near.makefile("wb") as requests, near.makefile("rb") as replies:
        with far:
            socket.send_fds(server, [json.dumps(job).encode()], [far.fileno()])
        try:
            yield requests, replies
        finally:
            server.send(b"end")
            if server.recv(32):
                _idle_servers.put(server)


def _fork_server() -> None:
    """Fork for each job. End the child when told to, or when the grader itself has gone."""
    from rlcourse.commands.grade.run import confine, kernel

    kernel.warm_up()
    shutil.rmtree(os.environ.pop("IPYTHONDIR"))
    grader = socket.socket(fileno=0)
    while (message := socket.recv_fds(grader, 200_000, 1))[0]:
        job, channel = json.loads(message[0]), message[1][0]
        if job["confined"]:
            confine.prepare(tuple(job["private"]))
        gc.freeze()  # or each child's garbage collector would copy all of these pages
        if (pid := os.fork()) == 0:
            try:
                os.setsid()
                _serve(job, channel, os.dup(channel))
            finally:
                os._exit(0)
        os.close(channel)
        try:
            grader.recv(32)
        finally:
            os.kill(pid, signal.SIGKILL)
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)  # unconfined, it may have had children
            os.waitpid(pid, 0)
            with suppress(RecursionError):
                shutil.rmtree(job["scratch"], ignore_errors=True)
        grader.send(b"gone")


def _serve(job: dict[str, Any], requests: int, replies: int) -> None:
    """Run the kernel in this process, under the job's limits."""
    from rlcourse.commands.grade.run import confine, kernel

    def restrict() -> None:
        if sys.platform != "win32":
            import resource

            limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: job["disk"]}
            limits[resource.RLIMIT_NOFILE] = 64
            if sys.platform == "linux":
                limits[resource.RLIMIT_AS] = psutil.Process().memory_info().vms + job["memory"]
            for kind, limit in limits.items():
                resource.setrlimit(kind, (limit, limit))
        if job["confined"]:
            confine.confine(Path(job["scratch"]), tuple(job["private"]))

    kernel.serve(job["scratch"], os.getpid(), requests, replies, restrict)


if __name__ == "__main__":
    if sys.argv[1] == "server":
        with suppress(ConnectionError):
            _fork_server()
    else:
        _serve(json.loads(sys.argv[1]), os.dup(0), os.dup(1))
    os._exit(0)
