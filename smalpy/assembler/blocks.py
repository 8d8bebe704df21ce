"""Looking ahead for the statement that closes a conditional or a macro body."""

from collections.abc import Iterable
from itertools import repeat

from smalpy.assembler.condition_tests import DECIDED
from smalpy.assembler.handlers import action_for
from smalpy.assembler.state import Pass
from smalpy.assembler.text_macros import rewritten
from smalpy.diagnostics.diagnostic import diagnostic_at
from smalpy.diagnostics.faults import Fault
from smalpy.source.stack import Place, in_file, origin_of
from smalpy.tables.opcodes import Opcode, OpType

_LONG_SKIP = 8  # A shorter one is quicker to repeat than to remember.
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
) -> tuple[int, Opcode | None]:
    """Find the next statement of the current frame that closes or divides the open block.

    If there is none, the opcode is None and the index is that of the END which was met.
    """
    statements, depth = state.frame.statements, 0
    for index in range(start + 1, len(statements)):
        opcode = state.opcodes.get(statements[index].operation)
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


def skip_to_closing(state: Pass, bracketing: Bracketing, opening: Place) -> Opcode | None:
    """Skip to what `find_closing` finds. If that is nothing, say so and leave the frame."""
    frame, is_lenient = state.frame, state.job.syntax.lenient
    jumps = frame.block.jumps
    jump = jumps and jumps.get((frame.index, bracketing, state.vocabulary))
    index, opcode = jump or find_closing(state, bracketing, frame.index, is_lenient)
    if index - frame.index > _LONG_SKIP:
        jumps = frame.block.jumps = jumps or {}
        jumps[frame.index, bracketing, state.vocabulary] = index, opcode
    if state.transcript.detail == "all" and bracketing.missing is Fault.MISSING_ENDIF:
        state.transcript.skipped.update(zip(repeat(frame), range(frame.index + 1, index)))
    state.skip_to(index)
    if opcode is None:
        _report_missing(state, bracketing.missing, opening)
        if is_lenient:
            state.pop()
        else:
            state.frame.index -= 1  # The supplied END still has its work to do.
    return opcode


def _report_missing(state: Pass, missing: Fault, opening: Place) -> None:
    state.forgo_outcome()
    syntax, name = state.job.syntax, origin_of(opening).statement.operation
    is_expansion = state.frame.block.macro is not None
    if syntax.lenient:  # SMAL blames the END that it meets.
        state.error_in_line(missing, (0, 0), f"the {name} at {in_file(opening)} is still open")
    elif not (missing is Fault.MISSING_ENDIF and is_expansion and syntax.expansions_close_ifs):
        state.report.add(diagnostic_at(opening, Fault.UNMATCHED, f"this {name} is never closed"))


def arrive(state: Pass, opcode: Opcode) -> bool:
    """Read the statement at which a skip has arrived. Say whether assembly goes on after it."""
    if not state.statement.operands and "test" not in opcode.options:
        return True
    if opcode.test is None:
        opcode.test = Opcode(opcode.name, OpType.TEST, opcode.options)
    if state.text_macros:
        state.statement = rewritten(state, state.statement)
    holds = action_for(state, state.statement, opcode.test)
    if holds not in DECIDED.values():
        state.forgo_outcome()
    return bool(holds(state))
