"""Reading a list of operands, and remembering each one that has been read."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TYPE_CHECKING, Any, Final

from smalpy.diagnostics.faults import Fault

if TYPE_CHECKING:
    from smalpy.syntax.parser import Parser

_REMEMBERED: Final = 20_000
_LAST_COLUMN: Final = 200  # Cutting a long line short at every comma would be quadratic.


class OperandMemo:
    """One way to read an operand, and what it has made of each text.

    Most results record their columns, so they are stored under the column as well as the text.
    A result of the `portable` type is the same at any column.
    """

    __slots__ = ("_portable", "known", "read")

    def __init__(self, read: Callable[[Parser], Any], portable: type | None) -> None:
        self.read = read
        self._portable = portable
        self.known: dict[str | tuple[int, str], Any] = {}

    def learn(self, parser: Parser, start: int, piece: str) -> Any:
        """Read what lies between two commas, or give None if that is not one sound operand."""
        if start > _LAST_COLUMN:
            return None
        text = parser.text
        parser.needs_context = False
        parser.start(text[: start + len(piece)], start)
        operand = self.read(parser)
        parser.text = text
        if parser.faults or parser.warnings or parser.lexeme.value or parser.needs_context:
            parser.forget_faults()
            return None
        return self.remember(start, piece, operand)

    def remember(self, start: int, piece: str, operand: Any) -> Any:
        if len(self.known) == _REMEMBERED:
            self.known.clear()
        self.known[piece if type(operand) is self._portable else (start, piece)] = operand
        return operand


def read_operands(
    parser: Parser, memos: Iterable[OperandMemo], needs_commas: bool = True
) -> list[Any]:
    """Read the operands of the text that the parser holds, each with the next of the memos."""
    operands: list[Any] = []
    pieces = parser.text.split(",")
    start = count = 0
    for memo in memos:
        piece = pieces[count]
        operand = memo.known.get(piece)
        if operand is None:
            operand = memo.known.get((start, piece)) or memo.learn(parser, start, piece)
            if operand is None:
                break
        operands.append(operand)
        count += 1
        if count == len(pieces):
            return operands
        start += len(piece) + 1
    parser.start(parser.text, start)
    for memo in islice(memos, count, None):
        operands.append(memo.read(parser))
        if parser.at_end:
            break
        if not parser.accept(",") and needs_commas:
            parser.unexpected(Fault.COMMA_EXPECTED)
    return operands
