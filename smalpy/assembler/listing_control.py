"""The directives that shape the listing, and ERROR."""

from smalpy.assembler.handlers import handles
from smalpy.assembler.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.source.reading import BLANKS
from smalpy.source.stack import whole_line
from smalpy.syntax.expressions import require_absolute
from smalpy.syntax.lexer import NUMBER, STRING
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Action, Opcode, OpType
from smalpy.tables.values import signed


@handles(OpType.LIST)
def list_level(parser: Parser, opcode: Opcode) -> Action:
    expression = parser.expression()

    def run(state: Pass) -> None:
        change = require_absolute(expression.evaluate(state), expression, state)
        state.transcript.set_level(
            state.transcript.level + signed(change or 0, state.job.syntax.bits)
        )

    return run


@handles(OpType.LIST_SWITCH, raw=True)
def list_switch(parser: Parser, opcode: Opcode) -> Action:
    """MAC's `$-PRINT` and `$+MACRO`. Its other controls have no effect here."""
    subject, is_on = parser.text.upper(), opcode.options["on"]
    return lambda state: state.transcript.switch(subject, is_on)


@handles(OpType.TITLE)
def title(parser: Parser, opcode: Opcode) -> Action:
    is_quoted = opcode.options["quoted"]
    text = parser.string() if is_quoted and parser.lexeme.type == STRING else parser.rest()
    parser.rest()

    def run(state: Pass) -> None:
        heading = (text or "") if is_quoted else _rest_of_line(state)
        state.transcript.control("title", heading, state.place)

    return run


@handles(OpType.SUBTITLE)
def subtitle(parser: Parser, opcode: Opcode) -> Action:
    parser.rest()

    def run(state: Pass) -> None:
        if state.is_final:
            state.transcript.control("subtitle", _rest_of_line(state), state.place)
        else:
            state.transcript.insist(state.place, (), 0)  # A row of the table of contents.

    return run


@handles(OpType.PAGE)
def page(parser: Parser, opcode: Opcode) -> Action:
    """Where the table allows it, an operand gives the size of a page instead."""
    if not opcode.options["size"] or parser.at_end:
        return lambda state: state.transcript.control("page", "", state.place)
    size = str(parser.number()) if parser.lexeme.type == NUMBER else ""
    parser.rest()
    return lambda state: state.transcript.control("size", size, state.place)


@handles(OpType.ERROR)
def error(parser: Parser, opcode: Opcode) -> Action:
    parser.rest()

    def run(state: Pass) -> None:
        severity = opcode.options["severity"]
        fault = Fault.USER_ERROR if severity == "error" else Fault.USER_WARNING
        state.error_in_line(fault, state.statement.span, _rest_of_line(state), severity=severity)

    return run


def _rest_of_line(state: Pass) -> str:
    """All that follows the directive, comment included, less one pair of quotes."""
    statement = state.statement
    text = whole_line(state.place, statement)[statement.operand_column :].strip(BLANKS)
    return text[1:-1] if text[:1] == text[-1:] == '"' else text
