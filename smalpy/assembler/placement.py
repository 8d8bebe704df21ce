"""Checking where the code went: inside the CPU's memory, and not on top of other code."""

from collections.abc import Iterator, Sequence

from smalpy.assembler.passes.state import Pass
from smalpy.diagnostics.diagnostic import Diagnostic, diagnostic_at
from smalpy.diagnostics.faults import Fault
from smalpy.objects.module import Chunk, Extent
from smalpy.source.stack import in_file


def check_placement(state: Pass) -> None:
    if state.is_final and state.target.cpu.rows:
        extents = [extent for extent in state.module.extents if extent.first != extent.last]
        for diagnostic in (*_outside_memory(state, extents), *_overlaps(state, extents)):
            state.report.add(diagnostic)


def _outside_memory(state: Pass, extents: Sequence[Extent]) -> Iterator[Diagnostic]:
    memory = state.target.memory
    written = state.job.syntax.numbers.hexadecimal.format
    for extent in extents:
        if (
            memory
            and extent.base is None
            and (extent.start < memory.start or extent.end > memory.stop)
        ):
            for chunk in state.counter.chunks[extent.first : extent.last]:
                offset = chunk.offset
                if chunk.items and (offset < memory.start or chunk.end > memory.stop):
                    address = offset if offset < memory.start else max(offset, memory.stop)
                    bounds = f"{written(memory.start)}..{written(memory.stop - 1)}"
                    detail = f"{written(address)} is not in {bounds}"
                    yield diagnostic_at(chunk.place, Fault.OUTSIDE_MEMORY, detail)


def _overlaps(state: Pass, extents: Sequence[Extent]) -> Iterator[Diagnostic]:
    """Sweep the extents in address order, keeping the one that reaches furthest."""
    furthest = None
    for extent in sorted(
        extents, key=lambda extent: (extent.base is None, extent.base or "", extent.start)
    ):
        if (
            furthest
            and furthest.base == extent.base
            and extent.start < min(furthest.end, extent.end)
        ):
            earlier, later = sorted((furthest, extent), key=lambda each: each.first)
            old, new = [_chunk_at(state, each, extent.start).place for each in (earlier, later)]
            address = state.job.syntax.numbers.hexadecimal.format(extent.start)
            detail = f"{address} already holds the code of {in_file(old)}"
            yield diagnostic_at(new, Fault.OVERWRITE, detail, severity="warning")
        if not furthest or furthest.base != extent.base or extent.end > furthest.end:
            furthest = extent


def _chunk_at(state: Pass, extent: Extent, address: int) -> Chunk:
    from bisect import bisect_right

    first, last = extent.first, extent.last
    after = bisect_right(state.counter.chunks, address, first, last, key=lambda chunk: chunk.offset)
    return state.counter.chunks[max(after - 1, first)]
