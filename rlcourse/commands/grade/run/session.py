"""A kernel that survives crashes: a new process replays every request but the one that failed."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any, get_args

from rlcourse.checks.attempt import MAX_PRINTED, SECONDS, Attempt, Trouble
from rlcourse.checks.plain_data import MAX_DEPTH, MAX_ITEMS
from rlcourse.commands.grade.notes import Ungradable
from rlcourse.commands.grade.run.sandbox import Sandbox, Settings, Stopped, sandbox

MAX_STARTS = 50
MAX_TIMEOUTS = 40
"""A whole notebook may use this many times the time of one statement."""
_CAUSES = {"MemoryError": "memory", "SystemExit": "exit", "OutputLimit": "output"}
_ERROR = {"error": str, "outside": bool, "line": str, "advice": str}
_REPLY_TYPES: dict[str, dict[str, type]] = {
    "load": {**_ERROR, "checks": list},
    "run": {**_ERROR, "defined": list, "shadowed": bool},
    "call": {name: type(default) for name, default in vars(Attempt()).items()}
    | {"value": object, "borrow": str, "arguments": list},
}
Lender = Callable[[int, str, list[Any]], list[Any]]
"""From the number of a case, a helper's name and its packed arguments, to the reply."""


class Session(ExitStack):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.history: list[list[Any]] = []
        self.sandboxes: list[Sandbox] = []
        self.alive = False

    def do(self, *request: Any) -> dict[str, Any]:
        """Send a request and return the reply. It is replayed after any later crash."""
        reply = self._ask(request[0], list(request), self.settings.timeout)
        self.history.append(list(request))
        return reply

    def call(
        self, name: str, cases: str, seconds: float, lent: list[str], lender: Lender
    ) -> Iterator[Attempt]:
        """Try an answer on each case. If it won't stop when its time is up, it is killed.

        Each call that it makes of a `lent` function comes back here, for `lender` to answer.
        """
        seconds = min(seconds, self.settings.timeout)
        request: list[Any] | None = ["call", name, cases, seconds, lent]
        number, lending = 0, 0.0
        while reply := self._ask("call", request, 1.2 * seconds):
            if "borrow" not in reply and "arguments" not in reply:
                request, number = None, number + 1
                yield Attempt(**reply)
            elif reply.get("borrow") in lent and lending < 2 * SECONDS:
                began = time.thread_time()
                request = lender(number, reply["borrow"], reply.get("arguments", []))
                lending += time.thread_time() - began
            else:
                raise self.stop("time" if lending else "crash")

    def stop(self, cause: str) -> Stopped:
        """Abandon this process, so that the next request starts another. Returns the error."""
        self.alive = False
        return Stopped(cause)

    def _ask(self, kind: str, request: list[Any] | None, seconds: float) -> dict[str, Any]:
        if not self.alive:
            self._start()
        if sum(process.used for process in self.sandboxes) > MAX_TIMEOUTS * self.settings.timeout:
            raise Ungradable("stopped.often")
        try:
            reply = self.sandboxes[-1].ask(request, seconds) or {}
        except Stopped as stopped:
            raise self.stop(str(stopped)) from None
        if not _is_valid(reply, _REPLY_TYPES.get(kind, {})):
            raise self.stop("crash")
        if limit_named_by(reply.get("error") or reply.get("detail", "")) == "memory":
            raise self.stop("memory")  # what it filled may still be held
        return reply

    def _start(self) -> None:
        self.close()
        if len(self.sandboxes) == MAX_STARTS:
            raise Ungradable("stopped.often")
        self.sandboxes.append(self.enter_context(sandbox(self.settings)))
        try:
            for request in self.history:
                self.sandboxes[-1].ask(request, 2 * self.settings.timeout)
        except Stopped:
            raise Ungradable("stopped.often") from None
        self.alive = True


def limit_named_by(error: str) -> str:
    """Return "memory", "exit" or "output" if an error's text is of that kind, or else ""."""
    return _CAUSES.get(error.partition(":")[0], "")


def _is_valid(reply: Any, shape: dict[str, type]) -> bool:
    """Whether a reply has the types in `shape`, and is within the limits on size."""
    return (
        isinstance(reply, dict)
        and all(isinstance(value, shape.get(key, ())) for key, value in reply.items())
        and reply.get("problem", "") in get_args(Trouble)
        and all(isinstance(names, list) for names in reply.get("checks", ()))
        and ("borrow" in reply or _is_small(list(reply.values())))  # a loan has its own limit
    )


def _is_small(level: list[Any]) -> bool:
    """Whether JSON values are within the limits on depth, count and length."""
    room = 3 * MAX_ITEMS  # a tuple is written as two containers
    for _ in range(2 * MAX_DEPTH + 4):
        room -= len(level)
        if room < 0 or any(
            (isinstance(item, str) and len(item) > MAX_PRINTED)
            or (isinstance(item, int) and item.bit_length() > 1000)
            for item in level
        ):
            return False
        nested = [item for item in level if isinstance(item, list | dict)]
        level = [x for item in nested for x in (item.values() if isinstance(item, dict) else item)]
        if not level:
            return True
    return False
