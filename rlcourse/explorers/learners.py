"""Lesson 14: Q-learning and SARSA, trained side by side on a dry cliff."""

import numpy as np

from rlcourse.bellman import evaluate
from rlcourse.explorers import Explorer, Frame, Slider
from rlcourse.messages import say
from rlcourse.plots import draw, side_by_side
from rlcourse.simulate import episode
from rlcourse.solve import solve
from rlcourse.worlds.grid import GridWorld, gridworld

CLIFF = ("......", "......", "SXXXXG")
GAMMA, ALPHA, PIT = 0.9, 0.1, -50


def train(
    world: GridWorld, sarsa: bool, epsilon: float, moves: int, seed: int
) -> tuple[np.ndarray, float]:
    """The greedy policy after training, and the share of late episodes that ended in a pit.

    These are the lesson's learners on plain lists, which a phone runs several times faster.
    """
    rng = np.random.default_rng(seed)
    actions = range(world.n_actions)
    results = [[world.outcomes(s, a)[0] for a in actions] for s in range(world.n_states)]
    Q = [[0.0 for _ in actions] for _ in results]
    explores = (rng.random(moves + 1) < epsilon).tolist()
    at_random = rng.integers(world.n_actions, size=moves + 1).tolist()

    def choose(state: int, turn: int) -> int:
        return at_random[turn] if explores[turn] else Q[state].index(max(Q[state]))

    state, action, falls = world.start, choose(world.start, 0), []
    for turn in range(1, moves + 1):
        _, after, reward, done = results[state][action]
        after = world.start if done else after
        next_action = choose(after, turn)
        ahead = Q[after][next_action] if sarsa else max(Q[after])
        target = reward if done else reward + GAMMA * ahead
        Q[state][action] += ALPHA * (target - Q[state][action])
        state, action = after, next_action
        if done and turn > moves / 2:
            falls.append(reward == PIT)
    return np.argmax(Q, axis=1), sum(falls) / max(len(falls), 1)


def view(epsilon: float, moves: int, seed: int) -> Frame:
    world = gridworld(CLIFF, pit_reward=PIT)
    best = solve(world, GAMMA).values[world.start]
    pictures, table = [], [[say("learners.method"), say("learners.fell"), "loss"]]
    for name in ("Q-learning", "SARSA"):
        policy, fell = train(world, name == "SARSA", epsilon, int(moves), int(seed))
        loss = abs(best - evaluate(world, policy, GAMMA)[world.start])
        walk = episode(world, policy, rng=0, limit=world.n_states)
        route = [world.start, *(move.next_state for move in walk)]
        pictures.append(draw(world, paths=[route], title=f"{name}, {fell:.0%}"))
        table.append([name, f"{fell:.0%}", f"{loss:.2f}"])
    return Frame(side_by_side(*pictures), say("learners.caption"), table)


def explorer() -> Explorer:
    return Explorer(
        view,
        Slider("epsilon", "epsilon", 0, 0.5, 0.05, 0.2),
        Slider("moves", say("learners.moves"), 500, 10000, 500, 10000),
        Slider("seed", say("learners.luck"), 1, 10, 1, 1),
    )
