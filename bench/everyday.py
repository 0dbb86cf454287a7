"""Times everyday calls of NumPy, SciPy, scikit-learn and statsmodels, on matrices of order N.

    python3 everyday.py 3000 --save cpu.json
    hoist run python3 everyday.py 3000 --compare cpu.json

A comparison fails if a result differs by more than rounding and signs.
"""

import argparse
import functools
import json
import math
import re
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.linalg
import statsmodels.api
from numpy.typing import NDArray
from sklearn import decomposition, gaussian_process, kernel_ridge, linear_model

Array = NDArray[Any]
# A call, and the names of its inputs.
Workload = tuple[Callable[..., Any], str]


def input_makers(n: int) -> dict[str, Callable[[], Array]]:
    def normal(seed: int, *shape: int) -> Array:
        return np.random.default_rng(seed).standard_normal(shape)

    def symmetric(seed: int) -> Array:
        a = normal(seed, n, n) / math.sqrt(2 * n)
        return np.asarray(a + a.T)

    def general() -> Array:
        return normal(1, n, n) / math.sqrt(n) + 2 * np.eye(n)

    def complex_general() -> Array:
        return general() + normal(2, n, n) * (0.5j / math.sqrt(n))

    return {
        "general": general,
        "single": lambda: general().astype(np.float32),
        "complex": complex_general,
        "hermitian": lambda: (a := complex_general()) + a.conj().T,
        "symmetric": lambda: symmetric(3),
        "definite": lambda: symmetric(4) + 3 * np.eye(n),
        "indefinite": lambda: symmetric(3) + np.diag(np.resize([4.0, -4.0], n)),
        "vector": lambda: normal(5, n),
        "tall": lambda: normal(6, 4 * n, n) * np.linspace(1, 3, n),
        "target": lambda: normal(7, 4 * n),
        "thin": lambda: normal(8, 50 * n, max(n // 10, 2)),
        "long_target": lambda: normal(9, 50 * n),
        "points": lambda: normal(10, 2 * n, 8),
        "heights": lambda: np.sin(normal(10, 2 * n, 8).sum(axis=1)),
    }


def principal_variances(x: Array, count: int | None = None) -> Any:
    return decomposition.PCA(count, random_state=0).fit(x).explained_variance_


def coefficients_of(model: Any) -> Callable[[Array, Array], Any]:
    return lambda x, y: model().fit(x, y).coef_


def fit_process(x: Array, y: Array, kernel: Any = None) -> Any:
    model = gaussian_process.GaussianProcessRegressor
    return model(kernel, alpha=0.01, optimizer=None).fit(x, y)


def predict_process(x: Array, y: Array) -> Any:
    return fit_process(x, y).predict(x + 0.1, return_std=True)


def process_gradient(x: Array, y: Array) -> Any:
    model = fit_process(x, y, gaussian_process.kernels.RBF())
    return model.log_marginal_likelihood(np.zeros(1), eval_gradient=True)


def fit_kernel_ridge(x: Array, y: Array) -> Any:
    return kernel_ridge.KernelRidge(kernel="rbf").fit(x, y).dual_coef_


def fit_ols(x: Array, y: Array) -> Any:
    fit = statsmodels.api.OLS(y, x).fit()
    return fit.params, fit.bse


def workloads(n: int) -> dict[str, Workload]:
    la: Any = np.linalg
    sl = scipy.linalg
    bind = functools.partial

    return {
        "numpy matmul": (np.matmul, "general symmetric"),
        "numpy matmul, float32": (np.matmul, "single single"),
        "numpy x.T @ x": (lambda x: x.T @ x, "tall"),
        "numpy cov": (bind(np.cov, rowvar=False), "tall"),
        "numpy solve": (la.solve, "general vector"),
        "numpy solve, complex": (la.solve, "complex vector"),
        "numpy inv": (la.inv, "general"),
        "numpy slogdet": (la.slogdet, "general"),
        "numpy cholesky": (la.cholesky, "definite"),
        "numpy lstsq": (lambda x, y: la.lstsq(x, y, None)[0], "tall target"),
        "numpy svd": (la.svd, "general"),
        "numpy svd, tall": (bind(la.svd, full_matrices=False), "tall"),
        "numpy pinv": (la.pinv, "general"),
        "numpy matrix_rank": (la.matrix_rank, "general"),
        "numpy qr": (la.qr, "general"),
        "numpy eigh": (la.eigh, "symmetric"),
        "numpy eigvalsh, complex": (la.eigvalsh, "hermitian"),
        "numpy eig": (lambda a: np.sort(abs(la.eig(a)[0])), "general"),
        "scipy solve": (sl.solve, "general vector"),
        "scipy solve, definite": (bind(sl.solve, assume_a="pos"), "definite vector"),
        "scipy solve, symmetric": (bind(sl.solve, assume_a="sym"), "indefinite vector"),
        "scipy inv": (sl.inv, "general"),
        "scipy lu_solve": (
            lambda a, b: sl.lu_solve(sl.lu_factor(a), b),
            "general symmetric",
        ),
        "scipy cho_solve": (
            lambda a, b: sl.cho_solve(sl.cho_factor(a), b),
            "definite symmetric",
        ),
        "scipy lstsq": (lambda x, y: sl.lstsq(x, y)[0], "tall target"),
        "scipy qr, pivoting": (lambda a: sl.qr(a, pivoting=True)[:2], "general"),
        "scipy eigh": (sl.eigh, "symmetric"),
        "scipy eigh, generalized": (sl.eigh, "symmetric definite"),
        "scipy expm": (sl.expm, "general"),
        "scipy schur": (lambda a: sl.schur(a)[0].trace(), "general"),
        "sklearn PCA": (principal_variances, "tall"),
        "sklearn PCA, thin": (principal_variances, "thin"),
        "sklearn PCA, 50 components": (
            bind(principal_variances, count=min(50, n // 2)),
            "tall",
        ),
        "sklearn LinearRegression": (
            coefficients_of(linear_model.LinearRegression),
            "tall target",
        ),
        "sklearn LinearRegression, thin": (
            coefficients_of(linear_model.LinearRegression),
            "thin long_target",
        ),
        "sklearn Ridge": (coefficients_of(linear_model.Ridge), "tall target"),
        "sklearn RidgeCV": (coefficients_of(linear_model.RidgeCV), "tall target"),
        "sklearn GaussianProcess": (predict_process, "points heights"),
        "sklearn GaussianProcess, gradient": (process_gradient, "points heights"),
        "sklearn KernelRidge": (fit_kernel_ridge, "points heights"),
        "statsmodels OLS": (fit_ols, "tall target"),
    }


def fingerprint(result: Any) -> float:
    """It depends on where each magnitude is, and not on signs."""
    if isinstance(result, tuple):
        return sum(map(fingerprint, result))
    sizes = np.abs(result).ravel()
    return sum(w * float(sizes[w - 1 :: 5].sum(dtype=float)) for w in range(1, 6))


def measure(call: Callable[..., Any], inputs: list[Array], runs: int) -> list[float]:
    """The median of the seconds, and the fingerprint."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        result = call(*inputs)
        seconds.append(time.perf_counter() - start)
    return [statistics.median(seconds), fingerprint(result)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("n", metavar="N", type=int)
    parser.add_argument("--only", default="", help="a regular expression for the names")
    parser.add_argument("--repeat", type=int, default=1, help="runs for each median")
    parser.add_argument("--save", type=Path, help="a file for the times and results")
    parser.add_argument("--compare", type=Path, help="a file of an earlier run")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    makers = input_makers(arguments.n)
    make = functools.cache(lambda name: makers[name]())
    earlier = json.loads(arguments.compare.read_text()) if arguments.compare else {}
    results, gains, status = {}, [], 0

    for name, (call, needs) in workloads(arguments.n).items():
        if not re.search(arguments.only, name):
            continue
        inputs = [make(need) for need in needs.split()]
        seconds, found = results[name] = measure(call, inputs, max(arguments.repeat, 1))
        line = f"{name:34} | {seconds:7.3f}"
        if name in earlier:
            before, expected = earlier[name]
            agrees = math.isclose(
                found, expected, rel_tol=1e-3 if "32" in name else 1e-8
            )
            gains.append(before / seconds)
            status |= not agrees
            line += f" | {before:7.3f} | {gains[-1]:5.1f}{'' if agrees else ' DIFFERS'}"
        print(line, flush=True)
    if arguments.save:
        arguments.save.write_text(json.dumps(results))
    if gains:
        print(
            f"geometric mean of the speed-ups: {statistics.geometric_mean(gains):.2f}"
        )
    return status


if __name__ == "__main__":
    sys.exit(main())
