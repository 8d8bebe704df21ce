"""Giving values to names and to the location counter."""

from smalpy.assembler.handlers import handles
from smalpy.assembler.state import Pass
from smalpy.diagnostics.faults import Fault, Span
from smalpy.source.stack import in_file
from smalpy.source.statement import Label, label_span
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Action, Opcode, OpType
from smalpy.tables.symbols import Symbol
from smalpy.tables.values import Value, offset_of


def define_label(state: Pass, label: Label) -> None:
    symbol = state.job.symbols.lookup(label[0])
    if symbol.is_set:
        report_duplicate(state, symbol, label_span(label))
    elif not symbol.fixed or symbol.value is None:
        symbol.value = state.location()
        symbol.defined_at = state.place
    elif symbol.value != state.location():
        _report_phase(state, symbol, state.location(), label_span(label))
    symbol.fixed = symbol.is_set = True


@handles(OpType.ASSIGN)
def assignment(parser: Parser, opcode: Opcode) -> Action:
    symbol = parser.symbols.lookup(parser.target)
    expression = parser.expression()

    def assign(state: Pass) -> None:
        if symbol.fixed:
            report_duplicate(state, symbol, _target_span(state))
        unknowns = state.unknowns
        value = expression.evaluate(state)
        if state.unknowns == unknowns:
            symbol.value = value
        symbol.is_set = True
        if symbol.defined_at is None:
            symbol.defined_at = state.place

    return assign


@handles(OpType.CONSTANT)
def constant(parser: Parser, opcode: Opcode) -> Action:
    symbol = parser.symbols.lookup(parser.target)
    expression = parser.expression()

    def define(state: Pass) -> None:
        unknowns = state.unknowns
        value = expression.evaluate(state)
        if symbol.is_set:
            report_duplicate(state, symbol, _target_span(state))
        elif state.unknowns == unknowns:
            if symbol.used_early and symbol.value not in (None, value):
                _report_phase(state, symbol, value, _target_span(state))
            symbol.value = value
        if not symbol.is_set:
            symbol.defined_at = state.place
        symbol.fixed = symbol.is_set = True

    return define


@handles(OpType.ORIGIN)
def origin(parser: Parser, opcode: Opcode) -> Action:
    expression = parser.expression()
    return lambda state: state.move_to(state.layout_value(expression))


def report_duplicate(state: Pass, symbol: Symbol, span: Span) -> None:
    if state.is_final:
        hints = []
        if symbol.defined_at and symbol.is_set:
            hints.append(f"it was first defined at {in_file(symbol.defined_at)}")
        elif symbol.fixed:
            hints.append("it is also defined as a label, constant or external")
        state.error_in_line(Fault.DUPLICATE, span, symbol.name, *hints)


def _report_phase(state: Pass, symbol: Symbol, now: Value, span: Span) -> None:
    assert symbol.value is not None
    written = state.job.syntax.numbers.hexadecimal.format
    detail = f"{symbol.name} was {written(offset_of(symbol.value))}, now {written(offset_of(now))}"
    hint = (
        f"{in_file(state.last_guess)} uses a name that is defined later; move that definition up"
        if state.last_guess
        else "the size of the code above depends on a name that is defined later"
    )
    state.error_in_line(Fault.PHASE, span, detail, hint)


def _target_span(state: Pass) -> Span:
    assert state.statement.target
    return label_span(state.statement.target)
