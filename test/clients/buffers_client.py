"""Prints whether NumPy's copy of a matrix for LAPACK has been advised to use huge pages."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np


def advised_kilobytes():
    mappings = re.findall(
        r"^Size: *(\d+).*?^VmFlags:(.*?)$",
        Path("/proc/self/smaps").read_text(),
        re.MULTILINE | re.DOTALL,
    )
    return sum(int(size) for size, flags in mappings if "hg" in flags)


a = np.eye(2100) + 1
before = most = advised_kilobytes()
threading.stack_size(16 << 20)  # OpenBLAS's getrf can overrun the default
with ThreadPoolExecutor(1) as pool:
    # LAPACK runs without Python's lock, and the results are small.
    solutions = pool.submit(lambda: [np.linalg.solve(a, a[0]) for _ in range(3)])
    while not solutions.done():
        most = max(most, advised_kilobytes())
assert np.allclose(solutions.result()[0], np.eye(1, len(a))[0])
print("yes" if most - before > a.nbytes // 2048 else "no")
