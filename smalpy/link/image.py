"""The loader: from a module whose addresses are all absolute to bytes in memory."""

from bisect import bisect_right
from typing import NamedTuple

from smalpy import limits
from smalpy.assembler.module import Module
from smalpy.errors import ImageError
from smalpy.tables.values import offset_of

_ADDRESS_SPACE = 1 << 32


class Segment(NamedTuple):
    address: int
    data: bytearray

    @property
    def end(self) -> int:
        return self.address + len(self.data)


class Image:
    """The bytes that were stored, as separate segments in address order."""

    def __init__(self, module: Module, floor: int | None = None) -> None:
        """A flat image starts at the lowest byte stored, or at `floor` if that is lower."""
        self.segments = _merged(_runs(module))
        self.start = offset_of(module.start.value) if module.start else None
        addresses = [segment.address for segment in self.segments[:1]]
        self.address = min([*addresses, floor] if floor is not None else addresses, default=0)

    @property
    def size(self) -> int:
        return self.segments[-1].end - self.address if self.segments else 0

    def describe(self) -> str:
        return f"{self.size:,} byte{'s' * (self.size != 1)} from {self.address:04X}h"

    def flat(self) -> bytes:
        """Every byte from the first to the last, with zeros in the gaps."""
        size = self.size
        if size > limits.IMAGE_BYTES:
            raise ImageError(
                f"a flat image would span {size:,} bytes, over the limit of "
                f"{limits.IMAGE_BYTES >> 20} MiB; use -f hex, which leaves out the gaps"
            )
        memory = bytearray(size)
        for address, data in self.segments:
            memory[address - self.address : address - self.address + len(data)] = data
        return bytes(memory)


def _runs(module: Module) -> list[Segment]:
    """Each stretch of items that follow one another, in the order they were stored."""
    runs = []
    data, start = bytearray(), -1
    for offset, _, items, _, _ in module.chunks:
        if offset != start + len(data):
            data, start = bytearray(), offset
            runs.append(Segment(start, data))
        for width, value in items:
            data += (offset_of(value) & ((1 << 8 * width) - 1)).to_bytes(width, "little")
    if any(run.end > _ADDRESS_SPACE for run in runs):
        raise ImageError("the program runs past the end of the 32-bit address space")
    return [run for run in runs if run.data]


def _merged(runs: list[Segment]) -> list[Segment]:
    """Join runs that touch. Where two overlap, the later one wins."""
    segments: list[Segment] = []
    for run in sorted(runs, key=lambda run: run.address):
        if not segments or run.address > segments[-1].end:
            segments.append(Segment(run.address, bytearray()))
        segments[-1].data.extend(bytes(max(run.end - segments[-1].end, 0)))
    addresses = [segment.address for segment in segments]
    for run in runs:
        address, data = segments[bisect_right(addresses, run.address) - 1]
        data[run.address - address : run.end - address] = run.data
    return segments
