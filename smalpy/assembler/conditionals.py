"""IF, ELSEIF, ELSE and ENDIF."""

from smalpy.assembler.blocks import Bracketing, arrive, find_closing, skip_to_closing
from smalpy.assembler.condition_tests import TESTS
from smalpy.assembler.handlers import handles
from smalpy.assembler.state import Pass
from smalpy.diagnostics.diagnostic import Severity, diagnostic_at
from smalpy.diagnostics.faults import Fault
from smalpy.source.stack import Place
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Action, Opcode, OpType

_WHOLE_IF = Bracketing(frozenset({OpType.IF}), OpType.ENDIF)
_ONE_BRANCH = _WHOLE_IF._replace(divides=frozenset({OpType.ELSEIF, OpType.ELSE}))


@handles(OpType.TEST)
def test(parser: Parser, opcode: Opcode) -> Action:
    holds = TESTS[opcode.options.get("test", "always")](parser)
    return (lambda state: not holds(state)) if opcode.options.get("negated") else holds


@handles(OpType.IF)
def if_(parser: Parser, opcode: Opcode) -> Action:
    holds = test(parser, opcode)

    def run(state: Pass) -> None:
        state.open_ifs.append((state.frame, state.frame.index))
        if not holds(state):
            _skip(state, is_taken=False)

    return run


@handles(OpType.ELSEIF, OpType.ELSE)
def else_(parser: Parser, opcode: Opcode) -> Action:
    """Assembly has run into the next branch, so the rest of the IF is skipped."""
    parser.rest()

    def run(state: Pass) -> None:
        if not state.open_ifs:
            _report_stray(state, opcode)
            if not state.job.syntax.lenient:
                return
            state.open_ifs.append(state.place)
        _check_order(state, opcode)
        _skip(state, is_taken=True)

    return run


@handles(OpType.ENDIF)
def endif(parser: Parser, opcode: Opcode) -> Action:
    def run(state: Pass) -> None:
        if state.open_ifs:
            state.open_ifs.pop()
        else:
            _report_stray(state, opcode)

    return run


def _skip(state: Pass, is_taken: bool) -> None:
    """Skip to the next branch that is to be assembled, or to the end of the IF."""
    while True:
        opcode = skip_to_closing(state, _ONE_BRANCH, Fault.MISSING_ENDIF, state.open_ifs[-1])
        if opcode is None or opcode.type is OpType.ENDIF:
            state.open_ifs.pop()
            if opcode:
                arrive(state, opcode)
            return
        _check_order(state, opcode)
        if not is_taken and arrive(state, opcode):
            return


def _check_order(state: Pass, opcode: Opcode) -> None:
    """ELSE is the last branch, though SMAL does not mind."""
    if not state.job.syntax.lenient:
        if state.open_ifs[-1] in state.past_else:
            _report_unmatched(state, state.place, f"this {opcode.name} follows an ELSE")
        if opcode.type is OpType.ELSE:
            state.past_else.add(state.open_ifs[-1])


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
        severity: Severity = "warning" if state.job.syntax.lenient else "error"
        state.report.add(diagnostic_at(place, Fault.UNMATCHED, detail, severity=severity))
