"""Splits NASM's lines."""

import re

from smalpy.diagnostics.faults import Fault, Flaw
from smalpy.source.statement import Label, Statement, label_span
from smalpy.syntax.splitter import BLANK, Instructions
from smalpy.syntax.table import Syntax
from smalpy.syntax.word_lines import WordSplitter
from smalpy.tables.opcodes import NO_OPERATION
from smalpy.tables.pool import StringPool

_BRACKETED = re.compile(rf"{BLANK}*\[([^\];]*)\]{BLANK}*(?:;.*)?").fullmatch
_CONTINUED = r"(?m)^(?=.*\\$)(?:.*\\\n)*.*"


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
        if " [" in statement.operation and (bracketed := _BRACKETED(text)):  # `[org 0x100]`
            statement = self.split(text, *bracketed.span(1))
        for label in statement.labels:
            self._check_name(statement, label)
        if statement.target:
            self._check_name(statement, statement.target)
        return statement

    def _check_name(self, statement: Statement, label: Label) -> None:
        if label[0].upper() in self.instructions.keywords:
            detail = f"{label[0]} is a register or a keyword, so it cannot be a label"
            statement.flaws = [Flaw(Fault.NAME_EXPECTED, label_span(label), detail)]
            statement.operation = statement.operation or NO_OPERATION  # Its action reports flaws.
            if statement.bare_label:  # One message is enough.
                statement.bare_label = statement.bare_label._replace(severity="")

    def _is_label(self, statement: Statement) -> bool:
        return statement.operation[0] != "%" and super()._is_label(statement)

    def with_lines_joined(self, text: str) -> str:
        """A backslash at the end of a line joins the next line to it."""
        return re.sub(_CONTINUED, _joined, text) if "\\" in text else text


def _joined(match: re.Match[str]) -> str:
    parts = match[0].split("\n")
    return "".join([part.removesuffix("\\") for part in parts]) + "\n" * (len(parts) - 1)
