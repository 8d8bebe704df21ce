"""Flags: names that are only set or clear, in a name space of their own."""

from smalpy.assembler.handlers import do_nothing, handles
from smalpy.assembler.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Action, Opcode, OpType


def flag_name(parser: Parser) -> str:
    name = parser.name()
    return parser.symbols.pool[name.value] if name else ""


@handles(OpType.FLAG)
def flag(parser: Parser, opcode: Opcode) -> Action:
    names = [flag_name(parser)]
    return _changing(names, []) if opcode.options["set"] else _changing([], names)


@handles(OpType.OPTION)
def option(parser: Parser, opcode: Opcode) -> Action:
    """A word from the table, which sets some flags and clears others."""
    words = opcode.options["words"]
    word = parser.next_lexeme()
    if word.value.upper() in words:
        return _changing(*words[word.value.upper()])
    parser.flaw(Fault.OPERAND, word, f"{opcode.name} takes one of {', '.join(words)}")
    return do_nothing


def _changing(to_set: list[str], to_clear: list[str]) -> Action:
    def change(state: Pass) -> None:
        state.flags.update(to_set)
        state.flags.difference_update(to_clear)

    return change
