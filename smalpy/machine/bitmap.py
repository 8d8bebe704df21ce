"""A black and white screen that is mapped into memory."""

from __future__ import annotations

from typing import TYPE_CHECKING

from smalpy.machine.frames import BLACK_AND_WHITE, PixelFrame
from smalpy.tables.tablefile import Section

if TYPE_CHECKING:
    from smalpy.machine.memory import Memory

_MOST_PIXELS_ACROSS = 1024
_PIXELS = bytes.maketrans(b"01", b"\0\1")


class Bitmap:
    """Rows are stored from the top. The lowest bit of a cell is its leftmost pixel."""

    def __init__(self, spec: Section, cell: int) -> None:
        self._cell = cell
        self._address = spec.number("at", 0, 0, (1 << 32) - 1)
        self._height = spec.number("height", 0, 1, _MOST_PIXELS_ACROSS)
        self._row_cells, spare = divmod(spec.number("width", 0, 1, _MOST_PIXELS_ACROSS), cell)
        if spare:
            spec.fail(f"width must be a multiple of the {cell} bits in a cell")
        self._palette = BLACK_AND_WHITE[:: -1 if spec.get("on_white", False) else 1]
        spec.finish()
        self.addresses = range(self._address, self._address + self._height * self._row_cells)

    def frame(self, memory: Memory, base: int) -> PixelFrame:
        cells = memory.contents(self._address + base, len(self.addresses))
        digits = {cell: f"{cell:0{self._cell}b}"[::-1] for cell in set(cells)}
        pixels = "".join(map(digits.__getitem__, cells)).encode().translate(_PIXELS)
        return PixelFrame(self._row_cells * self._cell, pixels, self._palette)
