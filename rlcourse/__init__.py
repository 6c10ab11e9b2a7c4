"""A course on value iteration, in Bengali and English."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rlcourse.bellman import best_actions, evaluate, greedy, q_values
from rlcourse.mdp import MDP
from rlcourse.risk import LongRun, chance, long_run
from rlcourse.simulate import Move, episode
from rlcourse.solve import Plan, Result, solve
from rlcourse.solvers.fitted import fitted_value_iteration
from rlcourse.solvers.in_place import in_place
from rlcourse.solvers.policy_iteration import modified_policy_iteration, policy_iteration
from rlcourse.solvers.prioritized import prioritized_sweeping
from rlcourse.solvers.q_learning import q_learning
from rlcourse.solvers.value_iteration import Step, value_iteration
from rlcourse.worlds.chain import Chain, chain
from rlcourse.worlds.gambler import gambler
from rlcourse.worlds.grid import GridWorld, gridworld
from rlcourse.worlds.warehouse import Warehouse, warehouse

if TYPE_CHECKING:
    from rlcourse.error_advice import set_language
    from rlcourse.explorers import explore
    from rlcourse.explorers.questions.practice import drill
    from rlcourse.explorers.questions.prediction import predict
    from rlcourse.explorers.questions.revision import revise
    from rlcourse.notebook.asking import ask
    from rlcourse.notebook.checking import check, hint
    from rlcourse.notebook.handout import handout
    from rlcourse.notebook.record import last_case, progress
    from rlcourse.plots import chart, draw, heatmap, side_by_side

# These are imported on first use, so that solving a world never waits for the notebook's tools.
_LAZY = {
    "ask": "notebook.asking",
    "chart": "plots",
    "check": "notebook.checking",
    "draw": "plots",
    "drill": "explorers.questions.practice",
    "explore": "explorers",
    "handout": "notebook.handout",
    "heatmap": "plots",
    "hint": "notebook.checking",
    "last_case": "notebook.record",
    "predict": "explorers.questions.prediction",
    "progress": "notebook.record",
    "revise": "explorers.questions.revision",
    "set_language": "error_advice",
    "side_by_side": "plots",
}

__all__ = [
    "MDP",
    "Chain",
    "GridWorld",
    "LongRun",
    "Move",
    "Plan",
    "Result",
    "Step",
    "Warehouse",
    "ask",
    "best_actions",
    "chain",
    "chance",
    "chart",
    "check",
    "draw",
    "drill",
    "episode",
    "evaluate",
    "explore",
    "fitted_value_iteration",
    "gambler",
    "greedy",
    "gridworld",
    "handout",
    "heatmap",
    "hint",
    "in_place",
    "last_case",
    "long_run",
    "modified_policy_iteration",
    "policy_iteration",
    "predict",
    "prioritized_sweeping",
    "progress",
    "q_learning",
    "q_values",
    "revise",
    "set_language",
    "side_by_side",
    "solve",
    "value_iteration",
    "warehouse",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
