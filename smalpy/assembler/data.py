"""The directives that store data."""

from collections.abc import Callable

from smalpy.assembler.handlers import handles
from smalpy.assembler.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.source.reading import to_bytes
from smalpy.syntax.expressions import Constant, Expression
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Action, Opcode, OpType
from smalpy.tables.values import Item, Value, join, signed, split, storable

_BYTE_ITEMS: list[Item] = [(1, byte) for byte in range(256)]


class ObjectList:
    """Gathers what one statement stores. Constants are ready at once; the rest wait for a pass."""

    def __init__(self, parser: Parser, width: int = 1) -> None:
        self._parser = parser
        self._width = width
        self._allowed = storable(8 * width)
        self._items: list[Item] = []
        self._waiting: list[tuple[int, Expression]] = []
        self._cells = 0

    def put_string(self, encode: Callable[[str], bytes]) -> None:
        """Parse one string and store its characters."""
        lexeme = self._parser.lexeme
        text = self._parser.string() or ""
        try:
            data = encode(text)
        except UnicodeEncodeError as error:
            self._parser.flaw(Fault.BOUNDS, lexeme, f"{text[error.start]} has no code here")
            data = bytes(len(text))
        self._items += map(_BYTE_ITEMS.__getitem__, data)
        self._cells += len(data)

    def put_expression(self) -> None:
        """Parse one operand and store its value."""
        parser = self._parser
        parser.cells_ahead = self._cells
        expression = parser.expression()
        parser.cells_ahead = 0
        if type(expression) is Constant and expression.value in self._allowed:
            self._items.append((self._width, expression.value))
        else:
            self._waiting.append((len(self._items), expression))
            self._items.append((self._width, 0))
        self._cells += self._width

    def put_object(self, state: Pass) -> None:
        """The action: store the items."""
        items = self._items
        if self._waiting:
            items = items.copy()
            for position, expression in self._waiting:
                value = expression.evaluate(state)
                if (value if isinstance(value, int) else value[0]) not in self._allowed:
                    value = self._checked(state, value, expression)
                items[position] = self._width, value
        state.put_object(items, self._cells)

    def _checked(self, state: Pass, value: Value, expression: Expression) -> Value:
        """Let a negative value through. One that does not fit becomes the lowest that does."""
        offset, base = split(value)
        number = signed(offset, state.job.syntax.bits)
        allowed = self._allowed
        if number in allowed:
            return value
        state.error(
            Fault.BOUNDS, expression.span, f"{number} is not in {allowed[0]}..{allowed[-1]}"
        )
        return join(allowed[0] & state.mask, base)


@handles(OpType.DATA)
def data(parser: Parser, opcode: Opcode) -> Action:
    objects = ObjectList(parser, opcode.options["width"])
    objects.put_expression()
    while not parser.at_end:
        parser.comma()
        objects.put_expression()
    return objects.put_object


@handles(OpType.ASCII)
def ascii_text(parser: Parser, opcode: Opcode) -> Action:
    return _text(parser, to_bytes)


@handles(OpType.EBCDIC)
def ebcdic_text(parser: Parser, opcode: Opcode) -> Action:
    return _text(parser, lambda text: text.encode("cp037"))


def _text(parser: Parser, encode: Callable[[str], bytes]) -> Action:
    """A string, then any more strings and byte values."""
    objects = ObjectList(parser)
    objects.put_string(encode)
    while not parser.at_end:
        parser.comma()
        if parser.at_string:
            objects.put_string(encode)
        else:
            objects.put_expression()
    return objects.put_object
