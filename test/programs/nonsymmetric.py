"""Usage: nonsymmetric.py eig|schur|sqrtm N. It checks NumPy's eig, or SciPy's schur or sqrtm, by its definition."""

import sys

import numpy as np
import scipy.linalg

function, n = sys.argv[1], int(sys.argv[2]) // 2
random = np.random.default_rng(1)
a, x = random.standard_normal((n, n)), random.standard_normal(n)


def check(found, expected):
    assert np.linalg.norm(found - expected) <= 1e-11 * np.linalg.norm(expected)


def with_eig():
    w, v = np.linalg.eig(a)
    check(a @ (v @ x), v @ (w * x))
    check(np.linalg.norm(v, axis=0), np.ones(n))


def with_schur():
    t, z, stable = scipy.linalg.schur(a, sort="lhp")
    check(z @ (t @ (z.T @ x)), a @ x)
    check(z.T @ (z @ x), x)
    assert not np.tril(t, -2).any()
    assert np.array_equal(np.diag(t) < 0, np.arange(n) < stable)


def with_sqrtm():
    # The shift moves every eigenvalue to the right half-plane.
    shifted = a + 2 * np.sqrt(n) * np.eye(n)
    root = scipy.linalg.sqrtm(shifted)
    check(root @ (root @ x), shifted @ x)


# With default settings, the first round earns the start.
for _ in range(2):
    globals()[f"with_{function}"]()
