"""Usage: wheel_client.py N. It checks NumPy's solve, svd and eigh. With default settings, the first round earns the start."""

import sys

import numpy as np

n = int(sys.argv[1])
random = np.random.default_rng(1)
a, x = random.standard_normal((n, n)), random.standard_normal(n)


def check(found, expected):
    assert np.linalg.norm(found - expected) <= 1e-9 * np.linalg.norm(expected)


for _ in range(2):
    check(a @ np.linalg.solve(a, x), x)
    u, s, vt = np.linalg.svd(a)
    check(u @ (s * (vt @ x)), a @ x)
    w, v = np.linalg.eigh(a + a.T)
    check(v @ (w * (v.T @ x)), (a + a.T) @ x)
