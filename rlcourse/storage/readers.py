"""Read a model that is written as arrays. Each reader returns (n_states, outcomes)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlcourse import validate
from rlcourse.messages import say
from rlcourse.storage.matrix import CSR, is_scipy, to_csr
from rlcourse.storage.matrix_form import MatrixForm
from rlcourse.storage.outcomes import Outcomes, starts

ORDERS = {
    "ass": "action, state, next_state",
    "sas": "state, action, next_state",
    "ssa": "state, next_state, action",
}


def read_flat(n_states: int, n_actions: int, columns: Sequence[ArrayLike]) -> tuple[int, Outcomes]:
    """Columns of state, action, probability, next_state, reward and done, in any row order."""
    n_states = validate.whole("n_states", n_states, 1)
    n_actions = validate.whole("n_actions", n_actions, 1)
    names = ("state", "action", "probability", "next_state", "reward", "done")
    arrays = [validate.numbers(name, c) for name, c in zip(names, columns, strict=True)]
    shape = max((array.shape for array in arrays), key=len)
    validate.size(max(n_states * n_actions, int(np.prod(shape))))
    for name, array in zip(names, arrays, strict=True):
        if array.shape not in ((), shape):
            raise ValueError(say("model.bad_shape", name=name, shape=array.shape, wanted=shape))
    state, action, *rest = (np.broadcast_to(array, shape).ravel() for array in arrays)
    row = validate.indices("action", action, n_actions) * n_states
    row += validate.indices("state", state, n_states)
    order = np.argsort(row, kind="stable")
    indptr = starts(np.bincount(row, minlength=n_states * n_actions))
    return n_states, Outcomes(indptr, *(column[order] for column in rest))


def read_arrays(P: Any, R: Any, axes: str) -> tuple[int, Outcomes | MatrixForm]:
    """P in one of the ORDERS, with R[state], R[state, action], or R in the order of P."""
    if not isinstance(axes, str) or axes not in ORDERS:
        raise ValueError(say("model.bad_axes", value=repr(axes)))
    P = _matrices("P", _actions_first(P, axes))
    n_actions, n_states = len(P), P[0].shape[0]
    R = R.toarray() if is_scipy(R) else R
    if _holds_sparse(R):
        R = _matrices("R", R)
        shape = (len(R), *R[0].shape)
    else:
        R = validate.numbers("R", R)
        shape = R.shape
    by_state, by_pair = (n_states,), (n_states, n_actions)
    by_move = tuple(n_actions if axis == "a" else n_states for axis in axes)
    if shape not in (by_state, by_pair, by_move):
        wanted = f"{by_state} / {by_pair} / {by_move}"
        raise ValueError(say("model.bad_shape", name="R", shape=shape, wanted=wanted))
    if shape == by_state:
        R, shape = np.broadcast_to(R[:, None], by_pair), by_pair
    elif shape == by_move and axes != "ass":
        R = np.moveaxis(R, axes.index("a"), 0)

    stacked = _stacked(P)
    if shape == by_pair:
        rewards = np.empty((n_actions, n_states))
        step = n_states if R.flags.f_contiguous else 1 + 30_000 // n_actions
        for state in range(0, n_states, step):  # turned a piece at a time, R stays in the cache
            rewards[:, state : state + step] = R[state : state + step].T
        return n_states, MatrixForm(stacked, rewards.ravel())
    return n_states, _with_move_rewards(stacked, R)


def _stacked(matrices: list[Any]) -> CSR:
    """One matrix below another, in new memory."""
    parts = [to_csr(m.tocsr() if is_scipy(m) else m) for m in matrices]
    indptr = np.concatenate([[0], *(part.indptr[1:] for part in parts)], dtype=np.int32)
    ends = indptr[1:].reshape(len(parts), -1)
    ends += starts(ends[:, -1])[:-1, None]
    entries = np.concatenate([part.data[: part.indptr[-1]] for part in parts])
    columns = np.concatenate([part.indices[: part.indptr[-1]] for part in parts], dtype=np.int32)
    return CSR(indptr, validate.numbers("P", entries), columns, parts[0].width)


def _with_move_rewards(stacked: CSR, R: Any) -> Outcomes:
    """R[action][state, next_state] pays each outcome. One -inf in a row forbids that move."""
    n_states, forbidden = stacked.width, []
    for action, matrix in enumerate(R):
        paid = to_csr(matrix.tocsr() if is_scipy(matrix) else matrix)
        state, value = paid.rows(), validate.numbers("R", paid.data)
        if not (value < np.inf).all():
            bad = (value < np.inf).argmin()
            raise ValueError(
                say("model.bad_reward", state=state[bad], action=action, value=value[bad])
            )
        forbidden.append(np.bincount(state[np.isneginf(value)], minlength=n_states) > 0)
    table = MatrixForm(stacked, np.where(np.concatenate(forbidden), -np.inf, 0)).table()
    state, edges = table.rows() % n_states, table.indptr[::n_states]
    for matrix, begin, end in zip(R, edges, edges[1:], strict=False):
        if end > begin:
            matrix = matrix.tocsr() if is_scipy(matrix) else matrix
            paid = matrix[state[begin:end], table.next_state[begin:end]]
            table.reward[begin:end] += validate.numbers("R", paid).ravel()
    return table


def _holds_sparse(stack: Any) -> bool:
    if isinstance(stack, np.ndarray) and stack.dtype != object:
        return False
    return np.iterable(stack) and any(map(is_scipy, stack))


def _actions_first(P: Any, axes: str) -> Any:
    """P indexed [action][state, next_state]. A shape that fits another order is told so."""
    if axes != "ass" and not isinstance(P, np.ndarray):
        P = validate.numbers("P", P)
    if isinstance(P, list | tuple) and not _holds_sparse(P) and P:
        shape = (len(P), *validate.numbers("P[0]", P[0]).shape)
    else:
        shape = getattr(P, "shape", ())
    if len(shape) != 3:
        if axes != "ass":
            raise ValueError(
                say("model.bad_shape", name="P", shape=shape, wanted=f"[{ORDERS[axes]}]")
            )
        return P
    fitting = [order for order in ORDERS if shape[order.index("s")] == shape[order.rindex("s")]]
    if fitting and axes not in fitting:
        other = fitting[0]
        raise ValueError(
            say("model.other_axes", shape=shape, axes=axes, other=other, order=ORDERS[other])
        )
    return P if axes == "ass" else np.moveaxis(P, axes.index("a"), 0)


def _matrices(name: str, stack: Any) -> list[Any]:
    """One square matrix for each action, all of one size."""
    if is_scipy(stack) or not np.iterable(stack) or len(stack := list(stack)) == 0:
        raise ValueError(say("model.not_a_stack", name=name))
    stack = [
        m if is_scipy(m) or isinstance(m, np.ndarray) else validate.numbers(f"{name}[{a}]", m)
        for a, m in enumerate(stack)
    ]
    if stack[0].ndim != 2 or stack[0].shape[0] == 0:
        raise ValueError(say("model.not_a_stack", name=name))
    wanted = (stack[0].shape[0],) * 2
    for action, matrix in enumerate(stack):
        if matrix.shape != wanted:
            place = f"{name}[{action}]"
            raise ValueError(say("model.bad_shape", name=place, shape=matrix.shape, wanted=wanted))
    validate.size(len(stack) * wanted[0])
    if sum(m.size for m in stack) > validate.MAX_OUTCOMES:  # a sparse size counts no zeros
        validate.size(sum(int(m.nnz if is_scipy(m) else np.count_nonzero(m)) for m in stack))
    return [m if is_scipy(m) else validate.numbers(name, m) for m in stack]
