#!/usr/bin/env python3
"""Measures the tables of docs/performance.md again, and rewrites each as it is finished.

A table follows comments that each hold the arguments of one run of hoist-bench. An image right after it is its plot.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parent
PAGE = BENCH.parent / "docs" / "performance.md"
TABLE = re.compile(
    r"^(?:<!-- hoist-bench .* -->\n)+\n(?P<table>(?:\|.*\n)+)(?:\n!\[.*\]\((?P<plot>.*)\))?",
    re.MULTILINE,
)


def output_of(command: list[str], given: str | None = None) -> str:
    done = subprocess.run(
        command, input=given, stdout=subprocess.PIPE, encoding="utf-8", check=False
    )
    if done.returncode:
        sys.exit(
            f"{done.stdout}refresh: {' '.join(command)} failed, so its table is as it was"
        )
    return done.stdout


def measure(program: str, section: str) -> str:
    for match in reversed(list(TABLE.finditer(section))):
        times = "".join(
            f"hoist-bench {run}\n" + output_of([program, *run.split()])
            for run in re.findall(r"<!-- hoist-bench (.*) -->", match[0])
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "program", help="hoist-bench, which needs libhoist.so preloaded"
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
    for heading in wanted:
        sections[places[heading]] = measure(
            arguments.program, sections[places[heading]]
        )
        PAGE.write_text("".join(sections), "utf-8")


if __name__ == "__main__":
    main()
