"""The ways in which a backup or a sweep goes wrong. Each replaces a part of `backups.Backup`."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, takewhile
from operator import itemgetter
from statistics import fmean

from rlcourse.bank.source import Source
from rlcourse.checks.general_mistakes import INTEGER_ARRAY
from rlcourse.checks.mistake import Mistake, Swap

from .backups import Outcome

source = Source.of(__file__)


def _up_to_done(outcomes: list[Outcome]) -> list[Outcome]:
    ends = [i for i, (_, _, _, done) in enumerate(outcomes) if done]
    return outcomes[: ends[0] + 1] if ends else outcomes


def _first_done(outcomes: list[Outcome], weighted: bool) -> list[Outcome]:
    ends: list[Outcome] = [
        (p if weighted else 1, after, r, done) for p, after, r, done in outcomes if done
    ]
    return ends[:1] or outcomes


def _unweighted(p: float, now: float, later: float) -> float:
    return now + later


def _zeros(V: list[float]) -> list[float]:
    return [0.0] * len(V)


def _visiting(states: slice) -> list[Swap]:
    """A loop that misses some states, with the new table begun as a copy or as zeros."""
    return [Swap(visit=lambda all_, _: all_[states], **new) for new in ({}, {"blank": _zeros})]


NO_GAMMA = source.mistake("no_gamma", Swap(later=lambda v, g: v))
GAMMA_ON_REWARD = source.mistake(
    "gamma_on_reward",
    Swap(now=lambda r, g: g * r),
    Swap(now=lambda r, g: g * r, later=lambda v, g: v),
)
NO_REWARD = source.mistake("no_reward", Swap(now=lambda r, g: 0))
NO_FUTURE = source.mistake("no_future", Swap(later=lambda v, g: 0))
DISCOUNT_MISTAKES = [
    NO_GAMMA,
    GAMMA_ON_REWARD,
    NO_REWARD,
    NO_FUTURE,
    source.mistake("future_subtracted", Swap(later=lambda v, g: -g * v)),
    source.mistake(
        "gamma_not_multiplied", Swap(later=lambda v, g: g + v), Swap(later=lambda v, g: v / g)
    ),
    source.mistake("gamma_twice", Swap(later=lambda v, g: g * g * v)),
]

UNWEIGHTED_REWARD = source.mistake(
    "unweighted_reward", Swap(weigh=lambda p, now, later: now + p * later)
)
UNWEIGHTED_FUTURE = source.mistake(
    "unweighted_future", Swap(weigh=lambda p, now, later: p * now + later)
)
NO_PROBABILITY = source.mistake("no_probability", Swap(weigh=_unweighted))
OWN_VALUE = source.mistake("own_value", Swap(read=lambda V, state, action, after: V[state]))
DONE_IGNORED = source.mistake("done_ignored", Swap(ends=lambda *_: False))
DONE_REVERSED = source.mistake("done_reversed", Swap(ends=lambda done, *_: not done))
LAST_REWARD_LOST = source.mistake("last_reward_lost", Swap(last_share=lambda *_: 0))
SHARE_MISTAKES = [
    *DISCOUNT_MISTAKES,
    UNWEIGHTED_REWARD,
    UNWEIGHTED_FUTURE,
    NO_PROBABILITY,
    OWN_VALUE,
    source.mistake("state_for_value", Swap(read=lambda V, state, action, after: after)),
    source.mistake("action_for_state", Swap(read=lambda V, state, action, after: V[action])),
    source.mistake("probability_added", Swap(weigh=lambda p, now, later: p + now + later)),
    source.mistake("best_of_all_states", Swap(read=lambda V, state, action, after: max(V))),
    DONE_IGNORED,
    DONE_REVERSED,
    LAST_REWARD_LOST,
    source.mistake("unweighted_end", Swap(last_share=lambda share, p, r, g: r)),
    source.mistake(
        "goal_twice",
        Swap(last_share=lambda share, p, r, g: share + p * g * r),
        Swap(last_share=lambda share, p, r, g: share + p * r),
    ),
]
"""Mistakes in one outcome's share, which can be made with a loop or with whole arrays."""

TERMINAL_FOR_DONE = source.mistake(
    "terminal_for_done",
    Swap(ends=lambda done, terminal, state, after: terminal[after]),
    Swap(ends=lambda done, terminal, state, after: terminal[state]),
)
OVERWRITTEN_SUM = source.mistake("overwritten_sum", Swap(keep=lambda outcomes: outcomes[-1:]))
FIRST_OUTCOME = source.mistake(
    "first_outcome",
    Swap(keep=lambda outcomes: outcomes[:1]),
    Swap(keep=lambda outcomes: [(1, *outcomes[0][1:])]),
)
STOPS_AT_DONE = source.mistake(
    "stops_at_done",
    Swap(keep=_up_to_done),
    Swap(keep=lambda outcomes: list(takewhile(lambda outcome: not outcome[3], outcomes))),
    Swap(keep=partial(_first_done, weighted=False)),
    Swap(keep=partial(_first_done, weighted=True)),
)
MEAN_OF_OUTCOMES = source.mistake(
    "mean_of_outcomes", Swap(total=fmean), Swap(total=fmean, weigh=_unweighted)
)
LUCKIEST = source.mistake("luckiest", Swap(total=max), Swap(total=max, weigh=_unweighted))
OUTCOME_ORDER = source.mistake(
    "outcome_order",
    raises=r"^(IndexError: only integers|"
    r"TypeError: list indices .* not float).*\n.*\b[VP]\w*\[",
)
REWARD_FOR_DONE = source.mistake(
    "reward_for_done",
    Swap(keep=lambda outcomes: [(p, after, done, r) for p, after, r, done in outcomes]),
)
Q_MISTAKES = [
    *SHARE_MISTAKES,
    TERMINAL_FOR_DONE,
    OVERWRITTEN_SUM,
    FIRST_OUTCOME,
    STOPS_AT_DONE,
    MEAN_OF_OUTCOMES,
    LUCKIEST,
    REWARD_FOR_DONE,
    OUTCOME_ORDER,
]
"""Every mistake in a Q-value."""

MAX_FROM_ZERO = source.mistake("max_from_zero", Swap(rival=lambda old, previous: 0))
MAX_FROM_MINUS_ONE = source.mistake("max_from_minus_one", Swap(rival=lambda old, previous: -1))
MEAN_FOR_MAX = source.mistake("mean_for_max", Swap(best=fmean))
SUM_FOR_MAX = source.mistake("sum_for_max", Swap(best=sum))
MIN_FOR_MAX = source.mistake("min_for_max", Swap(best=min))
ARGMAX_FOR_MAX = source.mistake("argmax_for_max", Swap(best=lambda qs: qs.index(max(qs))))
BEST_MISTAKES = [MEAN_FOR_MAX, SUM_FOR_MAX, MIN_FOR_MAX, ARGMAX_FOR_MAX]
ACTION_MISSED = source.mistake(
    "action_missed",
    *(Swap(tries=itemgetter(some)) for some in (slice(1), slice(-1), slice(1, None), slice(2))),
)
LAST_ACTION = source.mistake("last_action", Swap(best=lambda qs: qs[-1]))
OLD_COMPETES = source.mistake("old_competes", Swap(rival=lambda old, previous: old))
BEST_NOT_RESET = source.mistake("best_not_reset", Swap(rival=lambda old, previous: previous))
RETURN_IN_LOOP = source.mistake(
    "return_in_loop", *_visiting(slice(1)), Swap(then=lambda result, *_: result[:1])
)
IN_PLACE = source.mistake("in_place", Swap(in_place=True))
ADDED_TO_OLD = source.mistake("added_to_old", Swap(store=lambda new, old: new + old))
TERMINAL_KEPT = source.mistake(
    "terminal_kept", Swap(visit=lambda states, terminal: [s for s in states if not terminal[s]])
)
STATE_MISTAKES = [
    *Q_MISTAKES,
    MAX_FROM_ZERO,
    MAX_FROM_MINUS_ONE,
    *BEST_MISTAKES,
    LAST_ACTION,
    ACTION_MISSED,
    OLD_COMPETES,
    BEST_NOT_RESET,
    source.mistake("total_not_reset", Swap(best=lambda qs: max(accumulate(qs)))),
    ADDED_TO_OLD,
    INTEGER_ARRAY.made_by(Swap(store=lambda new, old: int(new))),
    RETURN_IN_LOOP,
    source.mistake("state_missed", *_visiting(slice(-1)), *_visiting(slice(1, None))),
    source.mistake("last_state_only", *_visiting(slice(-1, None))),
    TERMINAL_KEPT,
]
"""Every mistake in backing up the states, in whatever order."""

SWEEP_MISTAKES = [*STATE_MISTAKES, IN_PLACE]
"""Every mistake in a synchronous sweep."""

UNSEEN_FROM_ZEROS = (TERMINAL_KEPT, TERMINAL_FOR_DONE, OLD_COMPETES)
"""Where sweeps start from zeros, these do no harm, or look just like another mistake."""

NO_AXIS = source.mistake("no_axis", Swap(then=lambda result, *_: max(result)))


def without(mistakes: Sequence[Mistake], *left_out: Mistake) -> list[Mistake]:
    return [mistake for mistake in mistakes if mistake not in left_out]
