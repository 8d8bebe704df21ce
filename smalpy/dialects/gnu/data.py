"""Lists of values, and space."""

import re

from smalpy.assembler.directives.data import item_kind
from smalpy.assembler.directives.items import Datum, ItemKind
from smalpy.assembler.directives.location import count_operand, replicate
from smalpy.assembler.operations import Action, Operation
from smalpy.assembler.passes.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.dialects.gnu.commas import list_items, with_commas
from smalpy.dialects.gnu.reader import Reader
from smalpy.dialects.gnu.sections import align_data, skip
from smalpy.source.statement import ParseFault
from smalpy.syntax.expressions import Computed, Expression, Scope
from smalpy.syntax.lexer import NUMBER
from smalpy.syntax.numbers import NumberReader
from smalpy.syntax.parser import Parser
from smalpy.syntax.window import span_of
from smalpy.tables.values import Value, signed, stored

_USUAL = re.compile(r"(?:-?[\w.]++,[ \t]*+)*+-?[\w.]++").fullmatch  # This needs no commas put in.
_ITEM_ENDS = ("", ",", ":")


def values(reader: Reader, parser: Parser, opcode: Operation) -> Action:
    """A list, which may be empty if later lines continue it, or else `value : count`."""
    kind, text = item_kind(parser, opcode), parser.text
    is_wide = kind.limit > 1 << parser.syntax.bits and not opcode.options["float"]
    parser.start(text if _USUAL(text) else with_commas(text, list_items(parser, text)))
    data: list[Datum] = []
    count = None
    while not parser.at_end and count is None:
        _refuse_other_items(parser, opcode)
        data.append(_wide_item(parser, kind) if is_wide else kind.read(parser))
        if parser.accept(":"):
            count = parser.expression()
            if len(data) > 1 or not parser.at_end:
                detail = "value : count must be the only item of its directive"
                parser.faults.append(ParseFault(Fault.BAD_VALUE, count.span, detail))
        elif not parser.at_end:
            parser.comma()
    if parser.faults:  # Faulty items take their room, and cause no more errors.
        data = [(kind.width, 0)] * len(data)
    store, multiple = kind.storing(data, len(data) * kind.width), opcode.options["aligned"]

    def run(state: Pass) -> None:
        reader.note_data(opcode.name)
        if multiple and reader.aligns_data:
            align_data(state, multiple)
        if count is None:
            store(state)
        else:
            replicate(state, store, count_operand(state, count, opcode.name), count)

    return run


def _refuse_other_items(parser: Parser, opcode: Operation) -> None:
    """Name the directive that a string or a fraction needs."""
    lexeme = parser.lexeme
    if lexeme.value[0] == '"':
        parser.fault(Fault.BAD_VALUE, lexeme, "a string is stored by .asciiz or .ascii")
    elif (
        parser.lookahead.value[:1] == "." and lexeme.type == NUMBER and not opcode.options["float"]
    ):
        parser.fault(Fault.BAD_VALUE, lexeme, "a fraction is stored by .float or .double")


def _wide_item(parser: Parser, kind: ItemKind) -> Datum:
    """A plain number may fill the item. Arithmetic is narrower, and its sign is extended."""
    start, bits = parser.lexeme.lexpos, parser.syntax.bits
    sign = -1 if parser.accept("-") else 1
    if parser.lexeme.type == NUMBER and parser.lookahead.value in _ITEM_ENDS:
        lexeme = parser.next_lexeme()
        number, faults = NumberReader(parser.syntax.numbers, 64).read(lexeme.value)
        parser.faults += [fault.shifted(lexeme.lexpos) for fault in faults]
        if sign * number < -kind.limit // 2:
            parser.fault(Fault.BOUNDS, lexeme, "the number does not fit in 64 bits")
        if sign > 0 and number.bit_length() == bits and re.fullmatch("0[xX].{8}", lexeme.value):
            detail = f"RARS would make this negative, and GNU as would not; write 0x{number:016x}"
            parser.faults.append(ParseFault(Fault.AMBIGUOUS, span_of(lexeme), detail))
        return kind.width, sign * number % kind.limit
    parser.start(parser.text, start)
    expression = parser.expression()

    def extended(scope: Scope) -> Value:
        value = stored(expression.evaluate(scope))
        return signed(value, bits) % kind.limit if isinstance(value, int) else value

    return Computed(extended, expression.span)


def space(reader: Reader, parser: Parser, opcode: Operation) -> Action:
    """A count of bytes, and perhaps the byte to fill them with."""
    parser.start(parser.text)
    count: Expression = parser.expression()
    kind = ItemKind(parser.cell)
    fill = (
        kind.storing([kind.read(parser)], 1) if parser.accept(",") and not parser.at_end else None
    )

    def run(state: Pass) -> None:
        reader.note_data()
        cells = count_operand(state, count, opcode.name)
        if fill:
            replicate(state, fill, cells, count)
        else:
            skip(state, cells, count.span)

    return run
