"""Usage: eigh_client.py N CALL..., with numpy, scipy or generalized. It times each call, and checks its answer."""

import sys
import time

import numpy as np
import scipy.linalg

n = int(sys.argv[1])
random = np.random.default_rng(1)
g = random.uniform(-1, 1, (n, n))
a = g + g.T
x = random.standard_normal(n)

for name in sys.argv[2:]:
    b = a[::-1, ::-1] / n + np.eye(n) if name == "generalized" else None
    start = time.perf_counter()
    w, z = np.linalg.eigh(a) if name == "numpy" else scipy.linalg.eigh(a, b)
    seconds = time.perf_counter() - start

    zx = z @ x
    bzx, bzwx = (y if b is None else b @ y for y in (zx, z @ (w * x)))
    residual = np.linalg.norm(a @ zx - bzwx) / np.linalg.norm(bzwx)
    orthogonality = np.linalg.norm(z.T @ bzx - x) / np.linalg.norm(x)
    print(f"{name} eigh: {seconds:.2f} s, errors {residual:.1e} {orthogonality:.1e}")
    assert max(residual, orthogonality) <= 30 * n * 2.0**-53
