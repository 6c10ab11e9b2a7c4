"""Right and wrong answers to lesson 14, as learners write them."""

import random

import numpy as np

from rlcourse.simulate import sample


def from_the_end(rewards, gamma):
    returns = [0]
    for reward in rewards[::-1]:
        returns.append(reward + gamma * returns[-1])
    return returns[1:]


def chances(row, best, others):
    return [best if q == max(row) else others for q in row]


def agent(ahead=np.max, keeps=lambda alpha: 1 - alpha, restarts=True, seed=0, dtype=float):
    def learn_q(world, gamma, alpha, epsilon, moves):
        dice, rng = random.Random(seed), np.random.default_rng(seed)
        Q, state = np.zeros((world.n_states, world.n_actions), dtype), world.start
        for _ in range(moves):
            tied = [a for a, q in enumerate(Q[state]) if q == max(Q[state])]
            action = dice.choice(range(world.n_actions) if dice.random() < epsilon else tied)
            _, _, reward, after, done = sample(world, state, action, rng)
            target = reward + gamma * ahead(Q[after])
            Q[state, action] = keeps(alpha) * Q[state, action] + alpha * target
            state = world.start if done and restarts else after
        return Q

    return learn_q


RIGHT = {
    "returns_to_go": [lambda rewards, gamma: from_the_end(rewards, gamma)[::-1]],
    "action_chances": [lambda row, e: chances(row, 1 - e + e / len(row), e / len(row))],
    "learn_q": [agent()],
}

WRONG = {
    "returns_to_go": {
        "backwards": from_the_end,
        "no_gamma": lambda rewards, gamma: [sum(rewards[k:]) for k in range(len(rewards))],
        "from_the_start": lambda r, g: np.cumsum((r * g ** np.arange(len(r)))[::-1])[::-1],
        "the_past": lambda rewards, gamma: from_the_end(rewards[::-1], gamma),
    },
    "action_chances": {
        "others_only": lambda row, e: chances(row, 1 - e, e / (len(row) - 1)),
        "share_lost": lambda row, e: chances(row, 1 - e, e / len(row)),
        "reversed": lambda row, e: chances(row, e + (1 - e) / len(row), (1 - e) / len(row)),
    },
    "learn_q": {
        "no_gamma": lambda world, gamma, *rest: agent()(world, 1, *rest),
        "reward_only": agent(ahead=lambda row: 0),
        "values": lambda *case: agent()(*case).max(axis=1),
        "piled_up": agent(keeps=lambda alpha: 1),
        "whole_numbers": agent(dtype=int),
        "untried": agent(restarts=False),
        "too_low": agent(ahead=np.mean),
    },
}

HARMLESS = {
    "learn_q": {
        "for _ in range(": "One move fewer changes nothing.",
        "default_rng(": "Any seed will do.",
        "action = ": "Q-learning reaches this table however it behaves, if it tries everything.",
        "target = move.reward + gamma": "A terminal state's row stays 0.",
        "+= target - Q[": "With no chance in the world, whole steps are right too.",
    },
}
