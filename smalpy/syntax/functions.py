"""The built-in functions. Each parses the text between its parentheses."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from smalpy.diagnostics.faults import Fault
from smalpy.source.reading import to_bytes
from smalpy.source.statement import Span
from smalpy.syntax.expressions import Computed, Constant, Expression, Scope
from smalpy.syntax.lexer import Lexeme
from smalpy.tables.addresses import describe_base
from smalpy.tables.symbols import Symbol
from smalpy.tables.values import MODULE, Value, offset_of, split, stored

if TYPE_CHECKING:
    from smalpy.syntax.parser import Parser

_UNPLACED: Span = (0, 0)  # The parser gives each result the span of the whole call.


def _asking(question: Callable[[Scope, Symbol], bool]) -> Callable[[Parser], Expression]:
    def parse(parser: Parser) -> Expression:
        name = parser.name()
        if name is None:
            return Constant(1, _UNPLACED)
        symbol = parser.symbols.lookup(name.value)
        return Computed(lambda scope: scope.mask if question(scope, symbol) else 0, _UNPLACED)

    return parse


def _base_number(parser: Parser) -> Expression:
    argument = parser.subexpression(0)
    bases = parser.bases

    def compute(scope: Scope) -> Value:
        _, base = split(argument.evaluate(scope))
        if base is None:
            return 0
        return 1 if base == MODULE else bases.setdefault(base, len(bases) + 2)

    return Computed(compute, _UNPLACED)


def _offset(parser: Parser) -> Expression:
    argument = parser.subexpression(0)
    return Computed(lambda scope: offset_of(argument.evaluate(scope)), _UNPLACED)


def _relocate(parser: Parser) -> Expression:
    argument = parser.subexpression(0)

    def compute(scope: Scope) -> Value:
        value = stored(argument.evaluate(scope))
        if isinstance(value, int):
            return value, MODULE
        scope.error(Fault.RELOCATION, argument.span, f"this is {describe_base(value[1])} already")
        return value

    return Computed(compute, _UNPLACED)


def _length(parser: Parser) -> Expression:
    return Constant(len(to_bytes(parser.balanced_text(stop=")"))), _UNPLACED)


def invalid_function(parser: Parser, name: Lexeme) -> Expression:
    known = ", ".join(parser.syntax.functions)
    parser.fault(Fault.INVALID_FUNCTION, name, f"{name.value} is not one of {known}")
    while not parser.at_end and parser.lexeme.value != ")":
        parser.skip()
    return Constant(1, _UNPLACED)


FUNCTIONS: dict[str, Callable[[Parser], Expression]] = {
    "is-set": _asking(lambda scope, symbol: symbol.is_set),
    "is-wanted": _asking(lambda scope, symbol: scope.is_wanted(symbol)),
    "base-number": _base_number,
    "offset": _offset,
    "relocate": _relocate,
    "length": _length,
}
