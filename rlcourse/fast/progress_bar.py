"""A progress bar that appears only once a solve has taken a while."""

import math
import time
from typing import Any

from rlcourse.messages import say

DELAY = 1.0  # seconds
LAYOUT = "{l_bar}{bar}| {elapsed}"


class ProgressBar:
    """Shows how far the change in the values has fallen towards `aim`, on a log scale."""

    def __init__(self, aim: float, wanted: bool) -> None:
        self.aim, self.largest = aim, 2 * aim
        self.due = time.monotonic() + DELAY if wanted else math.inf
        self.bar: Any = None

    def report(self, change: float) -> None:
        self.largest = max(self.largest, change)
        if time.monotonic() < self.due:
            return
        if self.bar is None:
            from tqdm.auto import tqdm

            self.bar = tqdm(desc=say("solve.solving"), total=100, leave=False, bar_format=LAYOUT)
        top, now, end = map(math.log, (self.largest, max(change, self.aim), self.aim))
        self.bar.update(max(0, int(100 * (top - now) / (top - end)) - self.bar.n))

    def close(self) -> None:
        if self.bar is not None:
            self.bar.update(100 - self.bar.n)  # a notebook leaves an unfinished bar on show, in red
            self.bar.close()
