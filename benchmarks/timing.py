"""How benchmarks/solve.py times a call, and finds the fastest of several methods.

Each method runs in a forked process that stops itself once it has taken longer than the best time
so far, so a hopeless method costs no more than a good one. Forking needs Linux or macOS.
"""

import multiprocessing
import signal
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

LONGEST = 10.0  # seconds; if no method finishes in this time, a ratio is a lower bound
PEER_TOL = 1e-5  # a peer is asked for 1e-6, but its answer still counts if it is this close

# A method is a function that gets ready, untimed, and returns the call to time and its reader.
Method = Callable[[], tuple[Callable[[], Any], Callable[[Any], Any]]]


class Clock:
    """The time on the wall, unless told otherwise."""

    now, timer = time.perf_counter, signal.ITIMER_REAL

    @classmethod
    def count_processor_time(cls) -> None:
        cls.now, cls.timer = time.process_time, signal.ITIMER_PROF


def best_time(method: Method, limit: float = 0) -> tuple[float, Any]:
    """The best of a few calls, and the answer. A first call past `limit` ends the process."""
    times: list[float] = []
    began = Clock.now()
    while not times or Clock.now() - began < (0.1 if len(times) > 2 else 0.7):
        call, read = method()
        signal.setitimer(Clock.timer, 0 if times else limit)
        start = Clock.now()
        answer = call()
        times.append(Clock.now() - start)
        signal.setitimer(Clock.timer, 0)
    return min(times[1:] or times), read(answer)  # an armed timer makes processor time coarse


def timed(function: Callable, *arguments: Any, **options: Any) -> tuple[float, Any]:
    """`best_time` of a call with nothing to get ready."""
    return best_time(lambda: (partial(function, *arguments, **options), lambda answer: answer))


def in_fork(job: Callable[[], Any]) -> Any:
    """What the job returns, or None if it ran out of time."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=lambda: sender.send(job()))
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        process.join()
        if -process.exitcode not in (signal.SIGALRM, signal.SIGPROF):
            raise
        return None
    finally:
        process.join()


def fastest(
    methods: dict[str, Method], exact: np.ndarray, tol: float = PEER_TOL
) -> tuple[float, str]:
    """The time and name of the fastest method that gets the right answer."""
    best, winner, wrong = LONGEST, "none finished", []
    for name, method in methods.items():
        # A first call is slower than the rest, so it is given some grace.
        if found := in_fork(partial(best_time, method, best + min(best, 0.3) + 0.02)):
            if not np.abs(found[1] - exact).max() <= tol:
                wrong.append(name)
            elif found[0] < best:
                best, winner = found[0], name
    return best, winner + (f" (wrong: {', '.join(wrong)})" if wrong else "")
