"""Reading an instruction's operands into shapes and expressions, before any row is chosen."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from typing import TYPE_CHECKING

from smalpy.cpu.groups import VALUE
from smalpy.diagnostics.faults import Fault, Flaw, Span
from smalpy.syntax.expressions import Chain, Expression
from smalpy.syntax.lexer import END, JUNK, MARK, NAME, NUMBER, Lexeme
from smalpy.syntax.operand_list import read_operands
from smalpy.syntax.parser import Parser

if TYPE_CHECKING:
    from smalpy.cpu.table import Cpu

_CLOSERS = (")", "]")
_BEFORE_NO_VALUE = (VALUE, "$", *_CLOSERS)
_SIGNS = ("+", "-")


class Operand:
    """`[BX+TABLE-1]` has the shape `[ BX + _ ]` and one expression."""

    __slots__ = ("expressions", "shape", "span")

    def __init__(self, shape: str, expressions: Sequence[Expression], span: Span) -> None:
        self.shape = shape
        self.expressions = expressions
        self.span = span


class OperandReader:
    def __init__(self, parser: Parser, cpu: Cpu) -> None:
        self._parser = parser
        self._keywords = cpu.keywords
        self._registers = cpu.registers
        self._parentheses_address = cpu.parentheses_address
        self._readers = repeat(self._operand)

    def read(self) -> list[Operand]:
        """Read all of the text that the parser holds."""
        parser = self._parser
        operands = []
        if not parser.text:
            return []
        for operand in read_operands(parser, self._readers, needs_commas=False):
            if operand.shape:
                operands.append(operand)
            elif not parser.syntax.skips_empty_operands:
                parser.flaws.append(Flaw(Fault.BAD_VALUE, operand.span, "an operand is missing"))
        return operands

    def _operand(self, parser: Parser, is_bracketed_value: bool = False) -> Operand:
        keywords = parser.keywords = self._keywords
        parentheses_address = self._parentheses_address and not is_bracketed_value
        first = end = parser.lexeme.lexpos
        tokens: list[str] = []
        expressions: list[Expression] = []
        depth = 0
        while (word := (lexeme := parser.lexeme).value.upper()) and (depth > 0 or word != ","):
            if tokens and parser.syntax.commas_optional:
                break
            previous = tokens[-1] if tokens else ""
            if (
                word in _SIGNS
                and previous in self._registers
                and self._starts_value(parser.lookahead)
            ):
                tokens.append("+")
                if word == "+":
                    parser.next_lexeme()
            elif previous == ")" and not depth and self._continues_expression(tokens):
                parser.start(parser.text, first)
                return self._operand(parser, is_bracketed_value=True)
            elif (
                word in keywords
                or previous in _BEFORE_NO_VALUE
                or not self._at_value(tokens, parentheses_address)
            ):
                parser.skip()
                tokens += word if lexeme.type in (MARK, JUNK) else [_as_word(word)]
                depth += (word in ("(", "[")) - (word in _CLOSERS)
                end = lexeme.lexpos + len(word)
                continue
            expressions.append(parser.operand_expression())
            tokens.append(VALUE)
            end = expressions[-1].span[1]
        parser.keywords = ()
        for mark in parser.syntax.not_in_instructions:
            if mark in parser.text[first:end]:
                detail = f"an instruction's operand cannot use {mark}; define a constant for it"
                parser.flaws.append(Flaw(Fault.BAD_VALUE, (first, end), detail))
        if keywords and len(tokens) > 2 and "+" in tokens:
            self._gather_sum(tokens, expressions)
        return Operand(" ".join(tokens), expressions, (first, end))

    def _starts_value(self, lexeme: Lexeme) -> bool:
        if lexeme.type not in (MARK, JUNK, END):
            return lexeme.value.upper() not in self._keywords
        syntax = self._parser.syntax
        if lexeme.value == "(":
            return syntax.has_parentheses
        is_counter = lexeme.value in (syntax.location, syntax.origin)
        return lexeme.type == MARK and (is_counter or lexeme.value in syntax.unary)

    def _at_value(self, tokens: list[str], parentheses_address: bool) -> bool:
        """Parentheses and signs may belong to an expression, or to the operand's pattern."""
        parser = self._parser
        lexeme, lookahead = parser.lexeme, parser.lookahead
        if lexeme.type in (NAME, NUMBER):
            return True
        if not self._starts_value(lexeme):
            return False
        if lexeme.value == "$" and lookahead.type in (NAME, NUMBER):  # A register, as in `$t0`.
            return False
        if lexeme.type != MARK or lexeme.value in (parser.syntax.location, parser.syntax.origin):
            return True
        if lexeme.value == "(" and parentheses_address and (not tokens or tokens[-1] == ":"):
            return False
        if lookahead.value == "(":  # As in `-(SP)`.
            inside = parser.text[lookahead.lexpos + 1 :].partition(")")[0]
            return inside.strip().upper() not in self._keywords
        return self._starts_value(lookahead) or (not tokens and lookahead.type == END)

    def _continues_expression(self, tokens: Sequence[str]) -> bool:
        """After all, `(1+2)*3` is not an address in parentheses."""
        parser = self._parser
        return (
            tokens == ["(", VALUE, ")"]
            and parser.syntax.has_parentheses
            and (parser.lexeme.value in parser.syntax.binary or parser.lexeme.value == "(")
            and parser.lookahead.type != END
        )

    def _gather_sum(self, tokens: list[str], expressions: list[Expression]) -> None:
        """Rewrite `4+BX+2+SI` as `BX+SI+6`, so that a table need list only one order."""
        start = tokens.index("+") - 1
        end = start + 1
        while tokens[end : end + 1] == ["+"] and end + 1 < len(tokens):
            end += 2
        terms = tokens[start:end:2]
        registers = [term for term in terms if term in self._registers]
        values = terms.count(VALUE)
        if start < 0 or not registers or not values or len(registers) + values != len(terms):
            return
        first = tokens[:start].count(VALUE)
        head, *tail = expressions[first : first + values]
        if tail:
            plus = self._parser.syntax.binary["+"]
            total = Chain(head, [(plus, each.span, each) for each in tail])
            expressions[first : first + values] = [self._parser.reduced(total)]
        tokens[start:end] = " + ".join([*registers, VALUE]).split()


def _as_word(text: str) -> str:
    """Keep a stray string or name from reading as several tokens, or as a value."""
    return "?" if " " in text or text == VALUE else text
