"""Repeat blocks, and leaving an expansion early."""

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat

from smalpy.assembler.handlers import handles
from smalpy.assembler.location import count_operand
from smalpy.assembler.mac_macros import iteration
from smalpy.assembler.macros import STYLES, Heading, store_macro
from smalpy.assembler.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.source.stack import Block, Frame
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Action, Opcode, OpType

# The arguments of each round.
Rounds = Callable[[Pass], Iterable[tuple[str, ...]]]


@handles(OpType.REPEAT)
def repeat_block(parser: Parser, opcode: Opcode) -> Action:
    """The body is a macro without a name, which is called once for each round."""
    rounds: Rounds
    if opcode.options["over"] == "count":
        heading, rounds = Heading(opcode.name, ()), _counted(parser, opcode)
    else:
        heading, rounds = iteration(parser, opcode)

    def run(state: Pass) -> None:
        opening = state.frame.index
        arguments = rounds(state)
        if macro := store_macro(state, heading, STYLES[opcode.options["style"]]):
            next_round(state, (macro.block_for(state, each) for each in arguments), opening)

    return run


def _counted(parser: Parser, opcode: Opcode) -> Rounds:
    expression = parser.expression()

    def rounds(state: Pass) -> Iterable[tuple[str, ...]]:
        count = count_operand(state, expression, opcode.name)
        state.spend(count)  # Paying first refuses a vast count at once.
        return repeat((), count)

    return rounds


def next_round(state: Pass, rounds: Iterator[Block], opening: int) -> None:
    if block := next(rounds, None):
        state.push(block)
        state.frame.rounds, state.frame.call_index = rounds, opening


@handles(OpType.END_OF_BLOCK)
def end_of_block(parser: Parser, opcode: Opcode) -> Action:
    closes_ifs = parser.syntax.expansions_close_ifs

    def leave(state: Pass) -> None:
        frame = state.frame
        if closes_ifs and frame.block.macro is not None:
            abandon_frame(state)
        else:
            state.pop()
        if frame.rounds:
            next_round(state, frame.rounds, frame.call_index)

    return leave


@handles(OpType.EXIT)
def exit_expansion(parser: Parser, opcode: Opcode) -> Action:
    def leave(state: Pass) -> None:
        leaving = _frame_to_leave(state.frame, opcode)
        if leaving is None:
            detail = f"{opcode.name} has nothing to leave here"
            state.error_in_line(Fault.UNMATCHED, state.statement.operation_span, detail)
        while leaving and state.frame is not leaving.parent:
            abandon_frame(state)

    return leave


def _frame_to_leave(frame: Frame | None, opcode: Opcode) -> Frame | None:
    leaves = opcode.options["leaves"]
    while frame and frame.block.macro is not None:
        if leaves == "either" or (leaves == "repeat") == bool(frame.rounds):
            return frame
        frame = frame.parent
    return None


def abandon_frame(state: Pass) -> None:
    """Leave the innermost expansion, with any rounds still to come and the IFs open in it."""
    while state.open_ifs and state.open_ifs[-1][0] is state.frame:
        state.open_ifs.pop()
    state.pop()
