"""Graph analysis of a world, rewards aside: attractors, end components and recurrent classes.

`usable` marks some of the choices. In a policy, -1 means that a state has no choice that will do.
"""

import numpy as np

from rlcourse.fast import graph
from rlcourse.fast.episodic.choices import Choices
from rlcourse.storage.outcomes import spans, starts


def distances(choices: Choices, usable: np.ndarray, goals: np.ndarray | None = None) -> np.ndarray:
    """The fewest usable moves that may bring each state to a goal, or by default to the end.

    One more entry, the last, is for the end itself.
    """
    marks = np.append(np.zeros(choices.n_states, bool) if goals is None else goals, goals is None)
    return graph.distances(*choices.edges(usable), marks, choices.small)


def attractor_policy(
    choices: Choices, usable: np.ndarray | None = None, goals: np.ndarray | None = None
) -> np.ndarray:
    """A policy of usable moves, each of which may bring its state nearer to a goal or the end."""
    usable = np.ones(len(choices.state), bool) if usable is None else usable
    distance = np.minimum(distances(choices, usable, goals), choices.n_states + 1)
    ahead = distance[choices.target]
    nearer = usable & choices.any(ahead < distance[choices.source])
    # A move that gets nearer only by a slip would do, but its episodes could last for ages.
    return choices.best(np.where(nearer, -choices.mean(ahead), -np.inf))


def almost_sure_policy(choices: Choices, usable: np.ndarray) -> np.ndarray:
    """A policy of usable choices that ends with probability 1 wherever one can."""
    while True:
        usable = closed_subset(choices, usable)
        hopeless = usable & (distances(choices, usable)[choices.state] == np.inf)
        if not hopeless.any():
            return attractor_policy(choices, usable)
        usable &= ~hopeless


def closed_subset(choices: Choices, usable: np.ndarray) -> np.ndarray:
    """The largest subset of `usable` in which no choice may lead to a state that has none."""
    if not usable.any():
        return usable
    # One search settles the states that have no choice. The rest are peeled off layer by layer.
    left = np.bincount(choices.state[usable], minlength=choices.n_states)
    doomed = distances(choices, usable & (left == 1)[choices.state], left == 0) < np.inf
    usable = usable & ~doomed[choices.state]
    edges = np.flatnonzero(usable[choices.choice])
    into = choices.choice[edges[np.argsort(choices.target[edges])]]
    first = starts(np.bincount(choices.target[edges], minlength=choices.n_states))
    left = np.bincount(choices.state[usable], minlength=choices.n_states)
    stuck = np.flatnonzero(left == 0)
    while stuck.size:
        lost = into[spans(first, stuck)]
        lost = np.unique(lost[usable[lost]])
        usable[lost], states = False, choices.state[lost]
        np.subtract.at(left, states, 1)
        stuck = np.unique(states[left[states] == 0])
    return usable


def end_components(choices: Choices, usable: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The maximal end components: the usable choices that can be repeated for ever.

    Returns those choices, and for each state the number of its component.
    """
    usable, loop = usable & ~choices.any(choices.table.done), np.arange(choices.n_states)
    # Merge the loops of sure moves first. A long line of them would take a round for each.
    if (sure := usable & (choices.table.counts() == 1)).any():
        choices = choices.merged(loop := _components(choices, sure)[0])
    stays = usable & ~choices.any(choices.target != choices.source)
    usable &= ~stays
    while (usable := closed_subset(choices, usable)).any():
        group, leaving = _components(choices, usable)
        if not leaving.any():
            return usable | stays, group[loop]
        usable &= ~leaving
    return stays, loop


def recurrent_class(choices: Choices, policy: np.ndarray) -> np.ndarray:
    """The choices of one recurrent class of a policy. There are none if it surely ends."""
    usable = choices.chosen(policy)
    usable &= distances(choices, usable)[choices.state] == np.inf
    if not usable.any():
        return np.flatnonzero(usable)
    group, leaving = _components(choices, usable)
    group = group[choices.state]
    closed = usable & ~np.isin(group, group[leaving])
    return np.flatnonzero(closed & (group == group[closed.argmax()]))


def _components(choices: Choices, usable: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each state's strongly connected component, and the usable choices that may leave theirs."""
    group = graph.components(*choices.edges(usable), choices.small)
    leaving = usable & choices.any(group[choices.target] != group[choices.source])
    return np.unique(group[:-1], return_inverse=True)[1], leaving
