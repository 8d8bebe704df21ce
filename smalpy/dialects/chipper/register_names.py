"""Names for registers, as in `across = V3`."""

from smalpy.assembler.directives.definitions import report_duplicate
from smalpy.assembler.operations import Action, Handler, Operation
from smalpy.assembler.passes.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.source.stack import Place, in_file
from smalpy.source.statement import Statement, label_span
from smalpy.syntax.lexer import NAME, REFERENCE, clone
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import OpType

_TAKE_VALUES = (OpType.INSTRUCTION, OpType.CONSTANT, OpType.DATA, OpType.ORIGIN, OpType.RESERVE)


class RegisterNames:
    """Operands are matched by their spelling, so a name is replaced before its line is parsed."""

    def __init__(self) -> None:
        self._keywords: frozenset[str] = frozenset()
        self._registers: dict[str, str] = {}
        self._defined_at: dict[str, Place] = {}

    def start_pass(self, state: Pass) -> None:
        """The last pass's names are kept, so that one can be used above its definition."""
        self._keywords = state.job.keywords
        self._registers = {name: self._registers[name] for name in self._defined_at}
        self._defined_at = {}
        if self._registers:
            state.rewrite = self._with_registers

    def constant(self, usual: Handler, parser: Parser, opcode: Operation) -> Action:
        register = parser.text.upper()
        if not opcode.options["registers"] or register not in self._keywords:
            return usual(parser, opcode)
        name = parser.symbols.pool[parser.target]

        def define(state: Pass) -> None:
            target, symbol = state.stack.statement.target, state.job.symbols.entries.get(name)
            assert target
            if symbol and symbol.defined_at:
                report_duplicate(state, symbol, label_span(target))
            elif name not in self._defined_at:
                self._registers[name], self._defined_at[name] = register, state.stack.place
                state.rewrite = self._with_registers
            elif self._registers[name] != register:
                hint = f"it was first defined at {in_file(self._defined_at[name])}"
                state.report.error_in_line(Fault.REDEFINED, label_span(target), name, hint)

        return define

    def _with_registers(self, state: Pass, statement: Statement) -> Statement:
        opcode = state.opcodes.get(statement.operation)
        if opcode is None or opcode.type not in _TAKE_VALUES:
            return statement
        operands = self._replaced(state, statement.operands)
        if operands == statement.operands:
            return statement
        text, start = statement.text, statement.operand_column
        text = text[:start] + operands + text[start + len(statement.operands) :]
        changed = Statement(
            text, statement.labels, statement.operation, statement.operation_column, operands, start
        )
        changed.target, changed.faults = statement.target, statement.faults
        changed.bare_label = statement.bare_label
        return changed

    def _replaced(self, state: Pass, operands: str) -> str:
        syntax = state.job.syntax
        lexer, prefixes = clone(syntax.lexer), "".join(syntax.references)
        lexer.input(operands)
        pieces, end = [], 0
        while lexeme := lexer.token():
            if lexeme.type in (NAME, REFERENCE) and lexeme.value.upper() not in self._keywords:
                name = state.job.pool[lexeme.value.lstrip(prefixes)]
                if register := self._registers.get(name):
                    pieces += [operands[end : lexeme.lexpos], register]
                    end = lexeme.lexpos + len(lexeme.value)
        return "".join(pieces) + operands[end:]
