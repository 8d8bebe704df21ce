"""Splits the lines of Digital Research's assemblers, which may hold several statements."""

import re
from collections.abc import Iterator, Sequence

from smalpy import limits
from smalpy.source.reading import BLANKS
from smalpy.source.stack import Block
from smalpy.source.statement import Statement
from smalpy.syntax.splitter import BLANK, Instructions
from smalpy.syntax.table import Syntax
from smalpy.syntax.word_lines import WordSplitter
from smalpy.tables.opcodes import OpType

# A line number, and then perhaps the sign of a comment or of a listing control.
_OPENING = rf"{BLANK}*(?:[0-9]+(?![\w$]){BLANK}*)?(\*|\$[-+*])?"
_OPENERS = frozenset("0123456789*$")
_IGNORE_OPERANDS = (OpType.NOTHING, OpType.TITLE, OpType.PAGE)
_PIECE = r"'[^']*'?|\^.|[<>;!]"


class DriSplitter(WordSplitter):
    def __init__(self, syntax: Syntax, instructions: Instructions) -> None:
        super().__init__(syntax, instructions)
        self._has_followers = False
        marks = re.escape(syntax.quote_marks)
        self._code_pattern = rf"([^;\n{marks}!<^]*+;|.*)[^!\n]*+\n"
        self._plain_operations -= {
            name for name, row in syntax.directives.items() if row.type in _IGNORE_OPERANDS
        }

    def split_line(self, text: str) -> Statement:
        if not ("!" in text or "<" in text or "^" in text or text.lstrip(BLANKS)[:1] in _OPENERS):
            return self.split(text, 0, len(text))
        first, *followers = self._statements(text)
        if followers:
            first.followers = followers
            self._has_followers = True
        else:
            first.part = None
        return first

    def _statements(self, text: str) -> Iterator[Statement]:
        opening = re.match(_OPENING, text)
        assert opening  # Every part of the pattern is optional.
        start = opening.end()
        if opening[1]:
            end = text.find("!") if opening[1] == "*" and "!" in text else len(text)
            is_control = opening[1] in self.syntax.directives
            operands = text[start:].partition(";")[0].strip() * is_control
            statement = Statement(
                text, (), opening[1] * is_control, opening.start(1), operands, start
            )
            in_comment = True
        else:
            statement, end, in_comment = self._statement(text, start)
        statement.part = slice(0, end)
        yield statement
        while end < len(text):
            start = end + 1
            statement, end, ends_in_comment = self._statement(text, start)
            if in_comment and not self.instructions.is_instruction(statement):
                # It is prose, so its apostrophes and semicolons mean nothing.
                end = text.find("!", start) % (len(text) + 1)
                continue
            in_comment = ends_in_comment
            statement.part = slice(start, end)
            yield statement

    def _statement(self, text: str, start: int) -> tuple[Statement, int, bool]:
        """One statement, where the next `!` or the line's end is, and whether a comment is open."""
        code_end = _end_of_code(text, start, brackets_group=False)
        statement = self.split(text, start, code_end)
        if "<" in text[start:code_end] and self._takes_arguments(statement):
            code_end = _end_of_code(text, start, brackets_group=True)
        for reading in (statement, statement.bare_label and statement.bare_label.as_operation):
            if reading and reading.operands:  # They may hold a `;` in angle brackets.
                reading.operands = text[reading.operand_column : code_end].rstrip()
        end = text.find("!", code_end) % (len(text) + 1)
        return statement, end, text[code_end : code_end + 1] == ";"

    def _is_label(self, statement: Statement) -> bool:
        """ASM has no NAME or PAGE, so `NAME DB 1` is data, and must not be ignored as a name."""
        directive = self.syntax.directives.get(statement.operation)
        if not directive or directive.type not in _IGNORE_OPERANDS:
            return super()._is_label(statement)
        end = statement.operand_column + len(statement.operands)
        rest = self.split(statement.text, statement.operand_column, end, [("", 0)])
        rest.labels = ()
        if following := self.syntax.directives.get(rest.operation):
            return following.type in (OpType.DATA, OpType.RESERVE) and bool(rest.operands)
        return not statement.operation_column and self.instructions.is_instruction(rest)

    def _takes_arguments(self, statement: Statement) -> bool:
        """Elsewhere `<` is a comparison."""
        directive = self.syntax.directives.get(statement.operation)
        if directive:
            return directive.type is OpType.REPEAT and directive.options["over"] != "count"
        return statement.operation not in self.instructions.operations

    def block(
        self, lines: Sequence[str], numbers: Sequence[int], path: str, macro: str | None = None
    ) -> Block:
        block = super().block(lines, numbers, path, macro)
        if not self._has_followers:
            return block
        statements: list[Statement] = []
        line_numbers: list[int] = []
        for statement, number in zip(block.statements, numbers, strict=True):
            statements += [statement, *statement.followers]
            line_numbers += [number] * (1 + len(statement.followers))
        followers = [each for statement in block.statements for each in statement.followers]
        work = sum(1 + len(each.operands) // limits.CHARACTERS_PER_UNIT for each in followers)
        return Block(statements, line_numbers, path, macro, block.work + work)


def _end_of_code(text: str, start: int, brackets_group: bool) -> int:
    """The first `;` or `!` outside strings, and perhaps outside angle brackets."""
    depth = 0
    for piece in re.compile(_PIECE).finditer(text, start):
        mark = piece[0]
        if mark == "<" and brackets_group:
            depth += 1
        elif mark == ">" and depth:
            depth -= 1
        elif mark in (";", "!") and not depth:
            return piece.start()
    return len(text)
