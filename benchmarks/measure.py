"""Measuring one workload. This needs `os.wait4`, so it does not run on Windows."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from workloads import Workload

SMALPY = str(Path(sys.executable).with_name("smalpy"))
SEARCH_PATH = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
LONG_RUN_MS = 3000  # A run this long is steady enough to be timed once.
IN_LIBRARY = "import smalpy, time; t = time.process_time(); {}; print(time.process_time() - t)"


class Timing(NamedTuple):
    command_ms: float
    library_ms: float
    peak_mib: float
    peer_ms: float | None


def best_run(command: list[str], folder: Path, runs: int) -> tuple[float, float]:
    """The least CPU time of a whole process, in ms, and its peak memory in MiB."""
    results = []
    while len(results) < runs and not (results and results[-1][0] > LONG_RUN_MS):
        with open(folder / "said", "wb") as said:
            process = subprocess.Popen(command, cwd=folder, stdout=said, stderr=said)
            _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        if status:
            raise SystemExit(f"{command} failed:\n{(folder / 'said').read_text()[:2000]}")
        results.append((1000 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss / 1024))
    return min(results)


def measure(workload: Workload, folder: Path, seed: int, runs: int) -> Timing:
    workload.prepare(folder, seed)
    command_ms, peak_mib = best_run([SMALPY, *workload.arguments], folder, runs)
    library = [sys.executable, "-c", IN_LIBRARY.format(workload.library)]
    library_ms = min(
        1000 * float(subprocess.check_output(library, cwd=folder))
        for _ in range(1 if command_ms > LONG_RUN_MS else runs)
    )
    return Timing(command_ms, library_ms, peak_mib, _time_peer(workload, folder, runs))


def _time_peer(workload: Workload, folder: Path, runs: int) -> float | None:
    program = workload.peer and shutil.which(workload.peer[0], path=SEARCH_PATH)
    if not program:
        return None
    peer_ms, _ = best_run([program, *workload.peer[1:]], folder, runs)
    # suite8080 writes zeros for space that is reserved at either end.
    if len({(folder / name).read_bytes().strip(b"\0") for name in ("ours", "theirs")}) != 1:
        raise SystemExit(f"{workload.name}: smalpy and {workload.peer[0]} disagree")
    return peer_ms
