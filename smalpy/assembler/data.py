"""The directives that store data."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import repeat
from typing import NamedTuple

from smalpy.assembler.files import file_name, find_file
from smalpy.assembler.handlers import handles
from smalpy.assembler.location import count_operand, has_room, replicate
from smalpy.assembler.objects import BYTE_ITEMS, ObjectList
from smalpy.assembler.state import Pass
from smalpy.diagnostics.faults import Fault, Flaw
from smalpy.errors import FileError
from smalpy.source.reading import BLANKS, from_bytes, to_bytes
from smalpy.syntax.directives import item_width
from smalpy.syntax.expressions import Expression
from smalpy.syntax.operand_list import read_operands
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Action, Opcode, OpType

_WORD = rf"(?:'[^']*'?|[^',{BLANKS}])+"
_TEXT_PIECE = rf"'((?:[^']|'')*)('?)|[{BLANKS}]+|,|[^',{BLANKS}]+"


class _Count(NamedTuple):
    """An item such as `R5` stores all that is before it five times. The rest is ignored."""

    expression: Expression


_Reader = Callable[[Parser], Expression | bytes | _Count]


@handles(OpType.DATA, raw=True)
def data(parser: Parser, opcode: Opcode) -> Action:
    options, syntax = opcode.options, parser.syntax
    objects = ObjectList(parser, item_width(options, parser.cell), options["range"])
    skips_empty = syntax.skips_empty_operands and not syntax.lenient
    skips_empty = skips_empty and bool(parser.text.strip(f",{BLANKS}"))
    read = _reader(options["strings"] != "value", options["multiplier"], skips_empty)
    items = (
        _words(parser, read) if options["blanks_separate"] else read_operands(parser, repeat(read))
    )
    for item in items:
        if isinstance(item, Expression):
            objects.put_value(item)
        elif isinstance(item, _Count):
            parser.rest()
            return _multiplied(objects.put_object, item.expression, opcode)
        elif options["strings"] == "packed":
            objects.put_packed(item)
        else:
            objects.put_bytes(item, options["character_base"])
        parser.cells_ahead = objects.cells
    if options["terminated"]:
        objects.put_bytes(bytes(options["terminated"]), options["character_base"])
    return objects.put_object


@cache
def _reader(takes_strings: bool, multiplier: str, skips_empty: bool) -> _Reader:
    def read(parser: Parser) -> Expression | bytes | _Count:
        if multiplier and parser.lexeme.value.upper().startswith(multiplier):
            parser.start(parser.text, parser.lexeme.lexpos + len(multiplier))
            return _Count(parser.expression())
        if skips_empty and parser.lexeme.value in ("", ","):
            return b""
        if takes_strings and parser.at_string and parser.lookahead.value in ("", ","):
            return to_bytes(parser.string() or "")
        return parser.expression()

    return read if takes_strings or multiplier or skips_empty else Parser.expression


def _multiplied(put_once: Action, expression: Expression, opcode: Opcode) -> Action:
    def run(state: Pass) -> None:
        count = count_operand(state, expression, opcode.name, must_be_known=True)
        replicate(state, put_once, count, expression)

    return run


def _words(parser: Parser, read: _Reader) -> Iterator[Expression | bytes | _Count]:
    """Read operands that blanks may separate. There is always at least one."""
    text = parser.text
    for start, end in [item.span() for item in re.finditer(_WORD, text)] or [(0, 0)]:
        parser.start(text[:end], start)
        item = read(parser)
        if not parser.at_end:
            parser.unexpected(Fault.COMMA_EXPECTED)
        yield item
    parser.hold(text)


@handles(OpType.TEXT, raw=True)
def bare_text(parser: Parser, opcode: Opcode) -> Action:
    """Chipper's DA: outside apostrophes, text is folded to upper case and its blanks shrink."""
    text = parser.text.rstrip(f",{BLANKS}")
    pieces = []
    for match in re.finditer(_TEXT_PIECE, text):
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
            state.put_object([*map(BYTE_ITEMS.__getitem__, data * state.is_final)], len(data))

    return run
