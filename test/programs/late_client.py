"""Usage: late_client.py torch|jax. The library is imported after an offload, and must find no cuBLAS but its own."""

import importlib
import sys
from pathlib import Path

import numpy as np


def cuda_files():
    names = {
        line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()
    }
    return {name for name in names if "/libcu" in name or "libhoist-" in name}


g = np.random.default_rng(1).standard_normal((1500, 1500))
values = np.linalg.eigvalsh(g + g.T)
assert not cuda_files()

library = importlib.import_module(sys.argv[1])
if sys.argv[1] == "torch":
    on_card = library.from_numpy(g).cuda()
    product = (on_card @ on_card).cpu().numpy()
else:
    library.config.update("jax_enable_x64", True)
    on_card = library.device_put(g, library.devices("gpu")[0])
    product = np.asarray(on_card @ on_card)
assert np.allclose(product, g @ g)
assert np.array_equal(np.linalg.eigvalsh(g + g.T), values)

own = [name for name in cuda_files() if "/libcublas.so" in name]
assert len(own) == 1 and "site-packages" in own[0], own
