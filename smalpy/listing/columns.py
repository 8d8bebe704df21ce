"""The address and code columns of a listing."""

from collections.abc import Sequence

from smalpy.assembler.module import Chunk
from smalpy.tables.values import WIDEST_ITEM
from smalpy.targets import Target

_SMAL_WIDTH = 28


class CodeColumns:
    """SMAL shows whole items and marks what will be relocated. Other targets show memory cells."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._digits = -(-target.cpu.cell // 4)
        self.address_digits = max(-(-target.address_bits // 4), 1)
        if target.syntax.is_relocatable:
            self.width = _SMAL_WIDTH
            self.fields = self._item_fields
        else:
            self.width = self.address_digits + 1 + target.listed_cells * (self._digits + 1)
            self.fields = self._cell_fields
        widths = range(WIDEST_ITEM + 1)
        self._formats = [f"%0{self._digits * width}X " for width in widths]
        self._masks = [(1 << target.cpu.cell * width) - 1 for width in widths]

    def _item_fields(self, chunks: Sequence[Chunk]) -> list[str]:
        """Items share a field while they follow one another and there is room."""
        fields: list[str] = []
        next_location = None
        for offset, base, items, _, _ in chunks:
            is_open = (offset, base) == next_location
            for width, value in items:
                if isinstance(value, int):
                    text = " " + self._formats[width] % (value & self._masks[width])
                else:
                    text = "+" + self._formats[width] % (value[0] & self._masks[width])
                if is_open and len(fields[-1]) + len(text) <= _SMAL_WIDTH:
                    fields[-1] += text
                else:
                    fields.append(f"{' ' if base is None else '+'}{offset:08X}:{text}")
                    is_open = True
                offset = (offset + width) & 0xFFFFFFFF
                next_location = offset, base
        return fields or [""]

    def _cell_fields(self, chunks: Sequence[Chunk]) -> list[str]:
        rows: list[tuple[int, list[int]]] = []
        most = self._target.listed_cells
        for offset, _, items, _, _ in chunks:
            for address, cell in enumerate(self._target.cpu.cells_of(items), offset):
                if (
                    not rows
                    or len(rows[-1][1]) == most
                    or rows[-1][0] + len(rows[-1][1]) != address
                ):
                    rows.append((address, []))
                rows[-1][1].append(cell)
        cell_format = self._formats[1]
        return [
            f"{address:0{self.address_digits}X}  {''.join([cell_format % c for c in cells])}"[:-1]
            for address, cells in rows
        ] or [""]
