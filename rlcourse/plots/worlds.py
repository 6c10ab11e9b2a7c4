"""A world, with its values and policy."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlcourse import validate
from rlcourse.mdp import MDP, require_world
from rlcourse.messages import say
from rlcourse.plots import diagrams, graphs
from rlcourse.plots.charts import chart
from rlcourse.plots.grids import Board
from rlcourse.plots.picture import Picture, note, sheet, stacked
from rlcourse.plots.policy_maps import places, policy_maps
from rlcourse.plots.svg import BLACK, GOLD, GREY, number
from rlcourse.plots.tables import on_page, sample, table
from rlcourse.worlds.grid import GridWorld, letters
from rlcourse.worlds.warehouse import Warehouse

MOST_ROWS = 24


def draw(
    world: MDP,
    values: ArrayLike | None = None,
    policy: ArrayLike | None = None,
    *,
    highlight: Iterable[int] = (),
    paths: Iterable[Sequence[int]] = (),
    title: str = "",
    scale: float | None = None,
    page: int | None = None,
    map_of: Sequence[int] | None = None,
    fixed: Mapping[int, Any] | None = None,
) -> Picture:
    """Draw a grid as a grid, a warehouse at full battery, and any other small world as a graph.

    A larger one with names gets a table, and a map of its policy if its states have parts.
    `policy` is an action for each state, or an (S, A) array of booleans that shows ties.
    `highlight` outlines states, and each of `paths` is a list of states to walk through.
    `scale` is the value that gets the deepest colour: fix it to compare pictures.
    `page` shows one page of the whole table. `map_of` says which parts of a state are a map's
    rows and columns, counting from 0, and `fixed` gives the other parts' values: {2: "rainy"}.
    """
    require_world(world)
    S, A = world.n_states, world.n_actions
    V = None if values is None else validate.numbers("values", values)
    scale = None if scale is None else validate.number("scale", scale)
    if V is not None and V.shape != (S,):
        raise ValueError(say("plots.bad_values", shape=V.shape, states=S))
    chosen = None if policy is None else _chosen(policy, S, A)
    highlight, paths = _listed(highlight), [_listed(path) for path in _listed(paths)]
    for state in (state for states in [highlight, *paths] for state in states):
        if not isinstance(state, int | np.integer) or not 0 <= state < S:
            raise ValueError(say("plots.bad_state", state=state, last=S - 1))

    if page is not None:
        return stacked([table(world, V, chosen, on_page(world, page))], title)
    if isinstance(world, GridWorld | Warehouse):
        floors = S // (world.shape[0] * world.shape[1])  # a warehouse has one per battery level
        top = slice(floors - 1, None, floors)
        V, chosen = (None if table is None else table[top] for table in (V, chosen))
        board = _floor(world, V, chosen, scale)
        lit, *walks = [
            [divmod(state // floors, world.shape[1]) for state in states]
            for states in [highlight, *paths]
        ]
        board.outline(lit)
        board.trace(walks)
        return board.picture(title or (say("plots.full_battery") if floors > 1 else ""))
    is_named = world.stored.names.given
    walked = {move for path in paths for move in pairwise(path)}
    if map_of is not None or fixed is not None:
        return stacked(policy_maps(world, chosen, map_of, fixed), title)
    fits_circles = S <= graphs.MOST_STATES and world.stored.n_outcomes <= graphs.MOST_OUTCOMES
    if (
        fits_circles
        and not is_named
        and (circles := graphs.graph(world, V, chosen, highlight, walked, title, scale))
    ):
        return circles

    moves = graphs.moves_of(world, chosen) if S <= diagrams.MOST_STATES else None
    if moves is not None and len(moves) <= diagrams.MOST_MOVES:
        return stacked([diagrams.diagram(world, moves, V, highlight, walked, scale)], title)
    why = note(say("plots.no_graph", states=diagrams.MOST_STATES, outcomes=diagrams.MOST_MOVES))
    if is_named or fits_circles:
        maps = policy_maps(world, chosen) if chosen is not None and places(world, chosen) else []
        most = MOST_ROWS // 3 if maps and S > MOST_ROWS else MOST_ROWS
        return stacked([*maps, table(world, V, chosen, sample(world, most)), why], title)
    if V is None:
        return sheet("", 420, 8, say("plots.too_large", states=S, actions=A))
    return chart({"V": V}, x="state", y="value", title=title)


def _chosen(policy: ArrayLike, S: int, A: int) -> np.ndarray:
    """A policy as (S, A) booleans. NaN or a negative action leaves its state without an arrow."""
    given = validate.numbers("policy", policy)
    if given.shape == (S, A):
        return given.astype(bool)
    if given.shape != (S,):
        raise ValueError(say("plots.bad_policy", shape=given.shape, states=S, actions=A))
    validate.indices("policy", np.fmax(given, 0), A)
    return given[:, None] == np.arange(A)


def _listed(states: Any) -> list[Any]:
    if not np.iterable(states):
        raise ValueError(say("plots.not_a_list", value=states))
    return list(states)


def _floor(
    world: GridWorld | Warehouse,
    V: np.ndarray | None,
    chosen: np.ndarray | None,
    scale: float | None,
) -> Board:
    cells = letters(world.layout)
    closed = np.isin(cells, list("#GX"))
    values = np.where(closed, np.nan, np.nan if V is None else V.reshape(cells.shape))
    board = Board(*cells.shape)
    solid = {"#": GREY, "G": GOLD, "X": BLACK} if board.tiny else {"#": GREY}
    board.shade(values, {colour: cells == letter for letter, colour in solid.items()}, scale)
    board.write(values)
    if chosen is not None:
        board.point(chosen[:, :4].reshape(*cells.shape, 4), closed, numbered=V is not None)
    for letter in "GXCS":
        found = [(row, column) for row, column in np.argwhere(cells == letter).tolist()]
        for cell in found if len(found) <= 200 or not board.tiny else []:
            if letter == "G":
                board.badge(cell, letter, GOLD, "#000", number(world.goal_reward, "+"))
            elif letter == "X" and isinstance(world, GridWorld):
                board.badge(cell, letter, BLACK, "#fff", number(world.pit_reward, "+"))
            else:
                board.flag(cell, letter)
    return board
