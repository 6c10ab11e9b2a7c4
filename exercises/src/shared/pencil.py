"""What the drills share: sums written out, small worlds, and common mistakes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from rlcourse.bank.source import Source
from rlcourse.checks.drill import Dice, Part, num
from rlcourse.checks.mistake import Mistake
from rlcourse.mdp import MDP
from rlcourse.plots import Picture, draw
from rlcourse.plots.graphs import graph
from rlcourse.worlds.grid import GridWorld

source = Source.of(__file__)

Number = Fraction | int
Outcome = tuple[Number, str, Number]
"""Probability, next state and reward."""
Rules = Mapping[str, Mapping[str, Sequence[Outcome]]]
"""The outcomes of each action in each state."""
Values = Mapping[str, Number]

END = "End"
"""The terminal state. It has no rules, and is worth 0."""
ACTIONS = ("a1", "a2", "a3")
EASY_GAMMAS = "0.5 0.6 0.8 0.9"

NO_GAMMA = source.mistake("no_gamma")
REWARD_DISCOUNTED = source.mistake("reward_discounted")
PLAIN_MEAN = source.mistake("plain_mean")


def term(number: Number) -> str:
    """A number that follows +, − or ×, and so needs brackets if it is negative."""
    return f"({num(number)})" if number < 0 else num(number)


def signed(number: Number) -> str:
    """A reward: +3, 0 or −3."""
    return f"+{num(number)}" if number > 0 else num(number)


def added(numbers: Iterable[Number]) -> str:
    """A sum written out: 3 − 1.5 + 2."""
    return " + ".join(map(num, numbers)).replace("+ −", "− ")


def listed(numbers: Iterable[Number]) -> str:
    return ", ".join(map(num, numbers))


def values_text(V: Values) -> str:
    """V(A) = 3, V(B) = 4."""
    return ", ".join(f"V({s}) = {num(value)}" for s, value in V.items())


def chances(dice: Dice, count: int) -> list[Fraction]:
    """Probabilities in tenths, none of them 0, that add up to 1."""
    cuts = sorted(dice.shuffled(range(1, 10))[: count - 1])
    return [Fraction(b - a, 10) for a, b in zip([0, *cuts], [*cuts, 10], strict=True)]


def sure_moves(dice: Dice, states: str, actions: Sequence[str]) -> Rules:
    """A world with no chance in it. A state's actions differ in next state and in reward."""
    return {
        state: {
            action: [(1, after, reward)]
            for action, after, reward in zip(
                actions, dice.shuffled(states), dice.shuffled(range(-4, 10)), strict=False
            )
        }
        for state in states
    }


def q_value(outcomes: Sequence[Outcome], V: Values, gamma: Number) -> Fraction:
    """The Bellman expectation, in exact fractions."""
    return Fraction(sum(p * (r + gamma * V.get(after, 0)) for p, after, r in outcomes))


def q_values(rules: Rules, state: str, V: Values, gamma: Number) -> dict[str, Fraction]:
    return {action: q_value(outcomes, V, gamma) for action, outcomes in rules[state].items()}


def backup(rules: Rules, state: str, V: Values, gamma: Number) -> Fraction:
    return max(q_values(rules, state, V, gamma).values())


def swept(rules: Rules, old: Values, gamma: Number, order: Iterable[str]) -> dict[str, Number]:
    """The values after one sweep in place, in this order."""
    V = dict(old)
    for state in order:
        V[state] = backup(rules, state, V, gamma)
    return V


def best(numbers: Values) -> str:
    """The name of the largest number, or "" if two tie for it."""
    names = [name for name, number in numbers.items() if number == max(numbers.values())]
    return names[0] if len(names) == 1 else ""


def q_working(label: str, outcomes: Sequence[Outcome], V: Values, gamma: Number) -> str:
    """A Q-value written out: Q = 0.8 × (2 + 0.5 × 4) + 0.2 × 5 = 4.2."""
    parts = []
    for p, after, r in outcomes:
        worth = f"{num(r)} + {num(gamma)} × {term(V.get(after, 0))}"
        parts.append(worth if p == 1 else f"{num(p)} × ({worth})")
    return f"{label} = {' + '.join(parts)} = {num(q_value(outcomes, V, gamma))}"


def q_lines(rules: Rules, state: str, V: Values, gamma: Number) -> list[str]:
    """The Q-value of each action in a state, written out."""
    return [q_working(f"Q({state}, {a})", rules[state][a], V, gamma) for a in rules[state]]


def backup_lines(label: str, rules: Rules, state: str, V: Values, gamma: Number) -> list[str]:
    """A backup written out: each Q-value, and then the largest."""
    Q = q_values(rules, state, V, gamma).values()
    return [*q_lines(rules, state, V, gamma), f"{label} = max({listed(Q)}) = {num(max(Q))}"]


def rules_table(rules: Rules) -> list[list[str]]:
    """A row for each outcome. A next state that is not sure has its probability beside it."""
    return [["state", "action", source.say("next"), "reward"]] + [
        [state, action, after if p == 1 else f"{after} ({num(100 * p)}%)", signed(reward)]
        for state, actions in rules.items()
        for action, outcomes in actions.items()
        for p, after, reward in outcomes
    ]


def world_of(rules: Rules) -> MDP:
    """The same rules as one of the package's worlds."""
    table = {
        state: {a: [(float(p), t, float(r)) for p, t, r in actions[a]] for a in actions}
        for state, actions in rules.items()
    }
    ends = any(t == END for row in table.values() for moves in row.values() for _, t, _ in moves)
    return MDP.from_table(table | ({END: {}} if ends else {}))


def graph_of(rules: Rules) -> Picture:
    """The rules as circles and arrows. A screen reader is told the same in symbols."""
    moves = "; ".join(" ".join(row) for row in rules_table(rules))
    world = world_of(rules)
    return replace(graph(world, None, None, [], set(), "", None) or draw(world), title=moves)


def grid_of(world: GridWorld, V: Mapping[int, Number], marked: Sequence[int] = ()) -> Picture:
    """A grid with the values that are known. A screen reader is told its map and those values."""
    values = [float(V.get(state, "nan")) for state in range(world.n_states)]
    known = [f"V{world.cell(state)} = {num(value)}" for state, value in V.items()]
    picture = draw(world, values, highlight=marked, scale=30)
    return replace(picture, title="; ".join([*world.layout, *known]))


def those_that_show(answer: list[Part], mistakes: list[Mistake]) -> list[Mistake]:
    """The mistakes that give a wrong answer here. With few answers to choose from, some do not."""
    return [mistake for mistake in mistakes if answer not in mistake.wrong]
