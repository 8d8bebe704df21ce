"""A program ready to run: its cells, its names, and the source line behind each address."""

from __future__ import annotations

import os

from smalpy.diagnostics.suggest import closest
from smalpy.errors import UsageError
from smalpy.link.loading import RECORD_SUFFIXES, Loaded
from smalpy.results import Linked
from smalpy.source.stack import Origin, Place, in_file, origin_of
from smalpy.tables.opcodes import OpType
from smalpy.tables.tablefile import is_bundled_table
from smalpy.tables.values import offset_of
from smalpy.targets import Target

_IMAGE_SUFFIXES = (".com", ".bin", ".rom", ".ch8", ".c8", ".obj", *RECORD_SUFFIXES)
_CODE = (OpType.INSTRUCTION, OpType.PREFIX, OpType.TIMES, OpType.ALIGN)


def is_image(path: str, target: Target | None) -> bool:
    own = [target.output.suffix.lower()] if target and not target.syntax.is_relocatable else []
    return os.path.splitext(path)[1].lower() in (*_IMAGE_SUFFIXES, *own)


class Program:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.cells: dict[int, int] = {}
        self.symbols: dict[str, int] = {}
        self.start = 0
        self._places: dict[int, Place] = {}

    @classmethod
    def from_image(cls, loaded: Loaded, target: Target) -> Program:
        program = cls(target)
        for address, cells in loaded.stretches:
            program.cells.update(enumerate(cells, address))
        program._choose_start(loaded.start)
        return program

    @classmethod
    def from_link(cls, linked: Linked) -> Program:
        program, linker = cls(linked.target), linked.linker
        assert linker  # A program with errors is not run.
        for offset, _, items, frame, index in linker.program.chunks:
            cells = linked.target.cpu.cells_of(items)
            program.cells.update(enumerate(cells, offset))
            program._places.update(
                dict.fromkeys(range(offset, offset + len(cells)), (frame, index))
            )
        if linked.image and linked.target.output.extent != "stored":
            # A ROM's gaps are zeros in its file, so here too they count as written.
            for address in range(linked.image.address, linked.image.end):
                program.cells.setdefault(address, 0)
        for assembly in reversed(linked.assemblies):
            for name, symbol in assembly.symbols.entries.items():
                if symbol.value is not None:
                    value = linker.final_value(assembly.module, symbol.value)
                    program.symbols[name] = offset_of(value)
        program.symbols.update(
            {name: offset_of(each.value) for name, each in linker.globals.items()}
        )
        start = linker.program.start
        program._choose_start(offset_of(start.value) if start else None)
        return program

    def _choose_start(self, stated: int | None) -> None:
        target = self.target
        if target.starts_at is not None:
            self.start = target.starts_at
        elif stated is not None:
            self.start = stated
        elif target.output.loads_at in self.cells and 0 not in self.cells:
            self.start = target.output.loads_at or 0
        elif target.origin in self.cells:
            self.start = target.origin
        else:
            self.start = next(iter(self.cells), target.origin)

    def address_of(self, text: str) -> int | None:
        """The value of a symbol, or of a number written as in C, or None."""
        name = self.target.syntax.fold_name(text)
        if name in self.symbols:
            return self.symbols[name]
        try:
            return int(text, 0)
        except ValueError:
            return None

    def locate(self, text: str) -> int:
        address = self.address_of(text)
        if address is None:
            guess = closest(text, self.symbols)
            raise UsageError(
                f"the program has no label {text}" + f"; did you mean {guess}?" * bool(guess)
            )
        return address

    def origin(self, address: int) -> Origin | None:
        """The user's source line for an address. The monitor's code has none."""
        origin = in_file(self._places[address]) if address in self._places else None
        return None if origin is None or is_bundled_table(origin.path) else origin

    def is_users(self, address: int) -> bool:
        """Whether an address is in the user's code, and not in the system's."""
        return bool(self.origin(address)) if self._places else address in self.cells

    def is_disguised(self, address: int) -> bool:
        """Whether an address holds anything but an instruction that was written as one."""
        if address not in self._places:
            return False
        opcode = origin_of(self._places[address]).statement.opcode
        return bool(opcode and opcode.type not in _CODE)

    def is_data(self, address: int) -> bool:
        """Bytes that a macro stores may well be an instruction, so they are not counted."""
        return self.is_disguised(address) and self._places[address][0].block.macro is None
