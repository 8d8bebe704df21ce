"""Statements that name no operation."""

from smalpy.assembler.handlers import do_nothing, handles
from smalpy.assembler.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.diagnostics.suggest import closest
from smalpy.source.stack import origin_of
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Action, Opcode, OpType


@handles(OpType.NOTHING)
def nothing(parser: Parser, opcode: Opcode) -> Action:
    parser.rest()
    return do_nothing


@handles(OpType.UNKNOWN)
def unknown(parser: Parser, opcode: Opcode) -> Action:
    parser.abandon()
    return _report_unknown


def _report_unknown(state: Pass) -> None:
    if state.is_final:
        statement = state.statement
        name = statement.operation.strip()
        fault = Fault.INVALID_DIRECTIVE if state.job.syntax.lenient else Fault.UNKNOWN_INSTRUCTION
        hints = suggest_operation(state, name)
        if not hints and not statement.operation_column and not state.job.syntax.colons_optional:
            hints = ["a label needs a colon after it"]
        start, end = statement.operation_span
        state.error_in_line(fault, (start, end), statement.text[start:end], *hints)


def suggest_operation(state: Pass, name: str) -> list[str]:
    job = state.job
    if not job.suggester.afford(len(state.opcodes) + len(job.macros)):
        return []
    for macro in job.macros.values():
        if macro.name == job.syntax.fold_operation(name):
            return [f"macro {name} is defined only later ({origin_of(macro.defined_at)})"]
    guess = closest(name, [each for each in state.opcodes if each[0] != " "])
    return [f"did you mean {guess}?"] if guess else []
