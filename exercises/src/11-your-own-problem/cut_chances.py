"""Transition probabilities, estimated by counting."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from numpy.random import Generator

from rlcourse.bank.source import Source
from rlcourse.checks.exercise import Case
from rlcourse.checks.mistake import Swap

source = Source.of(__file__)

Diary = list[str]


def cut_chances(
    diary: Diary,
    *,
    pairs: Callable[[Diary], Iterable[tuple[str, str]]] = pairwise,
    out_of: Callable[[Diary, str, Diary], int] = lambda following, today, diary: len(following),
    extra: int = 0,
) -> tuple[float, ...]:
    def chance(today: str) -> float:
        following = [second for first, second in pairs(diary) if first == today]
        return (following.count("cut") + extra) / (out_of(following, today, diary) + 2 * extra)

    return chance("cut"), chance("clear")


def _counted_in_text(diary: Diary) -> tuple[float, ...]:
    text = "".join("x" if evening == "cut" else "o" for evening in diary)
    return tuple(text.count(f"{today}x") / text[:-1].count(today) for today in "xo")


def cases(rng: Generator) -> Iterator[Case]:
    """The first and last evenings differ, so that reading a diary backwards shows."""
    yield {"diary": ["cut", "cut", "clear", "clear", "clear", "cut"]}
    for length, first, last in ((4, "clear", "cut"), (7, "cut", "clear"), (16, "clear", "cut")):
        middle = rng.choice(["cut", "clear"], length).tolist()
        yield {"diary": [first, first, last, *middle, last]}
    yield {"diary": ["cut"] * 4 + ["clear"] * 3}


EXERCISE = source.exercise(
    reference=cut_chances,
    cases=cases,
    mistakes=[
        source.mistake(
            "overall_share",
            lambda diary: (diary.count("cut") / len(diary),) * 2,
            lambda diary: (diary.count("cut") / len(diary), diary.count("clear") / len(diary)),
        ),
        source.mistake(
            "last_evening", Swap(out_of=lambda following, today, diary: diary.count(today))
        ),
        source.mistake(
            "all_pairs",
            Swap(out_of=lambda following, today, diary: len(diary) - 1),
            Swap(out_of=lambda following, today, diary: len(diary)),
        ),
        source.mistake("not_divided", Swap(out_of=lambda following, today, diary: 1)),
        source.mistake("wraps_round", Swap(pairs=lambda diary: pairwise([diary[-1], *diary]))),
        source.mistake("backwards", Swap(diary=lambda diary: diary[::-1])),
        source.mistake(
            "pair_missed",
            Swap(pairs=lambda diary: zip(diary[::2], diary[1::2], strict=False)),
            Swap(pairs=lambda diary: pairwise(diary[:-1])),
            Swap(pairs=lambda diary: pairwise(diary[1:])),
        ),
        source.mistake("added_one", Swap(extra=1)),
        source.mistake(
            "stays_clear", Swap(then=lambda chances, diary: (chances[0], 1 - chances[1]))
        ),
        source.mistake("swapped", Swap(then=lambda chances, diary: chances[::-1])),
        source.mistake("past_the_end", raises=r"(?s)^IndexError: list index.*\+ ?1\]"),
        source.mistake("overlaps_missed", _counted_in_text),
    ],
)
