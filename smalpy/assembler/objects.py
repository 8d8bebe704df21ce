"""The items that one data statement stores."""

from collections.abc import Callable
from functools import cache

from smalpy.assembler.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.syntax.expressions import Constant, Expression
from smalpy.syntax.parser import Parser
from smalpy.tables.values import Item, Value, join, round_up, signed, split, storable

BYTE_ITEMS: list[Item] = [(1, byte) for byte in range(256)]


@cache
def _allowed(bits: int, range_name: str) -> range:
    return range(-1 << bits, 1 << bits) if range_name == "any-sign" else storable(bits)


class ObjectList:
    """Gathers what one statement stores. Constants are ready at once; the rest wait for a pass."""

    __slots__ = ("_allowed", "_is_cut", "_items", "_parser", "_waiting", "_width", "cells")

    def __init__(self, parser: Parser, width: int = 1, range_name: str = "either-sign") -> None:
        self._parser = parser
        self._width = width
        self._allowed = _allowed(parser.cell * width, range_name)
        self._is_cut = range_name == "cut"
        self._items: list[Item] = []
        self._waiting: list[tuple[int, Expression]] | None = None
        self.cells = 0

    def put_string(self, encode: Callable[[str], bytes]) -> None:
        """Parse one string and store its characters."""
        lexeme = self._parser.lexeme
        text = self._parser.string() or ""
        try:
            data = encode(text)
        except UnicodeEncodeError as error:
            self._parser.flaw(Fault.BOUNDS, lexeme, f"{text[error.start]} has no code here")
            data = bytes(len(text))
        self.put_bytes(data)

    def put_packed(self, data: bytes) -> None:
        """Store bytes side by side, padded to whole items."""
        self._items += map(BYTE_ITEMS.__getitem__, data + bytes(-len(data) % self._width))
        self.cells += round_up(len(data), self._width)

    def put_bytes(self, data: bytes, base: int = 0) -> None:
        """Store each byte as an item of its own."""
        width = self._width
        if width == 1 and not base:
            self._items += map(BYTE_ITEMS.__getitem__, data)
        else:
            self._items += [(width, base + byte) for byte in data]
        self.cells += len(data) * width

    def put_expression(self) -> None:
        """Parse one operand and store its value."""
        self._parser.cells_ahead = self.cells
        self.put_value(self._parser.expression())

    def put_value(self, expression: Expression) -> None:
        if type(expression) is Constant and expression.value < self._allowed.stop:
            self._items.append((self._width, expression.value))
        else:
            self._waiting = self._waiting or []
            self._waiting.append((len(self._items), expression))
            self._items.append(BYTE_ITEMS[0])
        self.cells += self._width

    def put_object(self, state: Pass) -> None:
        """The action: store the items. Only the final pass needs their values."""
        items = self._items
        if self._waiting and state.is_final:
            items = items.copy()
            for position, expression in self._waiting:
                value = expression.evaluate(state)
                if (value if isinstance(value, int) else value[0]) >= self._allowed.stop:
                    value = self._checked(state, value, expression)
                items[position] = self._width, value
        state.put_object(tuple(items), self.cells)  # A tuple takes less room.

    def _checked(self, state: Pass, value: Value, expression: Expression) -> Value:
        """Let a negative value through. One that does not fit becomes the lowest that does."""
        offset, base = split(value)
        number = signed(offset, state.job.syntax.result_bits)
        allowed = self._allowed
        if allowed.start <= number < allowed.stop or self._is_cut:
            return value
        state.error(
            Fault.BOUNDS, expression.span, f"{number} is not in {allowed[0]}..{allowed[-1]}"
        )
        return join(allowed[0] & state.mask, base)
