"""Time smalpy: `python benchmarks/run.py [WORD...]` runs the workloads whose names hold a word."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from measure import RunError, Timing, best_runs, measure, python_of, run
from tabulate import tabulate
from workloads import EPOCH, HEADLINE, YARDSTICK, Workload, all_workloads, real_workload

HEADERS = ["Workload", "CPU ms", "In Y", "In starts", "Wall ms", "Peak MiB", "Library ms", "Peers"]
FORMATS = ["", ",.0f", ".2f", ".1f", ",.0f", ",.0f", ",.0f", ""]
MOST_STARTS = 20  # A job that takes longer than so many starts of Python is not a small one.
# An installed package has its byte code; a checkout may not.
COMPILE = "import compileall, smalpy; compileall.compile_dir(smalpy.__path__[0], quiet=1)"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("words", nargs="*", metavar="WORD")
    add("--headline", action="store_true", help="choose the first table of docs/speed.md")
    add("--skip", action="append", default=[], metavar="WORD", help="leave out these workloads")
    add("--real", action="append", default=[], nargs=2, metavar=("TARGET", "FILE"),
        help="time a program of your own too; may repeat")  # fmt: skip
    add("--smalpy", action="append", metavar="PATH", type=os.path.abspath,
        help="the command in another virtual environment to time; may repeat")  # fmt: skip
    add("--no-library", action="store_true", help="time only the command")
    add("--seed", type=int, default=random.randrange(10**6))
    add("--seconds", type=float, default=1, help="repeat each command for so long (default: 1)")
    return parser.parse_args()


def chosen_workloads(options: argparse.Namespace) -> list[Workload]:
    def is_chosen(name: str) -> bool:
        if any(word in name for word in options.skip):
            return False
        is_named = any(word in name for word in options.words)
        return is_named or (name in HEADLINE if options.headline else not options.words)

    named = [each for each in all_workloads() if each.name == YARDSTICK or is_chosen(each.name)]
    named += [real_workload(*each) for each in options.real]
    return [each._replace(library="") for each in named] if options.no_library else named


def table(timings: dict[str, Timing], build: int, start_ms: float, y: float | None) -> str:
    rows = []
    for name, (commands, library_ms, peers_ms) in timings.items():
        cpu_ms, wall_ms, peak_mib = commands[build]
        starts = cpu_ms / start_ms if cpu_ms < MOST_STARTS * start_ms else None
        library = library_ms[build] if library_ms else None
        peers = [f"{peer} {ms:,.1f} ms ({cpu_ms / ms:.2f})" for peer, ms in peers_ms.items()]
        rows.append(
            [name, cpu_ms, y and cpu_ms / y, starts, wall_ms, peak_mib, library, "; ".join(peers)]
        )
    return tabulate(rows, HEADERS, "github", floatfmt=FORMATS)


def time_starts(builds: Sequence[str], seconds: float) -> list[float]:
    """Make each build ready, and time its `python -c pass`."""
    with tempfile.TemporaryDirectory() as folder:
        for build in builds:
            subprocess.check_call([python_of(build), "-c", COMPILE], cwd=folder)
        jobs = [partial(run, [python_of(build), "-c", "pass"], Path(folder)) for build in builds]
        return [usage.cpu_ms for usage in best_runs(jobs, seconds)]


def main() -> int:
    options = parse_arguments()
    os.environ["SOURCE_DATE_EPOCH"] = EPOCH
    builds = options.smalpy or [str(Path(sys.executable).with_name("smalpy"))]
    starts = time_starts(builds, options.seconds)
    timings: dict[str, Timing] = {}
    failures = []
    for workload in chosen_workloads(options):
        print(workload.name, file=sys.stderr)
        # Every figure is divided by Y, so it gets more tries.
        seconds = options.seconds * (3 if workload.name == YARDSTICK else 1)
        try:
            with tempfile.TemporaryDirectory() as at:
                timings[workload.name] = measure(workload, builds, Path(at), options.seed, seconds)
        except RunError as error:
            failures.append(f"{workload.name}: {error}")
    y = timings[YARDSTICK].peers_ms.get("asm80") if YARDSTICK in timings else None
    print(f"Seed {options.seed}. Y is {f'{y:.1f} ms' if y else 'not known without asm80'}.")
    print("After a peer's time comes smalpy's, as a multiple of it.")
    for number, (build, start_ms) in enumerate(zip(builds, starts, strict=True)):
        print(f"\n{build}, where a start (python -c pass) takes {start_ms:.1f} ms\n")
        print(table(timings, number, start_ms, y))
    for failure in failures:
        print(f"\nFailed: {failure}")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
