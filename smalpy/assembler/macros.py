"""Storing and expanding macros. A style supplies what differs between syntaxes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from smalpy import limits
from smalpy.assembler.blocks import Bracketing, arrive, find_closing
from smalpy.assembler.handlers import handles
from smalpy.assembler.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.source.stack import Block, Place, in_file
from smalpy.syntax.parser import Parser
from smalpy.syntax.table import Syntax
from smalpy.tables.opcodes import Action, Opcode, OpType

_BODY = Bracketing(frozenset({OpType.MACRO}), OpType.ENDMAC)

# An argument's text, or how to work it out at the call.
Argument = str | Callable[[Pass], str]


class Formal(NamedTuple):
    name: str
    kind: str = "name"


class Heading(NamedTuple):
    name: str
    formals: tuple[Formal, ...]


class MacroStyle(NamedTuple):
    """How a syntax writes a heading, splits a body at its parameters, and binds arguments."""

    heading: Callable[[Parser], Heading | None]
    templates: Callable[[Sequence[str], Heading, Syntax], list[str]]
    arguments: Callable[[Parser, Heading], list[Argument]]


STYLES: dict[str, MacroStyle] = {}


class Macro(Opcode):
    """An opcode with a body. Each line is a `str.format` template with a slot per parameter."""

    __slots__ = ("defined_at", "expansions", "heading", "line_numbers", "style", "templates")

    def __init__(
        self, heading: Heading, style: MacroStyle, templates: Sequence[str], defined_at: Place
    ) -> None:
        super().__init__(heading.name, OpType.CALL, {})
        self.heading = heading
        self.style = style
        self.templates = templates
        self.defined_at = frame, index = defined_at
        self.line_numbers = frame.block.line_numbers[index + 1 : index + 2 + len(templates)]
        self.expansions: dict[tuple[str, ...], Block] = {}

    def expand(self, state: Pass, arguments: tuple[str, ...]) -> Block:
        longest = max(map(len, arguments), default=0)
        lines = []
        for template in self.templates:
            # Judging by the slots avoids building a line only to refuse it.
            if longest * template.count("{") > limits.EXPANDED_LINE_LENGTH:
                most = limits.EXPANDED_LINE_LENGTH
                state.fatal(Fault.LIMIT, f"{self.name} makes a line of over {most:,} characters")
            line = template.format(*arguments)
            state.spend(limits.NEW_LINE_COST + len(line) // limits.CHARACTERS_PER_UNIT)
            lines.append(line)
        path = self.defined_at[0].block.path
        block = state.job.splitter.block(lines, self.line_numbers, path, self.name)
        self.expansions[arguments] = block
        return block


def literal(text: str) -> str:
    """Make text stand for itself in a template."""
    return text.replace("{", "{{").replace("}", "}}")


@handles(OpType.MACRO)
def definition(parser: Parser, opcode: Opcode) -> Action:
    style = STYLES[opcode.options["style"]]
    heading = style.heading(parser)

    def define(state: Pass) -> None:
        frame, index = place = state.place
        lines = collect_body(state)
        if heading is None:
            return
        job = state.job
        key = heading, lines, frame.block.path, frame.block.line_numbers[index]
        if key not in job.macros:
            templates = style.templates(lines, heading, job.syntax)
            job.macros[key] = Macro(heading, style, templates, place)
        state.opcodes[heading.name] = job.macros[key]

    return define


def collect_body(state: Pass) -> tuple[str, ...]:
    """Read on to the end of the body that the current statement opens, and return its lines."""
    frame, start = opening = state.place
    end, closing = find_closing(state, _BODY, start, stop_at_end=True)
    state.skip_to(end)
    if closing is None:
        detail = f"the MACRO at {in_file(opening)} is still open"
        state.error_in_line(Fault.MISSING_ENDMAC, (0, 0), detail)
        state.pop()
    else:
        arrive(state, closing)
    return tuple([statement.text for statement in frame.statements[start + 1 : end]])


@handles(OpType.ENDMAC)
def stray_endmac(parser: Parser, opcode: Opcode) -> Action:
    def run(state: Pass) -> None:
        detail = f"no macro is open for this {opcode.name}"
        state.error_in_line(Fault.INVALID_DIRECTIVE, state.statement.operation_span, detail)

    return run


@handles(OpType.CALL)
def call(parser: Parser, macro: Opcode) -> Action:
    assert isinstance(macro, Macro)
    arguments = macro.style.arguments(parser, macro.heading)

    def run(state: Pass) -> None:
        texts = tuple([each if isinstance(each, str) else each(state) for each in arguments])
        if state.frame.depth >= limits.MACRO_DEPTH:
            hint = "a recursive macro needs a condition that ends it"
            state.fatal(Fault.LIMIT, f"macros are nested over {limits.MACRO_DEPTH:,} deep", hint)
        state.push(macro.expansions.get(texts) or macro.expand(state, texts))

    return run
