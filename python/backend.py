"""The build backend for pip. It runs Autotools with NVIDIA's wheels as the toolkit, and packs what that installs."""

from __future__ import annotations

import importlib.metadata
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

Settings = dict[str, str | list[str]]

SOURCE = Path(__file__).resolve().parent.parent
VERSION = re.findall(
    r"AC_INIT\(\[hoist\], \[(.*?)\]", (SOURCE / "configure.ac").read_text("utf-8")
)[0]
NAME = f"hoist-{VERSION}"
TAG = f"py3-none-linux_{platform.machine()}"
TOOLKIT = "nvidia/cu13"
METADATA = f"""Metadata-Version: 2.4
Name: hoist
Version: {VERSION}
Summary: Runs an unmodified program's large LAPACK and BLAS calls on an NVIDIA GPU
License-Expression: BSD-3-Clause
License-File: LICENSE
Requires-Python: >=3.10
Requires-Dist: nvidia-cublas>=13,<14
Description-Content-Type: text/markdown

{(SOURCE / "README.md").read_text("utf-8")}"""


def run(directory: Path, *command: str) -> None:
    try:
        subprocess.run(command, cwd=directory, check=True)
    except FileNotFoundError:
        sys.exit(
            f"hoist: {command[0]} is not installed; docs/installing.md has the list"
        )
    except subprocess.CalledProcessError:
        sys.exit(f"hoist: {command[0]} has failed")


def configured_copy(scratch: Path, *options: str) -> Path:
    """The checkout stays as it is, and may have a path that libtool cannot take."""

    def ignored(directory: str, names: list[str]) -> list[str]:
        at_top = Path(directory) == SOURCE
        pattern = r"build(?!-aux$).*|\.(?!clang-).*|.*env|dist" if at_top else r"\..*"
        return [name for name in names if re.fullmatch(pattern, name)]

    source = shutil.copytree(SOURCE, scratch / "source", symlinks=True, ignore=ignored)
    build = scratch / "build"
    build.mkdir()
    if not (source / "configure").exists():
        run(source, "autoreconf", "--install")
    run(build, str(source / "configure"), *options)
    return build


def install(scratch: Path, prefix: Path, options: list[str]) -> None:
    toolkit = importlib.metadata.distribution("nvidia-cublas").locate_file(TOOLKIT)

    # NVIDIA's wheel lacks the name that the linker looks for.
    (scratch / "libcublas.so").symlink_to(f"{toolkit}/lib/libcublas.so.13")
    build = configured_copy(
        scratch,
        f"--prefix=/{prefix.name}",
        f"--libdir=/{prefix.name}/lib",
        f"--with-cuda={toolkit}",
        f"LDFLAGS=-L{scratch} {os.environ.get('LDFLAGS', '')}",
        *options,
    )
    run(
        build,
        "make",
        f"-j{len(os.sched_getaffinity(0))}",
        f"CUDA_RUNPATH=$$ORIGIN/../../{TOOLKIT}/lib",
        f"DESTDIR={prefix.parent}",
        "install-strip",
    )


def replace_links(libraries: Path) -> None:
    """A wheel has no symbolic links, so the shim is there under both names that are used."""
    shim = (libraries / "libhoist.so").resolve()

    for link in "libhoist.so", "libhoist.so.0":
        (libraries / link).unlink()
        shutil.copy(shim, libraries / link)
    for unused in shim, *libraries.glob("*.la"):
        unused.unlink()


def describe(information: Path) -> None:
    (information / "licenses").mkdir(parents=True)
    shutil.copy(SOURCE / "LICENSE", information / "licenses")
    (information / "METADATA").write_text(METADATA, "utf-8")
    (information / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: hoist\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    )
    (information / "entry_points.txt").write_text(
        "[console_scripts]\nhoist = hoist.launcher:main\n"
    )


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: Settings | None = None
) -> str:
    describe(Path(metadata_directory, f"{NAME}.dist-info"))
    return f"{NAME}.dist-info"


def build_wheel(
    wheel_directory: str,
    config_settings: Settings | None = None,
    metadata_directory: str | None = None,
) -> str:
    given = (config_settings or {}).get("configure", [])
    options = shlex.split(given if isinstance(given, str) else " ".join(given))

    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "wheel")
        install(Path(scratch), root / "hoist", options)
        replace_links(root / "hoist/lib")
        shutil.copy(SOURCE / "python/launcher.py", root / "hoist")
        describe(root / f"{NAME}.dist-info")
        target = os.path.abspath(wheel_directory)
        run(root, sys.executable, "-m", "wheel", "pack", "--dest-dir", target, ".")
    return f"{NAME}-{TAG}.whl"


def build_sdist(sdist_directory: str, config_settings: Settings | None = None) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        build = configured_copy(Path(scratch), "--without-cuda")
        run(build, "make", "distdir")
        (build / NAME / "PKG-INFO").write_text(METADATA, "utf-8")
        with tarfile.open(Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz") as archive:
            archive.add(build / NAME, NAME)
    return f"{NAME}.tar.gz"
