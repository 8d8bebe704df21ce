"""Measuring one workload. This needs `os.wait4`, so it does not run on Windows."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from workloads import Workload

HERE = Path(__file__).resolve().parent
SEARCH_PATH = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
# The last line that it prints is the CPU time of the call, with that of any workers.
IN_LIBRARY = """import glob, os, smalpy.api, time
start = time.process_time()
{}
print(time.process_time() - start + sum(os.times()[2:4]))"""
CHECK = "import smalpy, sys; sys.path.append(sys.argv[1]); from outputs import *; assert {}"


class RunError(Exception):
    """A command failed, or gave the wrong output."""


class Usage(NamedTuple):
    cpu_ms: float
    wall_ms: float
    peak_mib: float


class Timing(NamedTuple):
    commands: list[Usage]  # One for each build.
    library_ms: list[float]  # One for each build, or none.
    peers_ms: dict[str, float]


def python_of(build: str) -> str:
    return str(Path(build).with_name("python"))


def best_runs(jobs: Sequence[Callable[[], Usage]], seconds: float) -> list[Usage]:
    """Each job's least CPU time in so many seconds. They take turns, and so meet the same noise."""
    runs: list[list[Usage]] = [[] for _ in jobs]
    spent = [0.0] * len(jobs)
    while unfinished := [at for at, ms in enumerate(spent) if ms <= 1000 * seconds]:
        for at in unfinished:
            runs[at].append(jobs[at]())
            spent[at] += runs[at][-1].wall_ms
    return [min(each) for each in runs]


def run(
    command: Sequence[str], folder: Path, status: int = 0, typed: str = "", said: str = "said"
) -> Usage:
    """Run a whole process. What it prints goes to the file `said`, and its errors to `errors`."""
    (folder / "typed").write_text(typed)
    with (
        open(folder / "typed") as stdin,
        open(folder / said, "wb") as stdout,
        open(folder / "errors", "wb") as stderr,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdin=stdin, stdout=stdout, stderr=stderr)
        _, outcome, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(outcome)
    if process.returncode != status:
        errors = (folder / "errors").read_text(errors="replace")[-500:]
        raise RunError(f"{command[0]} ended with status {process.returncode}\n{errors}")
    return Usage(1000 * (usage.ru_utime + usage.ru_stime), 1000 * wall, usage.ru_maxrss / 1024)


def _holds(check: str, folder: Path) -> bool:
    # In a process of its own, because children inherit this one's peak memory figure.
    command = [sys.executable, "-c", CHECK.format(check), str(HERE)]
    return not subprocess.run(command, cwd=folder, capture_output=True).returncode


def _in_library(build: str, statement: str, folder: Path) -> Usage:
    usage = run([python_of(build), "-c", IN_LIBRARY.format(statement)], folder)
    return usage._replace(cpu_ms=1000 * float((folder / "said").read_text()))


def measure(
    workload: Workload, builds: Sequence[str], folder: Path, seed: int, seconds: float
) -> Timing:
    """Each build works in a copy of the inputs, so that its own outputs are checked."""
    inputs = folder / "inputs"
    inputs.mkdir()
    workload.prepare(inputs, seed)
    places = [shutil.copytree(inputs, folder / str(number)) for number in range(len(builds))]
    ours = [
        partial(run, [build, *workload.arguments], place, workload.status, workload.typed)
        for build, place in zip(builds, places, strict=True)
    ]
    peers = {
        peer: partial(run, [path, *peer.arguments], places[0], said=f"{peer.program}.said")
        for peer in workload.peers
        if (path := shutil.which(peer.program, path=SEARCH_PATH))
    }
    usages = best_runs([*ours, *peers.values()], seconds)
    for build, place in zip(builds, places, strict=True):
        if not _holds(workload.check, place):
            raise RunError(f"the output of {build} is wrong")
    peers_ms = {}
    for peer, usage in zip(peers, usages[len(builds) :], strict=True):
        if not _holds(peer.agrees, places[0]):
            raise RunError(f"smalpy and {peer.program} disagree")
        peers_ms[peer.program] = usage.cpu_ms
    calls = [partial(_in_library, build, workload.library, inputs) for build in builds]
    library = best_runs(calls, seconds / 2) if workload.library else []
    return Timing(usages[: len(builds)], [each.cpu_ms for each in library], peers_ms)
