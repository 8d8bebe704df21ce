"""What the preprocessor does for multi-line macros: `%rotate`, and finding their names."""

import re

from smalpy.assembler.macros.overloads import Overloads, is_expanding
from smalpy.assembler.operations import Action, Handler, Operation
from smalpy.assembler.passes.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.dialects.nasm.values import known_number
from smalpy.source.stack import Frame
from smalpy.source.statement import Statement
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import OpType
from smalpy.tables.values import signed

_PARAMETER = r""""[^"]*"|'[^']*'|`[^`]*`|%\+?([1-9]\d{0,2})(?!\d)|%\{([1-9]\d{0,2})\}"""

_NAME = re.compile(r"[\w$#@~.?]+")


class Calls:
    def __init__(self) -> None:
        # A macro that rotates its arguments has them put in line by line, as it is assembled.
        self.arguments: dict[Frame, list[str]] = {}
        self.has_macros = False
        self.caseless: dict[str, str] = {}  # The spelling of each %imacro, by its upper case.

    def start_pass(self, state: Pass) -> None:
        self.arguments, self.caseless, self.has_macros = {}, {}, False

    def _current_arguments(self, state: Pass) -> list[str] | None:
        frame = state.stack.frame
        while frame.rounds and frame.parent:
            frame = frame.parent
        return self.arguments.get(frame)

    def with_arguments(self, state: Pass, text: str) -> str:
        arguments = self._current_arguments(state)
        if arguments is None:
            return text

        def argument(match: re.Match[str]) -> str:
            number = int(match[1] or match[2] or 0)
            found = "".join(arguments[number - 1 : number]) if number else match[0]
            state.stack.spend(len(found))
            return found

        return re.sub(_PARAMETER, argument, text)

    def rotate(self, parser: Parser, opcode: Operation) -> Action:
        expression = parser.expression()
        bits = parser.syntax.bits

        def run(state: Pass) -> None:
            if arguments := self._current_arguments(state):
                count = signed(known_number(state.scope, expression), bits) % len(arguments)
                arguments[:] = arguments[count:] + arguments[:count]
            else:
                detail = "there are no macro arguments to rotate"
                state.report.error_in_line(Fault.UNMATCHED, state.stack.statement.span, detail)

        return run

    def definition(self, usual: Handler, parser: Parser, opcode: Operation) -> Action:
        words = parser.text.split()[:1] if opcode.options["caseless"] else []
        define = usual(parser, opcode)

        def run(state: Pass) -> None:
            self.caseless.update({name.upper(): name for name in words})
            self.has_macros = True
            define(state)

        return run

    def check_operand(self, state: Pass, statement: Statement) -> None:
        """If `name` is a macro, nasm reads `jmp name` as a label `jmp` and a call."""
        found = _NAME.match(statement.operands)
        if found is None or statement.labels:
            return
        word = self.caseless.get(found[0].upper(), found[0]) if self.caseless else found[0]
        entry = state.opcodes.get(word)
        if not isinstance(entry, Overloads):
            return
        opcode = state.opcodes.get(statement.operation)
        if not opcode or opcode.type not in (OpType.INSTRUCTION, OpType.PREFIX, OpType.DATA):
            return
        rest = statement.operands[found.end() :]
        given = rest.count(",") + 1 if rest else 0
        for macro in entry.macros:
            formals = macro.heading.formals
            fits = given >= sum(each.kind == "required" for each in formals) and (
                formals or not rest
            )
            if macro.heading.spelling == word and fits and not is_expanding(state, macro):
                detail = f"{word} is a macro, so nasm would call it and drop the instruction"
                state.report.error(Fault.OPERAND, (0, len(word)), detail, "rename the macro")

    def respelt(self, state: Pass, statement: Statement) -> Statement:
        """Spell a call of an %imacro as its definition does."""
        bare = statement.bare_label
        for reading in filter(None, (bare.as_operation if bare else None, statement)):
            start, end = reading.operation_span
            word = reading.text[start:end]
            spelling = self.caseless.get(word.upper(), word)
            if spelling == word:
                continue
            entry = state.opcodes.get(reading.operation)
            if isinstance(entry, Overloads) and any(
                macro.heading.spelling == word for macro in entry.macros
            ):
                detail = f"both {word} and the %imacro {spelling}; rename one"
                state.report.error_in_line(Fault.UNSUPPORTED, (start, end), detail)
            return state.job.splitter.statement(
                reading.text[:start] + spelling + reading.text[end:]
            )
        return statement
