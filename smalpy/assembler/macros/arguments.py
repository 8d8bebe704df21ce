"""The arguments of a macro call. Each is text by the time that it is put into the body."""

from collections.abc import Callable

from smalpy.assembler.passes.state import Pass
from smalpy.syntax.expressions import Constant, Expression
from smalpy.syntax.parser import Parser
from smalpy.tables.values import MODULE, split


class ComputedText:
    """An argument whose text is worked out at each call."""

    __slots__ = ()

    def text(self, state: Pass) -> str:
        raise NotImplementedError


Argument = str | ComputedText


class _ValueText(ComputedText):
    __slots__ = ("_expression", "_written")

    def __init__(self, expression: Expression, written: Callable[[int], str]) -> None:
        self._expression = expression
        self._written = written

    def text(self, state: Pass) -> str:
        value = self._expression.evaluate(state.scope)
        if isinstance(value, int):
            return self._written(value)
        offset, base = split(value)
        if base is None:
            return self._written(offset)
        return f"{'REL(0)' if base == MODULE else base}+{offset}"


def value_argument(parser: Parser) -> Argument:
    """An expression that is passed as the digits of its value."""
    expression = parser.expression()
    if type(expression) is Constant:
        return parser.write_number(expression.value)
    return _ValueText(expression, parser.write_number)
