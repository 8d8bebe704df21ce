"""Statements that do nothing, or that name no operation which can be done."""

from smalpy.assembler.handlers import do_nothing, handles
from smalpy.assembler.state import Pass
from smalpy.diagnostics.faults import Fault, Flaw
from smalpy.diagnostics.suggest import closest
from smalpy.source.stack import origin_of
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Action, Opcode, OpType


@handles(OpType.NOTHING)
def nothing(parser: Parser, opcode: Opcode) -> Action:
    parser.rest()
    return do_nothing


@handles(OpType.UNSUPPORTED, raw=True)
def unsupported(parser: Parser, opcode: Opcode) -> Action:
    def report(state: Pass) -> None:
        detail = f"{opcode.name}, since {opcode.options['reason']}"
        state.error_in_line(Fault.UNSUPPORTED, state.statement.operation_span, detail)

    return report


@handles(OpType.MODE, raw=True)
def mode(parser: Parser, opcode: Opcode) -> Action:
    """A directive that may only confirm how things already are, such as `bits 16`."""
    choices = opcode.options["choices"]
    if parser.text.upper() not in choices:
        detail = f"{opcode.name} {parser.text}; only {opcode.name} {' or '.join(choices)} is"
        parser.flaws.append(Flaw(Fault.UNSUPPORTED, (0, len(parser.text)), detail))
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
        if name.startswith("%"):
            fault = Fault.UNSUPPORTED
        hints = suggest_operation(state, name)
        if not hints and not statement.is_indented and not state.job.syntax.colons_optional:
            hints = ["a label needs a colon after it"]
        start, end = statement.operation_span
        state.error_in_line(fault, (start, end), statement.text[start:end], *hints)


def suggest_operation(state: Pass, name: str) -> list[str]:
    job = state.job
    if not job.suggester.afford(len(state.opcodes) + len(job.macros)):
        return []
    for macro in job.macros.values():
        if macro.name == job.splitter.fold(name):
            return [f"macro {name} is defined only later ({origin_of(macro.defined_at)})"]
    entries = state.opcodes.items()
    known = [key for key, each in entries if key[0] != " " and each.type is not OpType.UNSUPPORTED]
    guess = closest(name, known)
    return [f"did you mean {guess}?"] if guess else []
