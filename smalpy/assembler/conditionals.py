"""IF, ELSEIF, ELSE and ENDIF."""

from collections.abc import Callable

from smalpy.assembler.blocks import Bracketing, arrive, find_closing
from smalpy.assembler.handlers import handles
from smalpy.assembler.state import Pass, in_line
from smalpy.diagnostics.diagnostic import diagnostic_at
from smalpy.diagnostics.faults import Fault
from smalpy.source.stack import Place, in_file
from smalpy.syntax.expressions import require_absolute
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Action, Opcode, OpType
from smalpy.tables.values import signed

Test = Callable[[Pass], bool]

_WHOLE_IF = Bracketing(frozenset({OpType.IF}), OpType.ENDIF)
_ONE_BRANCH = _WHOLE_IF._replace(divides=frozenset({OpType.ELSEIF, OpType.ELSE}))


def _minus_one(parser: Parser) -> Test:
    expression = parser.expression()

    def holds(state: Pass) -> bool:
        unknowns = state.unknowns
        value = state.layout_value(expression)
        if value == state.mask:
            return True
        number = value and require_absolute(value, expression, state)
        if number and state.unknowns == unknowns:
            state.error_in_line(
                Fault.DOUBTFUL_CONDITION,
                in_line(state.statement, expression.span),
                f"{signed(number, state.job.syntax.bits)} counts as false",
                "only -1 is true; to test for nonzero, write \\(X = 0)",
                severity="warning",
            )
        return False

    return holds


TESTS: dict[str, Callable[[Parser], Test]] = {
    "minus-one": _minus_one,
    "always": lambda parser: lambda state: True,
}


@handles(OpType.TEST)
def test(parser: Parser, opcode: Opcode) -> Action:
    return TESTS[opcode.options.get("test", "always")](parser)


@handles(OpType.IF)
def if_(parser: Parser, opcode: Opcode) -> Action:
    holds = test(parser, opcode)

    def run(state: Pass) -> None:
        state.open_ifs.append(state.place)
        if not holds(state):
            _skip(state, _ONE_BRANCH)

    return run


@handles(OpType.ELSEIF, OpType.ELSE)
def else_(parser: Parser, opcode: Opcode) -> Action:
    """Assembly has run into the next branch, so the rest of the IF is skipped."""
    parser.rest()

    def run(state: Pass) -> None:
        if not state.open_ifs:
            _report_stray(state, opcode)
            state.open_ifs.append(state.place)
        _skip(state, _WHOLE_IF)

    return run


@handles(OpType.ENDIF)
def endif(parser: Parser, opcode: Opcode) -> Action:
    def run(state: Pass) -> None:
        if state.open_ifs:
            state.open_ifs.pop()
        else:
            _report_stray(state, opcode)

    return run


def _skip(state: Pass, bracketing: Bracketing) -> None:
    """Skip to the next branch that is to be assembled, or to the end of the IF."""
    while True:
        index, opcode = find_closing(state, bracketing, state.frame.index, stop_at_end=True)
        state.skip_to(index)
        if opcode is None:
            detail = f"the IF at {in_file(state.open_ifs.pop())} is still open"
            state.error_in_line(Fault.MISSING_ENDIF, (0, 0), detail)
            state.pop()
            return
        if arrive(state, opcode):
            if opcode.type is bracketing.closes:
                state.open_ifs.pop()
            return


def close_ifs_on_exit(state: Pass) -> None:
    """Leaving a file or macro early closes the IFs whose ENDIFs are left unread."""
    frame, index = state.place
    while state.open_ifs and state.open_ifs[-1][0] is frame:
        index, endif = find_closing(state, _WHOLE_IF, index, stop_at_end=False)
        if endif is None:
            return
        state.open_ifs.pop()


def report_open_ifs(state: Pass) -> None:
    for place in state.open_ifs:
        _report_unmatched(state, place, "this IF is never closed")


def _report_stray(state: Pass, opcode: Opcode) -> None:
    _report_unmatched(state, state.place, f"no IF is open for this {opcode.name}")


def _report_unmatched(state: Pass, place: Place, detail: str) -> None:
    if state.is_final:
        state.report.add(diagnostic_at(place, Fault.UNMATCHED, detail, severity="warning"))
