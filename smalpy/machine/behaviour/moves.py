"""Each instruction's time and its jumps, for listings."""

from smalpy.assembler.target import Target
from smalpy.listing.moves import Move
from smalpy.machine.behaviour.flow import Flow, FlowReader, flow_of_rows
from smalpy.machine.behaviour.instructions import UNKNOWN_TIME, behaviour_of, rows_of, time_of


class MoveReader:
    def __init__(self, target: Target) -> None:
        self._behaviour = behaviour_of(target)
        self._flow = FlowReader(target)

    def read(self, address: int, cells: tuple[int, ...]) -> Move | None:
        """The instruction that some cells start with, if there is one."""
        pc = address & self._flow.pc_mask
        if not (parts := self._behaviour.parts(pc, cells)):
            return None
        time, for_jump = time_of(parts)
        cycles = (time, time + for_jump) if time < UNKNOWN_TIME else ()
        size = sum([part.decoded.form.size for part in parts])
        if parts[-1].decoded.form.row in self._flow.straight_rows:
            return Move(size, cycles)
        rows = rows_of(parts)
        if flow_of_rows(self._behaviour, pc, rows) is not Flow.OTHER:
            return Move(size, cycles, may_leave=True)
        may_leave, places = self._flow.jumps(pc, size, rows)
        return Move(size, cycles, may_leave, [address - pc + each for each in places])
