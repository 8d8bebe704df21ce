"""Each instruction's time and its jumps, for listings."""

from collections.abc import Sequence
from functools import cache

from smalpy.assembler.target import Target
from smalpy.listing.moves import Move
from smalpy.machine.behaviour.flow import Flow, FlowReader, flow_of_rows
from smalpy.machine.behaviour.instructions import UNKNOWN_TIME, Part, behaviour_of, rows_of, time_of


class MoveReader:
    def __init__(self, target: Target) -> None:
        self._behaviour = behaviour_of(target)
        self._flow = FlowReader(target)
        self._anywhere = cache(self._read_anywhere)
        self._flows: dict[tuple[object, ...], Flow] = {}

    def read(self, address: int, cells: tuple[int, ...]) -> Move | None:
        """The instruction that some cells start with, if there is one."""
        move, parts = self._anywhere(cells)
        if not (move and parts):
            return move
        pc = address & self._flow.pc_mask
        if parts[-1].decoded.form.is_relative:
            parts = self._behaviour.parts(pc, cells)
        may_leave, places = self._flow.jumps(pc, move.size, rows_of(parts))
        return Move(move.size, move.cycles, may_leave, [address - pc + each for each in places])

    def _read_anywhere(self, cells: tuple[int, ...]) -> tuple[Move | None, Sequence[Part]]:
        """What does not depend on the address, and the parts if it may be a jump."""
        if not (parts := self._behaviour.parts(0, cells)):
            return None, ()
        time, for_jump = time_of(parts)
        cycles = (time, time + for_jump) if time < UNKNOWN_TIME else ()
        size = sum([part.decoded.form.size for part in parts])
        may_leave = parts[-1].decoded.form.row not in self._flow.straight_rows
        may_jump = may_leave and self._flow_of(parts) is Flow.OTHER
        return Move(size, cycles, may_leave), parts if may_jump else ()

    def _flow_of(self, parts: Sequence[Part]) -> Flow:
        """A register may decide what is a call, as in `jal x0`, but an address cannot."""
        form, codes, _ = parts[-1].decoded
        kind = form, *[code for field, code in zip(form.leaves, codes, strict=True) if field.names]
        if kind not in self._flows:
            self._flows[kind] = flow_of_rows(self._behaviour, 0, rows_of(parts))
        return self._flows[kind]
