"""Time smalpy: `python benchmarks/run.py [WORD...]` runs the workloads whose names hold a word."""

import argparse
import compileall
import random
import tempfile
from pathlib import Path

from measure import measure
from tabulate import tabulate
from workloads import all_workloads

HEADERS = [
    "Workload",
    "Lines",
    "Command ms",
    "Library ms",
    "µs a line",
    "Peak MiB",
    "Peer ms",
    "Ratio",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--runs", type=int, default=5, help="the best of how many (default: 5)")
    options = parser.parse_args()
    # An installed package has its byte code; a checkout may not.
    compileall.compile_dir(Path(__file__).parent.parent / "smalpy", quiet=1)
    rows = []
    for workload in all_workloads():
        if not options.words or any(word in workload.name for word in options.words):
            with tempfile.TemporaryDirectory() as folder:
                timing = measure(workload, Path(folder), options.seed, options.runs)
            per_line = 1000 * timing.command_ms / workload.lines
            ratio = timing.peer_ms and timing.command_ms / timing.peer_ms
            rows.append([workload.name, workload.lines, *timing[:2], per_line, *timing[2:], ratio])
    print(f"CPU time, best of {options.runs}, seed {options.seed}\n")
    print(tabulate(rows, HEADERS, "github", floatfmt=",.2f", intfmt=","))


if __name__ == "__main__":
    main()
