"""Usage: singular.py numpy|sklearn|statsmodels N. Its calls that go by singular values, each checked against what was planted."""

import sys

import numpy as np

library, n = sys.argv[1], int(sys.argv[2]) // 2
random = np.random.default_rng(1)
a, x = random.standard_normal((2 * n, n)), random.standard_normal(n)


def check(found, expected):
    assert np.linalg.norm(found - expected) <= 1e-11 * np.linalg.norm(expected)


def with_numpy():
    u, s, vt = np.linalg.svd(a, full_matrices=False)
    check(u @ (s * (vt @ x)), a @ x)
    check(np.linalg.pinv(a) @ (a @ x), x)
    twice = np.hstack([a[:, : n // 2]] * 2)
    assert np.linalg.matrix_rank(twice) == n // 2
    check(np.linalg.lstsq(a, a @ x, rcond=None)[0], x)
    check(
        np.linalg.lstsq(twice, a[:, : n // 2] @ x[: n // 2], rcond=None)[0],
        np.tile(x[: n // 2] / 2, 2),
    )


def with_sklearn():
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LinearRegression

    pca = PCA().fit(a)
    check(
        pca.components_.T @ (pca.explained_variance_ * (pca.components_ @ x)),
        np.cov(a.T) @ x,
    )
    check(LinearRegression().fit(a, a @ x + 3).coef_, x)


def with_statsmodels():
    from statsmodels.regression.linear_model import OLS

    check(OLS(a @ x, a).fit().params, x)


# With default settings, the first round earns the start.
for _ in range(2):
    globals()[f"with_{library}"]()
