"""A syntax table, loaded and checked."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from smalpy.source.reading import BLANKS
from smalpy.syntax import lexer
from smalpy.syntax.functions import FUNCTIONS
from smalpy.syntax.numbers import NumberForm, NumberSyntax
from smalpy.syntax.operators import UNARY_OPERATIONS, Binary, Unary, binary_operations
from smalpy.syntax.strings import UNQUOTERS, StringSyntax
from smalpy.tables.opcodes import Directive, OpType
from smalpy.tables.tablefile import Section

T = TypeVar("T")


class Operators(dict[str, T | None], Generic[T]):
    """Operators by spelling. Any other lexeme gives None."""

    def __missing__(self, text: str) -> T | None:
        return self.get(text.replace(" ", ""))


class Syntax:
    """How one assembly language is written. It never changes, so assemblies share it."""

    def __init__(self, table: Section) -> None:
        self.description = table.get("description", "")
        self.lenient = table.get("lenient", False)
        self.define_lines = table.strings("define")
        self._read_lines(table.section("lines"))
        self._read_expressions(table.section("expressions"))
        self._read_numbers(table.section("numbers"))
        self._read_strings(table.section("strings"))
        self._read_lexemes(table.section("lexemes"))
        self.directives = _read_directives(table.section("directives"))
        table.finish()

    def _read_lines(self, section: Section) -> None:
        self.splitter = section.get("splitter", "")
        self.expand_tabs = section.get("expand_tabs", False)
        self.end_of_file = section.pattern(section.get("end_of_file", r"(?m)^\x1a|\x1a+\Z"))
        self.fold_name: Callable[[str], str] = str
        section.finish()

    def _read_expressions(self, section: Section) -> None:
        self.bits = section.get("bits", 32)
        self.true = section.get("true", -1)
        self.location = section.get("location", "$")
        self.one_sign = section.get("one_sign", False)
        operations = binary_operations(self.bits, section.get("signed", True), self.true)
        self.unary: Operators[Unary] = Operators()
        self.binary: Operators[Binary] = Operators()
        for rank, row in enumerate(reversed(section.sections("ranks")), start=1):
            for spelling, name in _named(row.section("unary"), UNARY_OPERATIONS).items():
                self.unary[spelling] = Unary(name, rank, UNARY_OPERATIONS[name])
            for spelling, name in _named(row.section("binary"), operations).items():
                self.binary[spelling] = Binary(name, rank, operations[name])
            row.finish()
        self.functions = _named(section.section("functions"), FUNCTIONS)
        section.finish()

    def _read_numbers(self, section: Section) -> None:
        forms = section.section("forms")
        self.numbers = NumberSyntax(
            [NumberForm(forms.pattern(form), forms.get(form, 0)) for form in forms.entries],
            section.get("spacers", ""),
            section.get("zeros", ""),
            section.get("written", "{:d}"),
            section.get("hexadecimal", "0x{:X}"),
        )
        section.finish()

    def _read_strings(self, section: Section) -> None:
        self.strings = StringSyntax(
            UNQUOTERS[section.choice("quoting", UNQUOTERS, "plain")],
            range(section.get("shortest", 1), section.get("longest", 1) + 1),
            "big" if section.choice("first", ("high", "low"), "high") == "high" else "little",
        )
        section.finish()

    def _read_lexemes(self, section: Section) -> None:
        kinds = (lexer.NUMBER, lexer.NAME, lexer.MARK, lexer.STRING, lexer.OPEN_STRING, lexer.JUNK)
        patterns = {kind: section.get(kind, "") for kind in kinds}
        gap = f"[{BLANKS[0]}]*" if section.get("spaced_operators", False) else ""
        marks = [*",():", self.location, *self.unary, *self.binary]
        patterns[lexer.MARK] = lexer.mark_pattern(marks, gap)
        self.patterns = {kind: pattern for kind, pattern in patterns.items() if pattern}
        try:
            self.lexer = lexer.build_lexer(self.patterns)
        except re.error as error:
            section.fail(f"not a regular expression: {error}")
        section.finish()


def _named(section: Section, choices: Mapping[str, object]) -> dict[str, str]:
    """Read a table whose values each name one of the choices."""
    return {key: section.choice(key, choices) for key in section.entries}


def _read_directives(section: Section) -> dict[str, Directive]:
    directives = {}
    for spelling, row in section.entries.items():
        options = dict(row) if isinstance(row, dict) else {"type": row}
        kind = Section(f"{section.where}: {spelling}", options).choice("type", list(OpType))
        del options["type"]
        directives[spelling] = Directive(OpType(kind), options)
    return directives
