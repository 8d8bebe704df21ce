"""Splits NASM's lines."""

import re
from collections.abc import Sequence

from smalpy.diagnostics.faults import Fault, Flaw
from smalpy.source.stack import Block
from smalpy.source.statement import Statement, label_span
from smalpy.syntax.splitter import BLANK, Instructions
from smalpy.syntax.table import Syntax
from smalpy.syntax.word_lines import WordSplitter
from smalpy.tables.pool import StringPool

_BRACKETED = re.compile(rf"{BLANK}*\[([^\];]*)\]{BLANK}*(?:;.*)?").fullmatch


class NasmSplitter(WordSplitter):
    def __init__(self, syntax: Syntax, instructions: Instructions) -> None:
        super().__init__(syntax, instructions)
        self.fold = StringPool(self._fold_built_in).__getitem__

    def _fold_built_in(self, word: str) -> str:
        """Case matters in the name of a macro, but not in that of an instruction."""
        folded = word.upper()
        return folded if folded in self._operations else word

    def split_line(self, text: str) -> Statement:
        statement = self.split(text, 0, len(text))
        if statement.operation[:2] == " [" and (bracketed := _BRACKETED(text)):  # `[org 0x100]`
            statement = self.split(text, *bracketed.span(1))
        for label in statement.labels:
            if label[0].upper() in self.instructions.keywords:
                detail = f"{label[0]} is a register or a keyword, so it cannot be a label"
                statement.flaws = [Flaw(Fault.NAME_EXPECTED, label_span(label), detail)]
        return statement

    def _is_label(self, statement: Statement) -> bool:
        return statement.operation[0] != "%" and super()._is_label(statement)

    def block(
        self, lines: Sequence[str], numbers: Sequence[int], path: str, macro: str | None = None
    ) -> Block:
        """A backslash at the end of a line joins the next line to it."""
        if "\\" in "".join(lines):
            lines = list(lines)
            first = 0
            for index, line in enumerate(lines):
                if not line.endswith("\\") or index == len(lines) - 1:
                    joined = "".join(each.removesuffix("\\") for each in lines[first : index + 1])
                    lines[first : index + 1] = [joined, *[""] * (index - first)]
                    first = index + 1
        return super().block(lines, numbers, path, macro)
