"""Reading an image file back into cells of memory."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from smalpy.errors import ImageError
from smalpy.source.reading import read_bytes, read_text
from smalpy.targets import Target

RECORD_SUFFIXES = (".hex", ".ihx", ".srec", ".s19", ".s28", ".s37")


class Stretch(NamedTuple):
    address: int
    cells: Sequence[int]


class Loaded(NamedTuple):
    stretches: list[Stretch]
    start: int | None = None


def load_image(path: str, target: Target, base: int | None = None) -> Loaded:
    """Read a flat image, Intel HEX or S-records. `base` moves the lowest address."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix in RECORD_SUFFIXES:
        return _load_records(path, target, base)
    data = read_bytes(path)
    if target.output.has_origin_word and suffix == target.output.suffix:
        first, data = data[: target.cpu.cell_bytes], data[target.cpu.cell_bytes :]
        base = int.from_bytes(first, target.cpu.byte_order) if base is None else base
    return load_flat(data, path, target, base)


def load_flat(data: bytes, name: str, target: Target, base: int | None = None) -> Loaded:
    if base is None:
        base = target.origin if target.output.loads_at is None else target.output.loads_at
        if target.memory and base + len(data) // target.cpu.cell_bytes > target.memory.stop:
            base = target.memory.start  # It is too long to be that kind of file.
    return Loaded([stretch_of(data, base, name, target)])


def _load_records(path: str, target: Target, base: int | None) -> Loaded:
    import bincopy

    lines = read_text(path).partition("\x1a")[0].split()
    records, start = bincopy.BinFile(), None
    try:
        # CP/M ends a file with an empty record of any type, whose address is the start.
        if lines and lines[-1].startswith(":00"):
            start = bincopy.unpack_ihex(lines.pop())[1] or None
        if lines:
            records.add("\n".join(lines))
    except (bincopy.Error, ValueError, IndexError) as error:
        cause = str(error) or "a record is damaged, or two overlap"
        raise ImageError(f"{path} is not good Intel HEX or S-records: {cause}") from None
    width = target.cpu.cell_bytes
    shift = 0 if base is None or not len(records) else base - records.minimum_address // width
    stretches = [
        stretch_of(bytes(data), address // width + shift, path, target)
        for address, data in records.segments
    ]
    start = records.execution_start_address or start
    return Loaded(stretches, None if start is None else start + shift)


def stretch_of(data: bytes, address: int, name: str, target: Target) -> Stretch:
    cpu, width = target.cpu, target.cpu.cell_bytes
    cells: Sequence[int] = data
    if width > 1:
        starts = range(0, len(data), width)
        cells = [int.from_bytes(data[at : at + width], cpu.byte_order) for at in starts]
    if len(data) % width or max(cells, default=0) >> cpu.cell:
        raise ImageError(f"{name} is not made of cells of {cpu.cell} bits")
    memory = target.memory or range(1 << 32)
    if address < memory.start or address + len(cells) > memory.stop:
        raise ImageError(
            f"{name} would take {address:X}h to {address + len(cells) - 1:X}h, "
            f"but memory is {memory.start:X}h to {memory.stop - 1:X}h"
        )
    return Stretch(address, cells)
