"""What every line splitter shares."""

import re
from collections.abc import Collection, Sequence
from typing import Protocol

from smalpy import limits
from smalpy.diagnostics.faults import Fault
from smalpy.diagnostics.suggest import why_not_text
from smalpy.source.reading import (
    BLANKS,
    NO_BREAK_SPACES,
    from_bytes,
    split_lines,
    to_bytes,
    with_plain_spaces,
)
from smalpy.source.stack import Block
from smalpy.source.statement import END_OF_BLOCK, NO_OPERATION, ParseFault, Statement, label_span
from smalpy.syntax.lexer import NUMBER, OPEN_STRING, STRING
from smalpy.syntax.numbers import NumberReader
from smalpy.syntax.table import Syntax
from smalpy.tables.pool import StringPool

BLANK = f"[{BLANKS}]"

# Slides and word processors break a line with these.
_SOFT_BREAKS = "\v\x85\u2028\u2029"


class Instructions(Protocol):
    """What splitting needs to know of the CPU."""

    @property
    def operations(self) -> Collection[str]: ...

    @property
    def prefixes(self) -> Collection[str]: ...

    @property
    def keywords(self) -> Collection[str]: ...

    @property
    def unsupported(self) -> Collection[str]: ...

    def is_instruction(self, statement: Statement) -> bool: ...


class Splitter:
    """Maps the text of a line to its statement, splitting each different line once."""

    def __init__(self, syntax: Syntax, instructions: Instructions) -> None:
        self.syntax = syntax
        self.instructions = instructions
        self.fold = StringPool(syntax.fold_operation).__getitem__
        self.known: dict[str, Statement] = {}
        self._inner: dict[tuple[Statement, int], Statement] = {}
        self._number_lexeme = re.compile(syntax.patterns.get(NUMBER, "(?!)")).fullmatch
        self._numbers = NumberReader(syntax.numbers, syntax.bits)
        self._has_soft_breaks = False
        self._has_followers = False  # Whether any line so far has held several statements.
        self.end = Statement("END", (), END_OF_BLOCK, 0, "", 3)

    def statement(self, text: str) -> Statement:
        return self.known.get(text) or self._add(text)

    def _add(self, text: str) -> Statement:
        statement = self.known[text] = self.split_line(text)
        if statement.labels or statement.target or statement.followers:
            self._check_names(statement)
        if self._has_soft_breaks:
            self._check_soft_breaks(statement)
        return statement

    def _check_names(self, first: Statement) -> None:
        """Refuse to define a name that an operand would read as something else."""
        if self.syntax.references:
            return  # A prefix tells every name apart.
        for statement in (first, *first.followers):
            target = statement.target
            for label in (*statement.labels, target) if target else statement.labels:
                if label is not target and self._is_free_label(label[0]):
                    continue
                if label[0].upper() in self.instructions.keywords:
                    other = "a register or a keyword"
                elif self._number_lexeme(label[0]) and not self._numbers.read(label[0])[1]:
                    other = "a number"
                else:
                    continue
                detail = f"{label[0]} is {other}, so it cannot be a name"
                statement.add_fault(ParseFault(Fault.AMBIGUOUS, label_span(label), detail))
                if statement.bare_label:  # One message is enough.
                    statement.bare_label.severity = ""

    def _is_free_label(self, name: str) -> bool:
        """Whether operands can name a label even though it spells a number or a keyword."""
        return self.syntax.has_numeric_labels and name.isdigit()

    def _check_soft_breaks(self, statement: Statement) -> None:
        """An editor may show what follows a soft break as a new line. No assembler reads it so."""
        string, comment = self.syntax.patterns.get(STRING, "(?!)"), self.syntax.comment_start
        pieces = re.finditer(
            rf"{string}|({comment}[^{_SOFT_BREAKS}]*)?([{_SOFT_BREAKS}])|{comment}.*",
            statement.text,
        )
        for piece in pieces:
            before, after = statement.text[: piece.end()], statement.text[piece.end() :]
            if piece[2] and before.strip() and after.strip():
                detail = f"U+{ord(piece[2]):04X} may or may not end this line; press Enter there"
                statement.add_fault(ParseFault(Fault.AMBIGUOUS, piece.span(2), detail))
                return

    def split_line(self, text: str) -> Statement:
        """A line's first statement. Any that come after a separator are its followers."""
        separator = self.syntax.separator
        if not separator or separator not in text:
            return self.split(text, 0, len(text))
        marks = f"({self.syntax.comment_start}.*)|({self.syntax.separator_start})"
        found = re.finditer(f"{self.syntax.patterns.get(STRING, '(?!)')}|{marks}", text)
        stops = [mark.start() for mark in found if mark[2]]
        starts = [0, *(stop + len(separator) for stop in stops)]
        ranges = zip(starts, [*stops, len(text)], strict=True)
        return self.joined([self.split(text, start, stop) for start, stop in ranges], starts)

    def joined(self, statements: list[Statement], starts: list[int]) -> Statement:
        """Make one line of some statements, given the column at which each one starts."""
        first = statements[0]
        if len(statements) > 1:
            self._has_followers = True
            first.followers = statements[1:]
            stops = [start - len(self.syntax.separator) for start in starts[1:]]
            for each, start, stop in zip(
                statements, starts, [*stops, len(first.text)], strict=True
            ):
                each.part = slice(start, stop)
        return first

    def split(self, text: str, start: int, end: int) -> Statement:
        raise NotImplementedError

    def as_label(self, statement: Statement) -> Statement | None:
        """The same line read as a label, if it is a lone borrowed word that could be one."""
        return None

    def inner(self, outer: Statement, column: int) -> Statement:
        """The statement that starts at a column of another's operands, as after a prefix."""
        if (outer, column) not in self._inner:
            start = outer.operand_column
            statement = self.split(outer.text, start + column, start + len(outer.operands))
            bare = statement.bare_label
            self._inner[outer, column] = (bare and bare.as_operation) or statement
        return self._inner[outer, column]

    def file_block(self, text: str, path: str) -> Block:
        if "\x1a" in text and (end := self.syntax.end_of_file.search(text)):
            text = text[: end.start()]
        text = text.rstrip("\0")  # Old systems pad a file to a whole record.
        if cause := why_not_text(text, self.syntax.comment_start):
            refusal = Statement("", (), NO_OPERATION, 0, "", 0)
            refusal.faults = [ParseFault(Fault.NOT_TEXT, (0, 0), cause)]
            return Block([refusal, self.end], (1, 2), path)
        if self.syntax.expand_tabs and "\t" in text:
            # Tab stops count bytes, since that decides the blanks that a string stores.
            text = from_bytes(to_bytes(text).expandtabs())
        if any(space in text for space in NO_BREAK_SPACES):
            kept = self.syntax.patterns.get(STRING, "(?!)") + f"|{self.syntax.comment_start}.*"
            lines = text.split("\n")
            text = "\n".join([with_plain_spaces(line, NO_BREAK_SPACES, kept) for line in lines])
        text = self.with_lines_joined(text)
        self._has_soft_breaks |= any(mark in text for mark in _SOFT_BREAKS)
        lines = split_lines(text)
        return self.block(lines, range(1, len(lines) + 2), path)

    def with_lines_joined(self, text: str) -> str:
        """Where a syntax can continue a line, join the parts, and leave blank lines after them."""
        return text

    def block(
        self, lines: Sequence[str], numbers: Sequence[int], path: str, macro: str | None = None
    ) -> Block:
        """Split some lines. There is one more number than lines, for the supplied END."""
        statements, characters = [], 0
        for text in lines:
            statement = self.known.get(text) or self._add(text)
            statements.append(statement)
            characters += len(statement.operands)
        statements.append(self.end)
        work = len(statements) + characters // limits.CHARACTERS_PER_UNIT
        block = Block(tuple(statements), numbers, path, macro, work)  # A tuple takes less room.
        return self.with_followers(block, statements) if self._has_followers else block

    def with_followers(self, block: Block, firsts: Sequence[Statement]) -> Block:
        """Give each statement of a line its own place in the block, with that line's number."""
        statements: list[Statement] = []
        numbers: list[int] = []
        for statement, number in zip(firsts, block.line_numbers, strict=True):
            statements += [statement, *statement.followers]
            numbers += [number] * (1 + len(statement.followers))
        followers = [each for statement in firsts for each in statement.followers]
        work = sum(1 + len(each.operands) // limits.CHARACTERS_PER_UNIT for each in followers)
        return Block(statements, numbers, block.path, block.macro, block.work + work)


def operands_pattern(syntax: Syntax) -> str:
    """Match the rest of a statement, up to a comment that is not inside a string."""
    comment = syntax.comment_start
    initials = "".join(mark[0] for mark in syntax.comment_marks)
    plain = f"[^{re.escape(initials + syntax.quotes)}]"
    strings = [syntax.patterns[kind] for kind in (STRING, OPEN_STRING) if kind in syntax.patterns]
    pieces = "|".join([f"{plain}+", *strings, "[\\s\\S]"])
    # `re` is much faster with an empty alternative than with `?` or `*` on a group.
    return rf"{plain}*+(?:(?!{comment}|\Z)(?:(?!{comment})(?:{pieces}))*|)"
