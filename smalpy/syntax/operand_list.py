"""Walking a list of operands, and remembering each one that has been read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from smalpy.diagnostics.faults import Fault

if TYPE_CHECKING:
    from smalpy.syntax.parser import Parser

T = TypeVar("T")

_REMEMBERED = 20_000


def read_operands(
    parser: Parser, readers: Iterable[Callable[[Parser], T]], needs_commas: bool = True
) -> Iterator[T]:
    """Read the operands of the text that the parser holds, one with each reader, while both last.

    An operand that was met before at its column is not even lexed again.
    """
    text, known = parser.text, parser.known_operands
    start, lexed = 0, -2  # Where the next operand is, and where the parser's window stands.
    for read in readers:
        # After a missing comma, looking ahead for one each time would be quadratic.
        end = start if start == lexed else text.find(",", start) + 1 or len(text) + 1
        written = text[start:end]
        operand: Any = known.get((read, start, written)) if end > start else None
        if operand is None:
            if start == lexed + 1:
                parser.next_lexeme()
            elif start != lexed:
                parser.start(text, start)
            operand = read(parser)
            lexed = parser.lexeme.lexpos
            if lexed + 1 != end:
                end = lexed + _is_at_separator(parser, needs_commas)
            elif not parser.flaws and not _reads_moving_counter(parser, written):
                if len(known) == _REMEMBERED:
                    known.clear()
                known[read, start, written] = operand
        yield operand
        if end > len(text):
            parser.hold(text)
            return
        start = end
    parser.start(text, start)


def _is_at_separator(parser: Parser, is_needed: bool) -> bool:
    if parser.lexeme.value in ("", ","):
        return True
    if is_needed:
        parser.unexpected(Fault.COMMA_EXPECTED)
    return False


def _reads_moving_counter(parser: Parser, operand: str) -> bool:
    """Such an operand's value hangs on the operands before it."""
    return parser.syntax.location_moves and parser.syntax.location in operand
