"""Checking where the code went: inside the CPU's memory, and not on top of other code."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from smalpy.assembler.batches import line_by_line
from smalpy.assembler.module import Chunk, Run, cells_in
from smalpy.assembler.state import Pass
from smalpy.diagnostics.diagnostic import Diagnostic, diagnostic_at
from smalpy.diagnostics.faults import Fault
from smalpy.source.stack import in_file


def check_placement(state: Pass) -> None:
    if state.is_final and state.target.cpu.rows:
        runs = [run for run in state.module.runs if run.first != run.last]
        for diagnostic in (*_outside_memory(state, runs), *_overlaps(state, runs)):
            state.report.add(diagnostic)


def _outside_memory(state: Pass, runs: Sequence[Run]) -> Iterator[Diagnostic]:
    memory = state.target.memory
    written = state.job.syntax.numbers.hexadecimal.format
    for run in runs:
        if memory and run.base is None and (run.start < memory.start or run.end > memory.stop):
            for offset, _, items, frame, index in line_by_line(state.chunks[run.first : run.last]):
                if items and (offset < memory.start or offset + cells_in(items) > memory.stop):
                    address = offset if offset < memory.start else max(offset, memory.stop)
                    bounds = f"{written(memory.start)}..{written(memory.stop - 1)}"
                    detail = f"{written(address)} is not in {bounds}"
                    yield diagnostic_at((frame, index), Fault.OUTSIDE_MEMORY, detail)


def _overlaps(state: Pass, runs: Sequence[Run]) -> Iterator[Diagnostic]:
    """Sweep the runs in address order, keeping the one that reaches furthest."""
    furthest = None
    for run in sorted(runs, key=lambda run: (run.base is None, run.base or "", run.start)):
        if furthest and furthest.base == run.base and run.start < min(furthest.end, run.end):
            earlier, later = sorted((furthest, run), key=lambda each: each.first)
            old, new = (_chunk_at(state, each, run.start)[3:] for each in (earlier, later))
            address = state.job.syntax.numbers.hexadecimal.format(run.start)
            detail = f"{address} already holds the code of {in_file(old)}"
            yield diagnostic_at(new, Fault.OVERWRITE, detail, severity="warning")
        if not furthest or furthest.base != run.base or run.end > furthest.end:
            furthest = run


def _chunk_at(state: Pass, run: Run, address: int) -> Chunk:
    after = bisect_right(state.chunks, address, run.first, run.last, key=lambda chunk: chunk[0])
    first, *others = line_by_line([state.chunks[max(after - 1, run.first)]])
    return [first, *[chunk for chunk in others if chunk[0] <= address]][-1]
