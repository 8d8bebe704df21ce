"""IF, ELSEIF, ELSE and ENDIF."""

from smalpy.assembler.directives.blocks import Bracketing, arrive, find_closing, skip_to_closing
from smalpy.assembler.labels import define_stray_word
from smalpy.assembler.operations import Action, Operation, Test, always, never
from smalpy.assembler.parsing import condition_holds
from smalpy.assembler.passes.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.syntax.expressions import Constant
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import OpType
from smalpy.tables.values import offset_of

_WHOLE_IF = Bracketing({OpType.IF}, OpType.ENDIF, Fault.MISSING_ENDIF)
_ONE_BRANCH = Bracketing(
    {OpType.IF}, OpType.ENDIF, Fault.MISSING_ENDIF, {OpType.ELSEIF, OpType.ELSE}
)


def nonzero(parser: Parser) -> Test:
    """The usual condition. A dialect may bring others."""
    expression = parser.expression()
    if type(expression) is Constant:
        return always if expression.value else never
    return lambda state: bool(offset_of(state.scope.layout_value(expression)))


def if_(parser: Parser, opcode: Operation) -> Action:
    """The operands are read by `condition_holds`, as those of an ELSEIF are."""

    def run(state: Pass) -> None:
        frame = state.stack.frame
        state.open_ifs.append((frame, frame.index))
        if not condition_holds(state, opcode):
            _skip(state, is_taken=False)

    return run


def else_(parser: Parser, opcode: Operation) -> Action:
    """Assembly has run into the next branch, so the rest of the IF is skipped."""

    def run(state: Pass) -> None:
        recovery = state.job.dialect.recovery
        if not state.open_ifs and not define_stray_word(state):
            recovery.stray_else(state, opcode)
        if state.open_ifs:
            recovery.check_branch_order(state, opcode)
            _skip(state, is_taken=True)

    return run


def endif(parser: Parser, opcode: Operation) -> Action:
    def run(state: Pass) -> None:
        if state.open_ifs:
            state.open_ifs.pop()
        elif not define_stray_word(state):
            state.job.dialect.recovery.no_open_if(state, opcode)

    return run


def _skip(state: Pass, is_taken: bool) -> None:
    """Skip to the next branch that is to be assembled, or to the end of the IF."""
    while True:
        opcode = skip_to_closing(state, _ONE_BRANCH, state.open_ifs[-1])
        if opcode is None or opcode.type is _ONE_BRANCH.closes:
            state.open_ifs.pop()
            if opcode:
                arrive(state, opcode)
            return
        state.job.dialect.recovery.check_branch_order(state, opcode)
        if not is_taken and arrive(state, opcode):
            return


def close_ifs_on_exit(state: Pass) -> None:
    """Leaving a file or macro early closes the IFs whose ENDIFs are left unread."""
    frame, index = state.stack.place
    while state.open_ifs and state.open_ifs[-1][0] is frame:
        index, endif = find_closing(state, _WHOLE_IF, index, stop_at_end=False)
        if endif is None:
            return
        state.open_ifs.pop()
