"""An operand as a shape and its expressions, and remembering the shapes of those that were read."""

import re
from collections.abc import Callable
from typing import Any, Final

from smalpy.cpu.matching.groups import VALUE
from smalpy.source.statement import Span
from smalpy.syntax.expressions import Expression
from smalpy.syntax.operand_list import OperandMemo
from smalpy.syntax.parser import Parser

# What stands before an operand's last word, whether that starts with a digit, and what follows.
_SURROUNDINGS: Final = re.compile(r"(.*[ \t\[(+:-])(?:\d()|[\w.])[\w.]*+([\])]\w*|)").fullmatch


class Operand:
    """`[BX+TABLE-1]` has the shape `[ BX + _ ]` and one expression."""

    __slots__ = ("expressions", "shape", "span")

    def __init__(self, shape: str, expressions: list[Expression], span: Span) -> None:
        self.shape = shape
        self.expressions = expressions
        self.span = span


class ConstantOperand(Operand):
    """An operand whose values have no names in them, so it means the same on any line."""

    __slots__ = ()


class ShapeMemo(OperandMemo):
    """Remembers shapes, so that after `[BX+5]` only the 6 of `[BX+6]` has to be parsed."""

    __slots__ = ("_shapes",)

    def __init__(self, read: Callable[[Parser], Operand]) -> None:
        super().__init__(read, ConstantOperand)
        # The key is the text around a value. It gives an operand, and where its value starts.
        self._shapes: dict[tuple[str, ...], tuple[Operand, int]] = {}

    def learn(self, parser: Parser, start: int, piece: str) -> Any:
        match = None if piece.isalnum() else _SURROUNDINGS(piece)
        if match is None:
            return OperandMemo.learn(self, parser, start, piece)
        surroundings, word_end = match.groups(), match.start(3)
        if met := self._shapes.get(surroundings):
            first, indent = met
            column, text = start + indent, piece[indent:word_end]
            value = (
                self.known.get(text)
                or self.known.get((column, text))
                or OperandMemo.learn(self, parser, column, text)
            )
            if value and value.shape == VALUE:
                alike = type(value)(first.shape, value.expressions, first.span)
                return self.remember(start, piece, alike)
        operand = OperandMemo.learn(self, parser, start, piece)
        if operand and operand.shape != VALUE and len(operand.expressions) == 1:
            column, end = operand.expressions[0].span
            lead = piece[column - start : match.end(1)].strip()
            # Read by itself, `-N % 4` would have a sign where the operand has a subtraction.
            is_alike_alone = not lead.startswith("-") or lead == "-"
            if column <= start + match.end(1) and end == start + word_end and is_alike_alone:
                self._shapes[surroundings] = operand, column - start
        return operand
