"""Time smalpy: `python benchmarks/run.py [WORD...]` runs the workloads whose names hold a word."""

import argparse
import compileall
import random
import sys
import tempfile
from pathlib import Path

from measure import Timing, best_run, measure
from tabulate import tabulate
from workloads import YARDSTICK, all_workloads, real_workload

HEADERS = ["Workload", "CPU ms", "Wall ms", "Peak MiB", "Library ms", "Peer ms", "In Y"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("words", nargs="*", metavar="WORD")
    add("--skip", action="append", default=[], metavar="WORD", help="leave out these workloads")
    add("--real", action="append", default=[], nargs=2, metavar=("TARGET", "FILE"),
        help="time a program of your own too; may repeat")  # fmt: skip
    add("--seed", type=int, default=random.randrange(10**6))
    add("--runs", type=int, default=5, help="the best of how many (default: 5)")
    options = parser.parse_args()
    # An installed package has its byte code; a checkout may not.
    compileall.compile_dir(Path(__file__).parent.parent / "smalpy", quiet=1)
    chosen = [
        workload
        for workload in all_workloads()
        if any(word in workload.name for word in [YARDSTICK, *(options.words or [""])])
        and not any(word in workload.name for word in options.skip)
    ]
    timings: dict[str, Timing] = {}
    for workload in [*chosen, *[real_workload(*each) for each in options.real]]:
        print(workload.name, file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            timings[workload.name] = measure(workload, Path(folder), options.seed, options.runs)
    with tempfile.TemporaryDirectory() as folder:
        python = best_run([sys.executable, "-c", "pass"], Path(folder), options.runs)
    y = timings[YARDSTICK].peer_ms if YARDSTICK in timings else None
    rows = [
        [name, *command, library_ms, peer_ms, y and command.cpu_ms / y]
        for name, (command, library_ms, peer_ms) in timings.items()
    ]
    print(f"Seed {options.seed}; python -c pass takes {python.cpu_ms:.1f} ms\n")
    print(tabulate(rows, HEADERS, "github", floatfmt=["", *[",.0f"] * 5, ".2f"]))


if __name__ == "__main__":
    main()
