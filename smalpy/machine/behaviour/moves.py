"""Each instruction's time and its jumps, for listings."""

from functools import cache

from smalpy.assembler.target import Target
from smalpy.listing.moves import Move
from smalpy.machine.behaviour.flow import FlowReader
from smalpy.machine.behaviour.instructions import UNKNOWN_TIME, behaviour_of, rows_of, time_of


class MoveReader:
    def __init__(self, target: Target) -> None:
        self._behaviour = behaviour_of(target)
        self._flow = FlowReader(target)
        self._anywhere = cache(self._read_anywhere)

    def read(self, address: int, cells: tuple[int, ...]) -> Move | None:
        """The instruction that some cells start with, if there is one."""
        move = self._anywhere(cells)
        if move is None or not move.may_leave:
            return move
        pc = address & self._behaviour.model.pc_mask
        rows = rows_of(self._behaviour.parts(pc, cells))
        may_leave, places = self._flow.jumps(pc, move.size, rows)
        return Move(move.size, move.cycles, may_leave, [address - pc + each for each in places])

    def _read_anywhere(self, cells: tuple[int, ...]) -> Move | None:
        """What does not depend on the address. Most instructions need no closer look."""
        parts = self._behaviour.parts(0, cells)
        if not parts:
            return None
        time, for_jump = time_of(parts)
        cycles = (time, time + for_jump) if time < UNKNOWN_TIME else ()
        size = sum([part.decoded.form.size for part in parts])
        return Move(size, cycles, parts[-1].decoded.form.row not in self._flow.straight_rows)
