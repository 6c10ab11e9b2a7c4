"""Numbers, times and names, as an instructor types them."""

import re
from datetime import datetime

from rlcourse.commands.grade.results.pages import number
from rlcourse.messages import say

_NUMBER = re.compile(r"[+-]?(\d{1,6}([.,]\d*)?|[.,]\d+)")  # \d takes Bengali digits, as float does
_THOUSANDS = re.compile(r"[+-]?[^\D0০]\d{0,2},\d{3}")


class Refused(ValueError):
    """An edit that was not saved. Its message tells the instructor why."""


def read_number(text: str, least: float, most: float) -> float:
    """The value of 2.5, 2,5 or ২.৫. Anything else, or a value out of range, is refused."""
    typed = text.strip().replace("−", "-")
    if not _NUMBER.fullmatch(typed) or _THOUSANDS.fullmatch(typed):
        raise Refused(say("desk.refused.number", text=text.strip()[:40]))
    value = float(typed.replace(",", "."))
    if not least <= value <= most:
        raise Refused(say("desk.refused.range", text=typed, least=number(least), most=number(most)))
    return value + 0.0  # -0 is 0


def read_time(text: str) -> str:
    """A date box's value, as this machine's local time in ISO form."""
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None).isoformat()
    except ValueError:
        raise Refused(say("desk.refused.time")) from None


def read_name(text: str) -> str:
    if not (name := " ".join(text.split())):
        raise Refused(say("desk.refused.empty"))
    return name
