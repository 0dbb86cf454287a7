"""An ordinary NumPy and SciPy script. It checks its own answers, and knows nothing of hoist."""

import sys
import time

import numpy as np
import scipy.linalg

n = int(sys.argv[1])
random = np.random.default_rng(1)
a = random.standard_normal((n, n))
x = random.standard_normal(n)
symmetric = a + a.T


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    print(f"{function.__name__}: {time.perf_counter() - start:.2f} s", end=", ")
    return result


def check(found, expected):
    error = np.linalg.norm(found - expected) / np.linalg.norm(expected)
    print(f"error {error:.1e}")
    assert error <= 30 * n * 2.0**-53


q, r = timed(scipy.linalg.qr, a)
check(np.stack([q @ (r @ x), q.T @ (q @ x)]), np.stack([a @ x, x]))

lower, d, _ = timed(scipy.linalg.ldl, symmetric)
check(lower @ (d @ (lower.T @ x)), symmetric @ x)

spectrum = np.sort(x)
check(timed(np.linalg.eigvalsh, (q * spectrum) @ q.T), spectrum)
