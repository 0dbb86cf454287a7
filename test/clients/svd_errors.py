"""Usage: svd_errors.py M N KIND..., with random, low-rank, clustered, graded or units, and M >= N.

It prints the errors of SciPy's svd, to be compared with and without hoist, and fails if a backward one is large.
"""

import sys

import numpy as np
from scipy.linalg import lapack, qr, svd

m, n = int(sys.argv[1]), int(sys.argv[2])
BLOCK = 1024


def gaussian(rows, columns):
    return random.standard_normal((columns, rows)).T


def orthonormal(rows):
    return qr(gaussian(rows, n), mode="economic", check_finite=False)[0]


def with_values(values):
    return (orthonormal(m) * values) @ orthonormal(n), None


def in_mixed_units():
    """Columns of sizes from 1e-6 to 1e6. Jacobi's method finds a block's values to all their digits."""
    order = min(n, BLOCK)
    assert n % order == 0, f"above {BLOCK}, N must be a multiple of that"
    block = qr(gaussian(2 * order, order), mode="r")[0][:order]
    block *= 10.0 ** random.uniform(-6, 6, order)
    values, _, _, scales, _, info = lapack.dgejsv(block, joba=0, jobu=3, jobv=3)
    assert info == 0 and scales[0] == scales[1]
    factors = 2.0 ** np.arange(n // order)
    parts = np.hsplit(orthonormal(m), len(factors))
    a = np.hstack([q @ block * f for q, f in zip(parts, factors)])
    return a[:, random.permutation(n)], np.sort(np.outer(factors, values), None)[::-1]


inputs = {
    "random": lambda: (gaussian(m, n), None),
    "low-rank": lambda: (gaussian(m, n // 2) @ gaussian(n // 2, n), None),
    "clustered": lambda: with_values(
        1 + np.arange(n) % 2 + np.arange(n) % 7 * 2.0**-51
    ),
    "graded": lambda: with_values(np.logspace(0, -14, n)),
    "units": in_mixed_units,
}

for kind in sys.argv[3:]:
    random = np.random.default_rng(1)
    a, exact = inputs[kind]()
    u, s, vt = svd(a, full_matrices=False, check_finite=False)
    x = gaussian(n, 32)
    pairs = [
        (u @ (s[:, None] * (vt @ x)), a @ x),
        (u.T @ (u @ x), x),
        (vt @ (vt.T @ x), x),
    ]
    errors = [np.linalg.norm(found - y) / np.linalg.norm(y) for found, y in pairs]
    line = "residual {:.1e}, U {:.1e}, V {:.1e}".format(*errors)
    if exact is not None:
        forward = abs(s / exact - 1)
        line += f", values: median {np.median(forward):.1e}, worst {forward.max():.1e}"
    print(f"{kind}: {line}", flush=True)
    assert max(errors) <= 30 * m * 2.0**-53
