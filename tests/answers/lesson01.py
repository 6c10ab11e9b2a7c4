"""Right and wrong answers to lesson 01, as learners write them."""

import numpy as np
from variants import Edited


def fold(rewards, gamma):
    G = 0
    for reward in rewards:
        G = reward + gamma * G
    return G


def walk_back(rewards, gamma):
    return fold(reversed(rewards), gamma)


def with_numpy(rewards, gamma):
    return np.dot(rewards, gamma ** np.arange(len(rewards)))


def prints_as_it_goes(rewards, gamma):
    print(rewards)
    return walk_back(rewards, gamma)


def overwritten(rewards, gamma):
    total = 0
    for i in range(len(rewards)):
        total = rewards[i] * gamma**i
    return total


def returns_early(rewards, gamma):
    total = 0
    for i in range(len(rewards)):
        total += rewards[i] * gamma**i
        return total
    return None


def reverses_the_list(rewards, gamma):
    rewards.reverse()
    return fold(rewards, gamma)


def corridor(length, prize, gamma, dtype=float):
    V = np.zeros(length, dtype)
    if prize > 0:
        for s in range(length - 2, -1, -1):
            V[s] = (prize if s == length - 2 else 0) + gamma * V[s + 1]
    return V


def always_right(length, prize, gamma):
    return [prize * gamma ** (length - 2 - s) for s in range(length - 1)] + [0]


RIGHT = {
    "chain_value": [7.29, 0.9 * 0.9 * 0.9 * 10, np.float32(7.29), "৭.২৯"],
    "discounted_return": [prints_as_it_goes, with_numpy, lambda *case: round(walk_back(*case), 2)],
    "corridor_values": [
        corridor,
        lambda *case: tuple(round(max(value, 0), 3) for value in always_right(*case)),
    ],
    "tie_gamma": [0.63, 0.62996, np.cbrt(0.25), "০.৬৩"],
}

WRONG = {
    "chain_value": {
        "undiscounted": 10,
        "too_many": 6.56,
        "too_few": 8.1,
        "reward_only": 0,
        "lessons_numbers": 5.12,
    },
    "discounted_return": {
        "no_gamma": lambda rewards, gamma: sum(rewards),
        "fixed_gamma": lambda rewards, gamma: walk_back(rewards, 0.9),
        "first_discounted": lambda rs, g: walk_back([0, *rs], g),
        "no_power": lambda rewards, gamma: gamma * sum(rewards),
        "times_for_power": lambda rs, g: g * np.arange(len(rs)) @ rs,
        "backwards": fold,
        "last_only": overwritten,
        "by_index": lambda rs, g: sum(r * g ** rs.index(r) for r in rs),
        "return_in_loop": returns_early,
        "input_changed": reverses_the_list,
        "no_return": lambda *case: print(walk_back(*case)),
        "empty_list": Edited(("total = 0.0", "total = 0 * rewards[0]")),
    },
    "corridor_values": {
        "pays_fine": always_right,
        "terminal_prize": lambda n, p, g: [*corridor(n, p, g)[:-1], p],
        "no_terminal": lambda *case: corridor(*case)[:-1],
        "backwards": lambda *case: always_right(*case)[::-1],
        "start_only": lambda n, prize, gamma: prize * gamma ** (n - 2),
        "discounted_too_often": lambda n, prize, gamma: gamma * corridor(n, prize, gamma),
        "no_gamma": lambda n, prize, gamma: [prize] * (n - 1) + [0],
        "fixed_gamma": lambda n, prize, gamma: corridor(n, prize, 0.8),
        "integer_array": lambda *case: corridor(*case, dtype=int),
    },
    "tie_gamma": {
        "wrong_root": 0.71,
        "brackets": 0.25**1 / 3,
        "no_root": 0.25,
        "above_one": 1.587,
    },
}
