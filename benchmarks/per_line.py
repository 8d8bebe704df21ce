"""Compare the 8088's time for each line with the 8080's, over several fresh seeds.

A seed decides how many passes the 8088's jumps need, so one program says too little.
"""

import argparse
import random
import statistics
import tempfile
from pathlib import Path

from measure import SMALPY, best_run
from tabulate import tabulate
from workloads import YARDSTICK, assembly_workloads

NAMES = (YARDSTICK, "8088 20000")


def best_times(seed: int, runs: int) -> list[float]:
    """The two take turns, so that a slow spell of the machine falls on both."""
    workloads = [each for each in assembly_workloads() if each.name in NAMES]
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        jobs = list(zip(workloads, (Path(first), Path(second)), strict=True))
        for workload, folder in jobs:
            workload.prepare(folder, seed)
        rounds = [
            [best_run([SMALPY, *each.arguments], folder, 1).cpu_ms for each, folder in jobs]
            for _ in range(runs)
        ]
    return [min(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=15, help="how many (default: 15)")
    parser.add_argument("--runs", type=int, default=7, help="the best of how many (default: 7)")
    options = parser.parse_args()
    lines_8080, lines_8088 = (int(name.split()[-1]) for name in NAMES)
    rows = []
    for seed in random.sample(range(10**6), options.seeds):
        ms_8080, ms_8088 = best_times(seed, options.runs)
        rows.append([seed, ms_8080, ms_8088, ms_8088 / lines_8088 / (ms_8080 / lines_8080)])
    rows.sort(key=lambda row: row[-1])
    medians = ["median", *map(statistics.median, list(zip(*rows, strict=True))[1:])]
    headers = ["Seed", "8080 ms", "8088 ms", "Ratio for each line"]
    print(tabulate([*rows, medians], headers, "github", floatfmt=["", ".0f", ".0f", ".2f"]))


if __name__ == "__main__":
    main()
