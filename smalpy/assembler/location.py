"""Moving the location counter."""

from smalpy.assembler.definitions import define_label
from smalpy.assembler.handlers import handles
from smalpy.assembler.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.syntax.expressions import Expression, require_absolute
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Action, Opcode, OpType
from smalpy.tables.values import Value, join, signed


@handles(OpType.ORIGIN)
def origin(parser: Parser, opcode: Opcode) -> Action:
    expression = parser.expression()

    def move(state: Pass) -> None:
        location = layout_operand(state, expression, opcode)
        if isinstance(location, int) and (memory := state.target.memory) and location > memory.stop:
            _report_outside(state, expression, f"there is no address {_written(state, location)}")
        elif location is not None:
            state.move_to(location)
        if state.statement.target:
            define_label(state, state.statement.target)

    return move


@handles(OpType.RESERVE)
def reserve(parser: Parser, opcode: Opcode) -> Action:
    expression = parser.expression()

    def skip(state: Pass) -> None:
        cells = count_operand(state, expression, opcode)
        if has_room(state, cells, expression):
            state.move_to(join(state.offset + cells, state.base))

    return skip


def layout_operand(state: Pass, expression: Expression, opcode: Opcode) -> Value | None:
    """Evaluate an address or a count. Give None if it had to be known by now and is not."""
    value = state.layout_value(expression)
    if opcode.options.get("known"):
        for symbol in expression.symbols():
            if not symbol.is_set or symbol.is_late:
                if symbol.value is not None:
                    detail = f"{opcode.name} needs {symbol.name} to have its value above this line"
                    state.error(Fault.NOT_YET_KNOWN, expression.span, detail)
                return None
    return value


def count_operand(state: Pass, expression: Expression, opcode: Opcode) -> int:
    """Evaluate how many there are of something. A faulty count is 0."""
    count = require_absolute(layout_operand(state, expression, opcode) or 0, expression, state) or 0
    syntax = state.job.syntax
    if syntax.is_signed and (number := signed(count, syntax.bits)) < 0:
        state.error(Fault.BOUNDS, expression.span, f"a count cannot be negative, but is {number}")
        return 0
    return count


def has_room(state: Pass, cells: int, expression: Expression) -> bool:
    """Whether so many more cells fit in memory. If not, blame the expression."""
    stop = state.target.memory.stop if state.target.memory else state.mask + 1
    if not cells or state.offset + cells <= stop:
        return True
    detail = f"{cells} more from {_written(state, state.offset)} would pass the end"
    _report_outside(state, expression, detail)
    return False


def _report_outside(state: Pass, expression: Expression, detail: str) -> None:
    last = state.target.memory[-1] if state.target.memory else state.mask
    hint = f"the last address is {_written(state, last)}"
    state.error(Fault.OUTSIDE_MEMORY, expression.span, detail, hint)


def _written(state: Pass, address: int) -> str:
    return state.job.syntax.numbers.hexadecimal.format(address)
