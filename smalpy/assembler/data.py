"""The directives that store data."""

import re
from collections.abc import Callable, Iterator

from smalpy.assembler.files import file_name, find_file
from smalpy.assembler.handlers import handles
from smalpy.assembler.location import count_operand, has_room, replicate
from smalpy.assembler.state import Pass
from smalpy.diagnostics.faults import Fault, Flaw
from smalpy.errors import FileError
from smalpy.source.reading import BLANKS, from_bytes, to_bytes
from smalpy.syntax.directives import item_width
from smalpy.syntax.expressions import Constant, Expression
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Action, Opcode, OpType
from smalpy.tables.values import Item, Value, join, round_up, signed, split, storable

_BYTE_ITEMS: list[Item] = [(1, byte) for byte in range(256)]
_BETWEEN_SEPARATORS = re.compile(rf"(?:'[^']*'?|[^',{BLANKS}])+")
_TEXT_PIECE = re.compile(rf"'((?:[^']|'')*)('?)|[{BLANKS}]+|,|[^',{BLANKS}]+")


class ObjectList:
    """Gathers what one statement stores. Constants are ready at once; the rest wait for a pass."""

    def __init__(self, parser: Parser, width: int = 1, range_name: str = "either-sign") -> None:
        self._parser = parser
        self._width = width
        self._allowed = storable(parser.cell * width)
        if range_name == "any-sign":
            self._allowed = range(-self._allowed.stop, self._allowed.stop)
        self._is_cut = range_name == "cut"
        self._items: list[Item] = []
        self._waiting: list[tuple[int, Expression]] = []
        self._cells = 0
        self.character_base = 0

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

    def put_packed_string(self) -> None:
        """Parse one string and store its bytes side by side, padded to whole items."""
        data = to_bytes(self._parser.string() or "")
        self._items += map(_BYTE_ITEMS.__getitem__, data + bytes(-len(data) % self._width))
        self._cells += round_up(len(data), self._width)

    def put_bytes(self, data: bytes) -> None:
        """Store each byte as an item of its own."""
        width, base = self._width, self.character_base
        if width == 1 and not base:
            self._items += map(_BYTE_ITEMS.__getitem__, data)
        else:
            self._items += [(width, base + byte) for byte in data]
        self._cells += len(data) * width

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
                if (value if isinstance(value, int) else value[0]) >= self._allowed.stop:
                    value = self._checked(state, value, expression)
                items[position] = self._width, value
        state.put_object(items, self._cells)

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


@handles(OpType.DATA)
def data(parser: Parser, opcode: Opcode) -> Action:
    options = opcode.options
    objects = ObjectList(parser, item_width(options, parser.cell), options["range"])
    objects.character_base = options["character_base"]
    strings, multiplier = options["strings"], options["multiplier"]
    for _ in _operands(parser, options["blanks_separate"]):
        if multiplier and parser.lexeme.value.upper().startswith(multiplier):
            return _multiplied(parser, objects.put_object, len(multiplier), opcode)
        if strings == "value" or not parser.at_string or parser.lookahead.value not in ("", ","):
            objects.put_expression()
        elif strings == "packed":
            objects.put_packed_string()
        else:
            objects.put_string(to_bytes)
    objects.put_bytes(bytes(options["terminated"]))
    return objects.put_object


def _multiplied(parser: Parser, put_once: Action, sign_length: int, opcode: Opcode) -> Action:
    """An item such as `R5` stores all that is before it five times. The rest is ignored."""
    parser.start(parser.text, parser.lexeme.lexpos + sign_length)
    expression = parser.expression()

    def run(state: Pass) -> None:
        count = count_operand(state, expression, opcode.name, must_be_known=True)
        replicate(state, put_once, count, expression)

    return run


def _operands(parser: Parser, blanks_separate: bool) -> Iterator[None]:
    """Bring the parser to each operand in turn. There is always at least one."""
    text = parser.text
    if blanks_separate:
        for start, end in [item.span() for item in _BETWEEN_SEPARATORS.finditer(text)] or [(0, 0)]:
            parser.start(text[:end], start)
            yield
            if not parser.at_end:
                parser.unexpected(Fault.COMMA_EXPECTED)
        parser.hold(text)
        return
    skips_empty = parser.syntax.skips_empty_operands and not parser.syntax.lenient
    while skips_empty and parser.accept(","):
        pass
    yield
    while not parser.at_end:
        parser.comma()
        if not (skips_empty and parser.lexeme.value in ("", ",")):
            yield


@handles(OpType.TEXT, raw=True)
def bare_text(parser: Parser, opcode: Opcode) -> Action:
    """Chipper's DA: outside apostrophes, text is folded to upper case and its blanks shrink."""
    text = parser.text.rstrip(f",{BLANKS}")
    pieces = []
    for match in _TEXT_PIECE.finditer(text):
        quoted, closing = match.groups()
        if quoted is not None:
            pieces.append(quoted.replace("''", "'") or "'" * bool(closing))
            if not closing:
                parser.flaws.append(
                    Flaw(Fault.MISSING_QUOTE, match.span(), "the text is never closed")
                )
        elif match[0] == ",":
            detail = f"{opcode.name} takes one string; put apostrophes around a comma"
            parser.flaws.append(Flaw(Fault.OPERAND_COUNT, match.span(), detail))
        else:
            pieces.append(" " if match[0][0] in BLANKS else match[0])
            pieces[-1] = from_bytes(to_bytes(pieces[-1]).upper())
    objects = ObjectList(parser)
    objects.put_bytes(to_bytes("".join(pieces)))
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


@handles(OpType.BINARY)
def binary_file(parser: Parser, opcode: Opcode) -> Action:
    """The bytes of a file, perhaps with how many to skip and how many at most to take."""
    name, span = file_name(parser, opcode)
    bounds: list[Expression] = []
    while len(bounds) < 2 and parser.accept(","):
        bounds.append(parser.expression())

    def run(state: Pass) -> None:
        numbers = [count_operand(state, each, opcode.name, must_be_known=True) for each in bounds]
        try:
            path = name is not None and find_file(state, name, span)
            data = state.job.binary(path)[numbers[0] if numbers else 0 :] if path else b""
        except FileError as error:
            state.error(Fault.CANNOT_USE, span, str(error))
            return
        data = data[: numbers[1]] if len(numbers) > 1 else data
        if has_room(state, len(data), span):
            state.put_object([*map(_BYTE_ITEMS.__getitem__, data * state.is_final)], len(data))

    return run
