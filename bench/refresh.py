#!/usr/bin/env python3
"""Measures the tables of docs/performance.md again, and rewrites each section as it is finished.

A table follows comments that each hold one run of a benchmark. An image right after it is its plot.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parent
PAGE = BENCH.parent / "docs" / "performance.md"
TABLE = re.compile(
    r"^(?:<!-- .*hoist-bench.* -->\n)+\n(?P<table>(?:\|.*\n)+)(?:\n!\[.*\]\((?P<plot>.*)\))?",
    re.MULTILINE,
)


def output_of(command: list[str], given: str | None = None) -> str:
    return subprocess.run(
        command, input=given, stdout=subprocess.PIPE, encoding="utf-8", check=True
    ).stdout


def on_a_grid(program: str, library: str, grid: list[str], rows: list[str]) -> str:
    """Through hoist and then without it, in the form of hoist-bench's output."""
    ranks = str(int(grid[0]) * int(grid[1]))
    job = ["env", "LD_PRELOAD=", "mpirun", "-n", ranks, "--bind-to", "core"]
    job += ["env", "OPENBLAS_NUM_THREADS=1"]
    hoist, alone = (
        output_of([*job, setting, program, library, *grid, runs, *rows]).splitlines()
        for setting, runs in (
            (f"LD_PRELOAD={os.environ.get('LD_PRELOAD', '')}", "4"),
            ("LD_PRELOAD=", "1"),
        )
    )
    lines = ["| hoist | ScaLAPACK\n"]
    for own, peer in zip(hoist, alone, strict=True):
        row, _, *times, _, residual = own.split()
        name, n = row.split(":")
        time = statistics.median(map(float, times))
        lines.append(f"{name} {n} {n} | {time} {residual} | {peer.split()[1]}\n")
    return "".join(lines)


def output_of_run(directory: Path, run: str) -> str:
    """Its words are settings, a benchmark and that one's arguments."""
    settings, _, command = run.partition("hoist-bench")
    name, *arguments = f"hoist-bench{command}".split()
    program = str(directory / name)

    if name.endswith("scalapack"):
        return on_a_grid(program, arguments[0], arguments[1:4], arguments[4:])
    return output_of(["env", *settings.split(), program, *arguments])


def measure(directory: Path, section: str) -> str:
    for match in reversed(list(TABLE.finditer(section))):
        times = "".join(
            f"{run}\n{output_of_run(directory, run)}"
            for run in re.findall(r"<!-- (.*) -->", match[0])
        )
        table = output_of([str(BENCH / "report"), "table"], times)
        if match["plot"]:
            (PAGE.parent / match["plot"]).write_text(
                output_of([str(BENCH / "report"), "plot"], times), "utf-8"
            )
        section = (
            section[: match.start("table")] + table + section[match.end("table") :]
        )
    return section


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "directory",
        type=Path,
        help="of the benchmarks, which need libhoist.so preloaded",
    )
    parser.add_argument("headings", nargs="*", help="of the sections to measure (all)")
    arguments = parser.parse_args()

    sections = re.split(r"^(?=## )", PAGE.read_text("utf-8"), flags=re.MULTILINE)
    places = {
        text.partition("\n")[0][3:].casefold(): i
        for i, text in enumerate(sections)
        if TABLE.search(text)
    }
    wanted = [heading.strip().casefold() for heading in arguments.headings] or list(
        places
    )
    for heading in wanted:
        if heading not in places:
            parser.error(
                f"no section is called {heading}; there are: {'; '.join(places)}"
            )
    status = 0
    for heading in wanted:
        place = places[heading]
        print(f"refresh: measuring {heading}", flush=True)
        try:
            sections[place] = measure(arguments.directory.resolve(), sections[place])
        except subprocess.CalledProcessError as error:
            print(
                f"{error.stdout}refresh: {' '.join(error.cmd)} failed, so its section is as it was",
                file=sys.stderr,
            )
            status = 1
        PAGE.write_text("".join(sections), "utf-8")
    return status


if __name__ == "__main__":
    sys.exit(main())
