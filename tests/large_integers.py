"""Code that passes 32 bits, for Pyodide. The tests' own 64-bit NumPy says what it should give."""

import numpy as np

SET_UP = "a = np.array([100_000, -70_000, 3]); m = np.array([[50_000, 1], [2, 60_000]]); n = a[0]"
SAME = """
a ** 2
a ** 3 / 1e9
2 ** np.arange(40)
np.arange(5) * 10**9
np.arange(5) * 10**12
np.arange(5) % 10**12
a * a - a * a[::-1]
a * 20_000 + a * 20_000
-a * 20_000 - a * 20_000
1 << np.arange(30, 35)
(a > 0) * 2**30 * 4
(np.arange(300_000) * np.arange(300_000))[-1]
a * np.int8(100) * 1000
m @ m
m.dot(m)
np.dot([100_000], [100_000])
np.inner(a, a) + np.vdot(a, a)
np.outer(a, a)
np.multiply.outer(a, a)
np.kron(m, m)
np.tensordot(m, m)
np.einsum("ij,jk", m, m)
np.convolve(a, a) + np.correlate(a, a, "full")
np.linalg.matrix_power(m, 3) + np.linalg.multi_dot([m, m, m])
np.polyval([1, 0, 0], a)
np.power(10, 12)
np.multiply([100_000], [100_000])
np.square(a)
np.lcm(a, 99_991)
np.diff([-2 * 10**9, 2 * 10**9])
np.prod([100] * 6)
np.prod(range(1, 20))
np.prod(m, axis=(0, 1))
a.prod() * 7
a.cumprod()
a.cumprod(dtype=int)
np.full(3, 10**9).sum()
np.full(3, 10**9).cumsum()
np.sum([10**9] * 3, dtype=int)
np.sum(np.full(3, 10**9))
np.nansum(np.full(3, 10**9))
np.cumsum(np.full(3, 10**9))
np.cumprod(a) + np.cumulative_prod(a)
np.ptp(a * 20_000)
np.average(a, weights=abs(a))
np.var(a) + np.linalg.norm(a)
np.vecdot(a, a)
np.round(a * 1e6).astype(np.intp)
np.trace(m * 30_000)
np.add.reduceat(np.full(4, 2 * 10**9), [0, 2])
sum(np.full(3, 10**9))
math.prod(a)
n * n
n ** 3
3 * n * 10**12
2 ** (n // 2500)
n * a
n * [100_000] == [100_000] * 100_000
np.argmax([0, 1]) * 2**30 * 4
np.int_(2**30) << 3
(a * 1e6).astype(int)
(a * 1e6).astype("int")
np.array([1e10], dtype=int)
np.array([10**10], int)
np.asarray(a * 1e6, np.int_)
np.full(2, 1e10, int)
np.full_like(a, 10**10)
np.linspace(0, 1e10, 3, dtype=int)
np.maximum(a, 10**10)
np.clip(a, 0, 10**10)
np.bincount(np.cumsum([1, 1]) * 2)
np.bincount([x + 1 for x in np.arange(3)])
np.bincount(a[2] * np.arange(2))
np.repeat(0, np.prod([2, 3]))
np.add(a, a, out=a) is a
np.add(a, 1, out=np.zeros(3), where=a > 0)
np.cumsum(a, out=a)
np.divmod(a, 7)
np.dot(m // 9, m // 9, np.zeros((2, 2), int))
np.add.reduceat(a, np.array([0, 2]))
np.array(["12", "7"], int) + np.array("12", int)
np.ma.array(a, mask=[0, 1, 0]).sum() * 10**6
n / 8 + n * 0.5
a[:0] * 5
np.array([1, 2], np.int8) * np.int8(100)
""".strip().splitlines()
REFUSED = [
    "a *= a",
    "a **= 2",
    "a += a * a",
    "a[:] = a * a",
    "a[0] = n * n",
    "a[a > 0] = 1e10",
    "a[:] = a * 1e6",
    "a[[0]] = n * 1e6",
    "a[:] = [n * n, 1, 1]",
    "a.fill(n * n)",
    "np.multiply(a, a, out=(a,))",
    "np.cumprod(a, out=a)",
    "np.multiply.at(a, [0], n)",
    "np.put(a, [0], a[:1] ** 2)",
    "np.ravel_multi_index((1, 1), (n, n))",
    "np.where(a > 0, 10**10, 0)",
    "np.random.randint(10**10)",
]
"""Each stores a number in 32 bits that needs more."""


def assertion(code):
    """Statements that fail unless this expression has the value that it has here."""
    exec(set_up := f"import math, numpy as np; {SET_UP}", names := {})
    right = np.asarray(eval(code, names)).tolist()
    return f"{set_up}; got = np.asarray({code}).tolist(); assert got == {right!r}, got"
