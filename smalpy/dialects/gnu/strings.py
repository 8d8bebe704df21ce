"""Strings, whose escapes RARS and MARS read otherwise than GNU as does."""

import re

from smalpy.assembler.directives.items import ConstantCode, byte_items
from smalpy.assembler.operations import Action, Operation
from smalpy.assembler.passes.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.dialects.gnu.reader import Reader
from smalpy.source.reading import to_bytes
from smalpy.source.statement import ParseFault
from smalpy.syntax.lexer import STRING
from smalpy.syntax.parser import Parser

_ESCAPE = r"\\(?:([0-7]{2,3}|[1-7]|x[0-9A-Fa-f]+)|u([0-9A-Fa-f]{4})|(.))"
_LETTERS = dict(zip("ntrbf0\\'\"", "\n\t\r\b\f\0\\'\"", strict=True))
_SURROGATES = range(0xD800, 0xE000)
_NOT_LATIN_1 = r"[^\0-\xff\udc80-\udcff]"  # The second range is for bytes that are not UTF-8.


def text(reader: Reader, parser: Parser, opcode: Operation) -> Action:
    """Any number of strings. A terminator follows each."""
    parser.start(parser.text)
    data = bytearray()
    while not parser.at_end:
        if not parser.accept(","):
            data += _string(reader, parser, opcode.options["encoding"] == "utf-8")
            data += bytes(opcode.options["terminated"])
    code = ConstantCode(byte_items(bytes(data)), len(data))

    def run(state: Pass) -> None:
        reader.note_data(opcode.name)
        code.store(state)

    return run


def _string(reader: Reader, parser: Parser, is_utf8: bool) -> bytes:
    lexeme = parser.lexeme
    if reader.notes.is_compiled or lexeme.type != STRING:
        return to_bytes(parser.string() or "")
    parser.next_lexeme()
    column = lexeme.lexpos + 1
    if not lexeme.value.isascii():
        parser.check_quotes(lexeme.value, lexeme.lexpos)

    def unescape(match: re.Match[str]) -> str:
        code, unicode, letter = match.groups()
        span = column + match.start(), column + match.end()
        if code:
            detail = (
                f"{match[0]} is one byte to GNU as, but {len(code)} to RARS and MARS; "
                "store the byte with .byte"
            )
            parser.faults.append(ParseFault(Fault.AMBIGUOUS, span, detail))
        elif letter in _LETTERS:
            return _LETTERS[letter]
        elif unicode and is_utf8 and int(unicode, 16) in _SURROGATES:
            detail = f"{match[0]} is only half of a character; write the character itself"
            parser.faults.append(ParseFault(Fault.BAD_VALUE, span, detail))
        elif unicode and is_utf8:
            return chr(int(unicode, 16))
        else:
            detail = f"{match[0]} is no escape, so the backslash is dropped; write \\\\ to keep it"
            parser.warn(Fault.DOUBTFUL_TEXT, span, detail)
        return match[0][1:]

    string = re.sub(_ESCAPE, unescape, lexeme.value[1:-1])
    if is_utf8:
        return to_bytes(string)
    if wide := re.search(_NOT_LATIN_1, lexeme.value):
        span = lexeme.lexpos + wide.start(), lexeme.lexpos + wide.end()
        detail = f"a character takes one byte, as in MARS, so {wide[0]} will print as another"
        parser.warn(Fault.DOUBTFUL_TEXT, span, detail)
    # MARS keeps the low byte of each UTF-16 unit.
    return string.encode("utf-16-le", "surrogatepass")[::2]
