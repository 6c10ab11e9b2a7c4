"""Lesson 00: a tank that keeps a share of its water each day, and when it passes a mark."""

from math import ceil, log

import numpy as np

from rlcourse.explorers import Explorer, Frame, Slider
from rlcourse.messages import say
from rlcourse.plots import chart
from rlcourse.plots.svg import number


def view(keeps: float, mark: float) -> Frame:
    exact = log(mark) / log(keeps)
    day = ceil(round(exact, 9))  # a power that meets the mark exactly needs no further day
    days = np.arange(max(30, day + 5) + 1)
    curves = {
        say("powers.left"): (days, keeps**days),
        say("powers.mark"): ([0, days[-1]], [mark, mark]),
    }
    caption = say(
        "powers.crossing", mark=number(mark), keeps=number(keeps), exact=number(exact), day=day
    )
    return Frame(chart(curves, x=say("powers.days"), y_range=(0, 1.05)), caption)


def explorer() -> Explorer:
    return Explorer(
        view,
        Slider("keeps", say("powers.keeps"), 0.5, 0.99, 0.01, 0.9),
        Slider("mark", say("powers.mark"), 0.05, 0.95, 0.05, 0.5),
    )
