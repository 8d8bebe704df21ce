"""SMAL's macros: name, list and value parameters, and joining with apostrophes."""

import re
from collections.abc import Callable, Sequence

from smalpy.assembler.macros import STYLES, Argument, Formal, Heading, MacroStyle, literal
from smalpy.assembler.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.source.reading import from_bytes, to_bytes
from smalpy.syntax.expressions import Constant, Expression, require_absolute
from smalpy.syntax.lexer import NAME
from smalpy.syntax.parser import Parser
from smalpy.syntax.table import Syntax
from smalpy.tables.values import MODULE, offset_of, signed


def _heading(parser: Parser) -> Heading | None:
    name = parser.name()
    if name is None:
        return None
    formals = [] if parser.at_end else [_formal(parser)]
    while not parser.at_end:
        parser.comma()
        formals.append(_formal(parser))
    return Heading(name.value, tuple(filter(None, formals)))


def _formal(parser: Parser) -> Formal | None:
    first = parser.lexeme
    kind = "value" if parser.accept("=") else "list" if parser.accept("(") else "name"
    name = parser.name()
    if name is None:
        return None
    if kind == "list" and not parser.close_parenthesis(first):
        parser.skip()
    return Formal(name.value, kind)


def _templates(lines: Sequence[str], heading: Heading, syntax: Syntax) -> list[str]:
    """Plain text work: strings and comments get no special treatment."""
    slots = {formal.name: slot for slot, formal in reversed(list(enumerate(heading.formals)))}

    def store(match: re.Match[str]) -> str:
        text = match[0]
        if text in slots:
            return f"{{{slots[text]}}}"
        return text[1:] if text[0] == "'" else text

    pieces = re.compile(f"'+|{syntax.patterns[NAME]}")
    return [pieces.sub(store, literal(line)) for line in lines]


def _arguments(parser: Parser, heading: Heading) -> list[Argument]:
    arguments: list[Argument] = []
    for formal in heading.formals:
        is_empty = parser.lexeme.value in ("", ",")
        arguments.append("" if is_empty else _ACTUALS[formal.kind](parser))
        if not parser.at_end:
            parser.comma()
    if not parser.at_end:
        detail = f"{heading.name} takes {len(heading.formals) or 'none'}"
        parser.flaw(Fault.SURPLUS_ARGUMENTS, parser.lexeme, detail)
    return arguments


def _by_name(parser: Parser) -> Argument:
    return parser.balanced_text(stop=",")


def _by_value(parser: Parser) -> Argument:
    expression = parser.expression()
    written = parser.syntax.numbers.written.format
    if type(expression) is Constant:
        return written(expression.value)

    def text(state: Pass) -> str:
        value = expression.evaluate(state)
        if isinstance(value, int):
            return written(value)
        offset, base = value
        return f"{'REL(0)' if base == MODULE else base}+{offset}"

    return text


def _list(parser: Parser) -> Argument:
    opening = parser.lexeme
    if not parser.accept("("):
        parser.unexpected(Fault.LIST_EXPECTED)
        parser.skip()
        return ""
    text = parser.balanced_text(stop=")")
    parser.close_parenthesis(opening)
    if not parser.accept(":"):
        return text
    start = None if parser.lexeme.value == ":" else parser.expression()
    count = parser.expression() if parser.accept(":") else None
    whole = to_bytes(text)

    def substring(state: Pass) -> str:
        part = whole[max(_number(state, start) - 1, 0) :] if start else whole
        return from_bytes(part[: max(_number(state, count), 0)] if count else part)

    return substring


def _number(state: Pass, expression: Expression) -> int:
    value = expression.evaluate(state)
    require_absolute(value, expression, state)
    return signed(offset_of(value), state.job.syntax.bits)


_ACTUALS: dict[str, Callable[[Parser], Argument]] = {
    "name": _by_name,
    "value": _by_value,
    "list": _list,
}

STYLES["smal"] = MacroStyle(_heading, _templates, _arguments)
