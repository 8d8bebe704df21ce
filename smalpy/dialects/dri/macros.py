"""The macros of Digital Research's MAC: `&` joins, `<...>` groups, `%` evaluates, LOCAL."""

import re
from collections.abc import Iterable, Mapping, Sequence

from smalpy.assembler.macros.arguments import Argument, value_argument
from smalpy.assembler.macros.definition import (
    Body,
    Formal,
    Heading,
    Macro,
    MacroStyle,
    literal,
)
from smalpy.assembler.macros.local_names import local_lists
from smalpy.assembler.macros.repeats import Rounds
from smalpy.assembler.operations import Operation
from smalpy.assembler.passes.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.dialects.dri.names import STRING
from smalpy.source.reading import BLANKS, from_bytes, to_bytes
from smalpy.source.statement import ParseFault, Statement
from smalpy.syntax.parser import Parser
from smalpy.syntax.splitter import BLANK

_STRINGS = f"({STRING})"
_WORDS = r"([A-Za-z0-9?@_.]+)"  # Here a `$` ends a name.
_PIECE = re.compile(rf"{STRING}|\^.|{BLANK}+|[^'\"^<>,{BLANKS}]+|.")
_ASCII_UPPER = str.maketrans("abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ")


def _names(parser: Parser) -> list[str]:
    lexemes = [] if parser.at_end else [parser.name()]
    while parser.accept(","):
        lexemes.append(parser.name())
    return [lexeme.value.upper() for lexeme in lexemes if lexeme]


def _heading(parser: Parser) -> Heading | None:
    if not parser.target:
        parser.fault(Fault.NAME_EXPECTED, parser.lexeme, "put the macro's name before MACRO")
        return None
    return Heading(parser.syntax.fold_operation(parser.target), tuple(map(Formal, _names(parser))))


def _body(state: Pass, statements: Sequence[Statement], heading: Heading) -> Body:
    """Local names are parameters too, which each call fills in by itself."""
    names = [formal.name for formal in heading.formals]
    names += re.findall(_WORDS, ",".join(local_lists(state, statements)).upper())
    slots = {name: slot for slot, name in enumerate(names)}
    templates = [_template(statement.own_text, slots) for statement in statements]
    return Body(templates, len(names) - len(heading.formals))


def _template(line: str, slots: Mapping[str, int]) -> str:
    pieces = re.split(_STRINGS, literal(line))
    return "".join(_with_slots(text, slots, index % 2 == 1) for index, text in enumerate(pieces))


def _with_slots(text: str, slots: Mapping[str, int], in_string: bool) -> str:
    written = re.split(_WORDS, text)  # Words are at the odd indexes.
    pieces = written.copy()
    for index in range(1, len(written), 2):
        word = written[index]
        is_joined = written[index - 1].endswith("&") or written[index + 1].startswith("&")
        name = word if in_string else word.upper()
        if name in slots and (is_joined or not in_string):
            pieces[index] = f"{{{slots[name]}}}"
            pieces[index - 1] = pieces[index - 1].removesuffix("&")
            pieces[index + 1] = pieces[index + 1].removeprefix("&")
    return "".join(pieces)


def _arguments(parser: Parser, macro: Macro) -> list[Argument]:
    """Missing arguments are empty. Extra ones are dropped, with a warning."""
    count, given = len(macro.heading.formals), _split_arguments(parser, parser.text, 0)
    if any(given[count:]):
        detail = f"{macro.name} takes {count or 'none'}, so the rest are dropped"
        parser.warn(Fault.SURPLUS_ARGUMENTS, (0, len(parser.text)), detail)
    return [*given, *[""] * count][:count]


def _split_arguments(parser: Parser, text: str, column: int) -> list[Argument]:
    arguments: list[Argument] = []
    while column <= len(text):
        while column < len(text) and text[column] in BLANKS:
            column += 1
        argument: Argument
        if text.startswith("%", column):
            parser.start(text, column + 1)
            argument = value_argument(parser)
            if not parser.at_end and parser.lexeme.value != ",":
                parser.unexpected(Fault.COMMA_EXPECTED)
            column = parser.lexeme.lexpos
        else:
            argument, column = _text_argument(parser, text, column)
        arguments.append(argument)
        column += 1
    parser.rest()
    return arguments


def _text_argument(parser: Parser, text: str, start: int) -> tuple[str, int]:
    """One argument, and the column of the comma or the end that follows it."""
    pieces, depth, end = [], 0, len(text)
    for match in _PIECE.finditer(text, start):
        piece = match[0]
        if piece == "," and not depth:
            end = match.start()
            break
        depth += piece == "<"
        if piece[0] in BLANKS and not depth:
            if text[match.end() : match.end() + 1] not in ("", ","):
                detail = "to pass text with a blank in it, write <...>"
                parser.faults.append(ParseFault(Fault.BAD_ARGUMENT, match.span(), detail))
        elif piece[0] in "'\"":
            pieces.append(piece)
        elif not (piece in ("<", ">") and depth == 1):
            pieces.append(
                (piece[1:] if piece[0] == "^" and piece[1:] else piece).translate(_ASCII_UPPER)
            )
        depth -= piece == ">" and depth > 0
    if depth:
        parser.faults.append(ParseFault(Fault.BAD_ARGUMENT, (start, end), "a < is never closed"))
    return "".join(pieces), end


def texts(parser: Parser, count: int) -> list[str]:
    """The operands of IFB or IFIDN, which are written as a macro's arguments are."""
    text = parser.text
    given = _split_arguments(parser, text, 0)
    found = [each.strip(BLANKS) for each in given if isinstance(each, str)]
    if len(given) != count or len(found) != count:
        detail = "write " + ",".join(["<text>"] * count)
        parser.faults.append(ParseFault(Fault.BAD_ARGUMENT, (0, len(text)), detail))
    return [*found, *[""] * count][:count]


def iteration(parser: Parser, opcode: Operation) -> tuple[Heading, Rounds]:
    """Parse IRP or IRPC. With nothing to go through, there is one round with empty text."""
    name = parser.name()
    heading = Heading(opcode.name, (Formal(name.value.upper() if name else ""),))
    start = parser.lexeme.lexpos + 1
    if not parser.at_end:
        parser.comma()
    subject, *surplus = _split_arguments(parser, parser.text, start) or [""]
    if surplus:
        detail = f"{opcode.name} takes one argument; put <...> around it"
        parser.faults.append(ParseFault(Fault.BAD_ARGUMENT, (start, len(parser.text)), detail))
    items = [subject]
    if opcode.options["over"] == "items" and isinstance(subject, str):
        items = _split_arguments(parser, " " * (start + 1) + subject, start + 1)

    def rounds(state: Pass) -> Iterable[tuple[str, ...]]:
        texts = [item if isinstance(item, str) else item.text(state) for item in items]
        if opcode.options["over"] == "characters":
            texts = [from_bytes(bytes([byte])) for byte in to_bytes(texts[0])] or [""]
        return [(text,) for text in texts]

    return heading, rounds


MAC = MacroStyle(_heading, _body, _arguments)
