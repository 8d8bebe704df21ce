"""Colouring a line, from the fields and lexemes that the assembler itself finds in it."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from smalpy.assembler.assembly import Assembly
from smalpy.diagnostics.render import printable
from smalpy.listing.model import Role, Run
from smalpy.source.statement import Statement, label_span
from smalpy.syntax import lexer
from smalpy.syntax.window import Window, span_of
from smalpy.tables.opcodes import OpType

_PROSE = (OpType.TITLE, OpType.SUBTITLE, OpType.ERROR, OpType.TEXT, OpType.USE)
_LEXEME_ROLES: dict[str, Role] = {
    lexer.NUMBER: "number",
    lexer.STRING: "string",
    lexer.OPEN_STRING: "string",
}

# Columns, a role, and the name if the text is a symbol's.
Stretch = tuple[int, int, Role, str]


class Colourist:
    def __init__(self, assembly: Assembly) -> None:
        cpu = assembly.target.cpu
        self._syntax = assembly.target.syntax
        self._window = Window(self._syntax)
        self._registers = cpu.keywords | cpu.numeric_names.keys()
        self._macros = {macro.name for macro in assembly.macros}
        self._known: dict[Statement, list[Stretch]] = {}

    def runs(self, statement: Statement, line: str, link_of: Callable[[str], str]) -> list[Run]:
        """`link_of` gives the anchor where a name is defined, if there is one."""
        if statement not in self._known:
            parts = (statement, *statement.followers)
            self._known[statement] = [each for part in parts for each in self._stretches(part)]
        text = line.replace("\f", " ").rstrip()
        runs: list[Run] = []
        column = width = 0
        for start, end, role, name in [
            *self._known[statement],
            (len(text), len(text), "plain", ""),
        ]:
            between = text[column:start]
            is_comment = between.lstrip()[:1] in (";", "*") or ";" in between
            pieces: list[tuple[str, Role, str]] = [
                (between, "comment" if is_comment else "plain", ""),
                (text[max(start, column) : end], role, link_of(name) if name else ""),
            ]
            for piece, piece_role, link in pieces:
                if "\t" in piece:
                    piece = (" " * (width % 8) + piece).expandtabs()[width % 8 :]
                if piece:
                    runs.append(Run(printable(piece), piece_role, link))
                    width += len(piece)
            column = max(end, column)
        return runs

    def _stretches(self, statement: Statement) -> Iterator[Stretch]:
        bare = statement.bare_label
        if bare and bare.as_operation and bare.as_operation.operation in self._macros:
            statement = bare.as_operation
        for label in filter(None, (*statement.labels, statement.target)):
            yield *label_span(label), "label", ""
        directive = self._syntax.directives.get(statement.operation)
        start, end = statement.operation_span
        if statement.target:  # In SMAL the sign of an assignment comes within the same columns.
            start = max(start, label_span(statement.target)[1])
        yield start, end, "directive" if directive else "operation", ""
        column = statement.operand_column
        if directive and directive.type in _PROSE:
            yield column, column + len(statement.operands), "string", ""
            return
        self._window.start(statement.operands)
        lexemes = iter(self._window.next_lexeme, None)
        for lexeme in takewhile(lambda each: each.type != lexer.END, lexemes):
            start, end = span_of(lexeme)
            if lexeme.value.upper() in self._registers:
                yield column + start, column + end, "register", lexeme.value
            elif lexeme.type in (lexer.NAME, lexer.REFERENCE):
                prefixes = "".join(self._syntax.references)
                yield column + start, column + end, "plain", lexeme.value.lstrip(prefixes)
            elif lexeme.type in _LEXEME_ROLES:
                yield column + start, column + end, _LEXEME_ROLES[lexeme.type], ""
