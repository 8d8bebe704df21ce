"""The entries of the opcode table, and the contract between parsing and assembling.

A handler reads a statement's operands through the parser, once for each different text, and
returns an action. The action runs each time that a pass assembles such a statement.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from smalpy.cpu.encoder import Position
from smalpy.cpu.matching.mnemonics import Mnemonic
from smalpy.cpu.matching.operands import OperandReader
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Opcode, OpType

if TYPE_CHECKING:
    from smalpy.assembler.passes.state import Pass

Action = Callable[["Pass"], None]
Handler = Callable[[Parser, "Operation"], Action]

# An IF's operands are parsed by a condition, which returns the test that each pass makes.
Test = Callable[["Pass"], bool]
Condition = Callable[[Parser], Test]


class Operation(Opcode):
    """An entry that remembers what it has made of each operand text."""

    def __init__(self, name: str, type: OpType, options: Mapping[str, Any]) -> None:
        super().__init__(name, type, options)
        # The key is the operands, together with the name if the statement defines one.
        self.actions: dict[str | tuple[str, str], Action] = {}
        self.tests: dict[str, Test] = {}
        self.reader: object = None  # What its handler has prepared for reading operands.


class MachineOperation(Operation):
    """A mnemonic of the CPU: an instruction, or a prefix."""

    def __init__(self, mnemonic: Mnemonic, operands: OperandReader, anywhere: Position) -> None:
        self.prefix_rank = mnemonic.rows[0].prefix_rank
        kind = OpType.PREFIX if self.prefix_rank else OpType.INSTRUCTION
        super().__init__(mnemonic.name, kind, {})
        self.mnemonic = mnemonic
        self.operands = operands
        self.anywhere = anywhere  # Where to encode an instruction whose address does not matter.


def do_nothing(state: Pass) -> None:
    """The action of a statement that has no effect."""


def always(state: Pass) -> bool:
    """The test of a condition that is true as it is written."""
    return True


def never(state: Pass) -> bool:
    return False


def lexed(handler: Handler) -> Handler:
    """Read the first lexemes for a handler. Without this, it gets only `parser.text`."""

    def handle(parser: Parser, opcode: Operation) -> Action:
        parser.start(parser.text)
        return handler(parser, opcode)

    return handle
