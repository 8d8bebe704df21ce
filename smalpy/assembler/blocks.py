"""Looking ahead for the statement that closes a conditional or a macro body."""

from typing import NamedTuple

from smalpy.assembler.handlers import action_for
from smalpy.assembler.state import Pass
from smalpy.tables.opcodes import Opcode, OpType


class Bracketing(NamedTuple):
    """The types that open and close a kind of block, and those that divide one."""

    opens: frozenset[OpType]
    closes: OpType
    divides: frozenset[OpType] = frozenset()


def find_closing(
    state: Pass, bracketing: Bracketing, start: int, stop_at_end: bool
) -> tuple[int, Opcode | None]:
    """Find the next statement of the current frame that closes or divides the open block.

    If there is none, the opcode is None and the index is that of the END which was met.
    """
    opens, closes, divides = bracketing
    end = OpType.END if stop_at_end else None
    find_opcode = state.opcodes.get
    statements = state.frame.statements
    depth = 0
    for index in range(start + 1, len(statements)):
        opcode = find_opcode(statements[index].operation)
        if opcode is None:
            continue
        kind = opcode.type
        if kind in opens:
            depth += 1
        elif kind is closes and depth:
            depth -= 1
        elif kind is closes or (kind in divides and not depth):
            return index, opcode
        elif kind is end:
            return index, None
    return len(statements) - 1, None


def arrive(state: Pass, opcode: Opcode) -> bool:
    """Read the statement at which a skip has arrived. Say whether assembly goes on after it."""
    if opcode.test is None:
        opcode.test = Opcode(opcode.name, OpType.TEST, opcode.options)
    return bool(action_for(state, state.statement, opcode.test)(state))
