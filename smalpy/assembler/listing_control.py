"""The directives that shape the listing, and ERROR."""

from smalpy.assembler.handlers import handles
from smalpy.assembler.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.source.reading import BLANKS
from smalpy.syntax.expressions import require_absolute
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Action, Opcode, OpType
from smalpy.tables.values import signed


@handles(OpType.LIST)
def list_level(parser: Parser, opcode: Opcode) -> Action:
    expression = parser.expression()

    def run(state: Pass) -> None:
        change = require_absolute(expression.evaluate(state), expression, state)
        state.transcript.level += signed(change or 0, state.job.syntax.bits)

    return run


@handles(OpType.TITLE)
def title(parser: Parser, opcode: Opcode) -> Action:
    parser.rest()
    return lambda state: state.transcript.control("title", _rest_of_line(state), state.place)


@handles(OpType.SUBTITLE)
def subtitle(parser: Parser, opcode: Opcode) -> Action:
    parser.rest()

    def run(state: Pass) -> None:
        if state.is_final:
            state.transcript.control("subtitle", _rest_of_line(state), state.place)
        else:
            state.transcript.insist(state.place, ())  # A row of the table of contents.

    return run


@handles(OpType.PAGE)
def page(parser: Parser, opcode: Opcode) -> Action:
    return lambda state: state.transcript.control("page", "", state.place)


@handles(OpType.ERROR)
def error(parser: Parser, opcode: Opcode) -> Action:
    parser.rest()

    def run(state: Pass) -> None:
        state.error_in_line(Fault.USER_ERROR, state.statement.span, _rest_of_line(state))

    return run


def _rest_of_line(state: Pass) -> str:
    """All that follows the directive, comment included, less one pair of quotes."""
    statement = state.statement
    text = statement.text[statement.operand_column :].strip(BLANKS)
    return text[1:-1] if text[:1] == text[-1:] == '"' else text
