"""Looking ahead for the statement that closes a conditional or a macro body."""

from collections.abc import Iterable
from itertools import repeat

from smalpy.assembler.operations import Operation
from smalpy.assembler.parsing import condition_holds
from smalpy.assembler.passes.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.source.stack import Place
from smalpy.tables.opcodes import OpType

_END = OpType.END  # Looking it up on the enum is slow.


class Bracketing:
    """The types that open and close a kind of block, and those that divide one."""

    def __init__(
        self, opens: set[OpType], closes: OpType, missing: Fault, divides: Iterable[OpType] = ()
    ) -> None:
        self.opens = opens
        self.closes = closes
        self.missing = missing  # The fault, if nothing closes it.
        self.marks = {*opens, closes, *divides, OpType.END}


def find_closing(
    state: Pass, bracketing: Bracketing, start: int, stop_at_end: bool
) -> tuple[int, Operation | None]:
    """Find the next statement of the current frame that closes or divides the open block.

    If there is none, the opcode is None and the index is that of the END which was met.
    """
    statements, opcodes, depth = state.stack.frame.statements, state.opcodes, 0
    for index in range(start + 1, len(statements)):
        opcode = opcodes.get(statements[index].operation)
        if opcode is None or opcode.type not in bracketing.marks:
            continue
        if opcode.type in bracketing.opens:
            depth += 1
        elif opcode.type is _END:
            if stop_at_end:
                return index, None
        elif not depth:
            return index, opcode
        elif opcode.type is bracketing.closes:
            depth -= 1
    return len(statements) - 1, None


def skip_to_closing(state: Pass, bracketing: Bracketing, opening: Place) -> Operation | None:
    """Skip to what `find_closing` finds. If that is nothing, say so and leave the frame."""
    frame, recovery = state.stack.frame, state.job.dialect.recovery
    index, opcode = find_closing(state, bracketing, frame.index, recovery.end_stops_a_skip)
    if state.transcript.detail == "all" and bracketing.missing is Fault.MISSING_ENDIF:
        state.transcript.skipped.update(zip(repeat(frame), range(frame.index + 1, index)))
    skip_to(state, index)
    if opcode is None:
        recovery.never_closed(state, bracketing.missing, opening)
    return opcode


def skip_to(state: Pass, index: int) -> None:
    """Pass over statements, listing them, so that the one at `index` becomes current."""
    frame = state.stack.frame
    if frame.depth < state.transcript.reach:
        counter = state.counter
        for each in range(frame.index + 1, index + 1):
            state.transcript.record(frame, each, len(counter.chunks), counter.offset)
    frame.index = index
    state.stack.statement = frame.statements[index]


def arrive(state: Pass, opcode: Operation) -> bool:
    """Read the statement at which a skip has arrived. Say whether assembly goes on after it."""
    if not state.stack.statement.operands and "test" not in opcode.options:
        return True
    if state.rewrite:
        state.stack.statement = state.rewrite(state, state.stack.statement)
    return condition_holds(state, opcode)
