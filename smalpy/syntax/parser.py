"""The recursive-descent expression parser, driven by the operators and ranks of a table."""

from smalpy import limits
from smalpy.diagnostics.faults import Fault, Flaw, Span
from smalpy.source.reading import to_bytes
from smalpy.syntax.expressions import (
    Chain,
    Constant,
    Expression,
    Faulty,
    Location,
    Prefixed,
    Reference,
    Step,
)
from smalpy.syntax.functions import FUNCTIONS, invalid_function
from smalpy.syntax.lexer import NAME, NUMBER, STRING
from smalpy.syntax.table import Syntax
from smalpy.syntax.window import Window, span_of
from smalpy.tables.symbols import SymbolTable


class TooDeepError(Exception):
    """An expression is nested past the limit."""

    def __init__(self, span: Span) -> None:
        self.span = span


class Parser(Window):
    """Reads operands. A flaw is noted and parsing goes on, so a tree always comes back."""

    def __init__(self, syntax: Syntax, symbols: SymbolTable) -> None:
        super().__init__(syntax)
        self.symbols = symbols
        self.target = ""  # The name that the statement defines, if it is an assignment.
        self.cells_ahead = 0  # How far past the statement's start the location counter reads.
        self.bases: dict[str, int] = {}  # A fixed number for each external base, for TYP.
        self._mask = (1 << syntax.bits) - 1
        self._depth = 0

    def expression(self) -> Expression:
        """Parse an operand, and pass any spare `)` after it."""
        self._depth = 0
        expression = self.subexpression(0)
        while self.lexeme.value == ")":
            self.spare_parenthesis(self.next_lexeme())
        return expression

    def subexpression(self, rank: int) -> Expression:
        """Parse terms joined by operators that bind tighter than `rank`."""
        self._depth += 1
        if self._depth > limits.EXPRESSION_DEPTH:
            raise TooDeepError(span_of(self.lexeme))
        left = self._term()
        steps: list[Step] = []
        operators = self.syntax.binary
        while (operator := operators[self.lexeme.value]) and operator.rank > rank:
            span = span_of(self.next_lexeme())
            right = self.subexpression(operator.rank)
            if not steps and type(left) is Constant and type(right) is Constant and right.value:
                value = operator.apply(left.value, right.value) & self._mask
                left = Constant(value, (left.span[0], right.span[1]))
            else:
                steps.append((operator, span, right))
        self._depth -= 1
        return Chain(left, steps) if steps else left

    def _term(self) -> Expression:
        operator = self.syntax.unary[self.lexeme.value]
        if operator is None:
            return self._value()
        span = span_of(self.next_lexeme())
        operand = self._value() if self.syntax.one_sign else self.subexpression(operator.rank)
        if type(operand) is Constant:
            return Constant(operator.apply(operand.value) & self._mask, (span[0], operand.span[1]))
        return Prefixed(operator, span, operand)

    def _value(self) -> Expression:
        lexeme = self.lexeme
        text = lexeme.value
        span = lexeme.lexpos, lexeme.lexpos + len(text)
        if lexeme.type == NUMBER:
            return Constant(self.number(), span)
        if lexeme.type == NAME:
            if self.lookahead.value == "(" and self.syntax.functions:
                return self._function_call()
            self.next_lexeme()
            return Reference(self.symbols.lookup(text), span)
        if text == "(":
            self.next_lexeme()
            inner = self.subexpression(0)
            if end := self.close_parenthesis(lexeme):
                inner.span = span[0], end
            return inner
        if text == self.syntax.location:
            self.next_lexeme()
            return Location(self.cells_ahead, span)
        if self.at_string:
            return Constant(self._string_value(span), span)
        self.unexpected(Fault.BAD_VALUE)
        if text not in (")", ","):
            self.next_lexeme()
        return Faulty(span)

    def _string_value(self, span: Span) -> int:
        is_closed = self.lexeme.type == STRING
        characters = to_bytes(self.string() or "")
        if not is_closed:
            return 0
        _, lengths, order = self.syntax.strings
        if len(characters) in lengths:
            return int.from_bytes(characters, order)
        detail = f"a string used as a number holds {lengths[0]} to {lengths[-1]} characters"
        self.flaws.append(Flaw(Fault.BOUNDS, span, detail))
        return 0

    def _function_call(self) -> Expression:
        name, opening = self.next_lexeme(), self.next_lexeme()
        function = self.syntax.functions.get(name.value)
        result = FUNCTIONS[function](self) if function else invalid_function(self, name)
        result.span = name.lexpos, self.close_parenthesis(opening) or span_of(name)[1]
        return result
