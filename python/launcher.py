"""The wheel's hoist command. It becomes the real one, and leaves no trace of Python in the process."""

import importlib.metadata
import os
import signal
import sys
from pathlib import Path


def given_environment() -> dict[bytes, bytes]:
    """Python may have set LC_CTYPE since."""
    entries = Path("/proc/self/environ").read_bytes().split(b"\0")
    return {n: value for n, _, value in (e.partition(b"=") for e in entries) if n}


def main() -> None:
    home = Path(__file__).resolve().parent
    environment = given_environment()

    # The module looks for cuBLAS beside this package, but pip is also content with the system's packages.
    if not (home.parent / "nvidia/cu13/lib/libcublas.so.13").exists():
        for cublas in importlib.metadata.distributions(name="nvidia-cublas"):
            earlier = environment.get(b"LD_LIBRARY_PATH")
            found = os.fsencode(str(cublas.locate_file("nvidia/cu13/lib")))
            environment[b"LD_LIBRARY_PATH"] = b":".join(filter(None, [earlier, found]))
    for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execve(home / "bin/hoist", ["hoist", *sys.argv[1:]], environment)
