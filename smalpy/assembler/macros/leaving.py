"""Leaving a file or an expansion at its end, and an expansion before that."""

from collections.abc import Iterator

from smalpy.assembler.operations import Action, Operation
from smalpy.assembler.passes.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.source.stack import Block, Frame
from smalpy.syntax.parser import Parser


def next_round(state: Pass, rounds: Iterator[Block], opening: int) -> None:
    if block := next(rounds, None):
        frame = state.stack.push(block)
        frame.rounds, frame.call_index = rounds, opening


def leave_block(state: Pass) -> None:
    """A file or an expansion has been read to its end."""
    stack = state.stack
    frame, stack.opcode = stack.frame, None
    if state.open_ifs and state.job.syntax.expansions_close_ifs and frame.block.macro is not None:
        abandon_frame(state)
    else:
        stack.pop()
    if frame.rounds:
        next_round(state, frame.rounds, frame.call_index)


def exit_expansion(parser: Parser, opcode: Operation) -> Action:
    def leave(state: Pass) -> None:
        leaving = _frame_to_leave(state.stack.frame, opcode)
        if leaving is None:
            detail = f"{opcode.name} has nothing to leave here"
            state.report.error_in_line(
                Fault.UNMATCHED, state.stack.statement.operation_span, detail
            )
        while leaving and state.stack.frame is not leaving.parent:
            abandon_frame(state)

    return leave


def _frame_to_leave(frame: Frame | None, opcode: Operation) -> Frame | None:
    leaves = opcode.options["leaves"]
    while frame and frame.block.macro is not None:
        if leaves == "either" or (leaves == "repeat") == bool(frame.rounds):
            return frame
        frame = frame.parent
    return None


def abandon_frame(state: Pass) -> None:
    """Leave the innermost expansion, with any rounds still to come and the IFs open in it."""
    while state.open_ifs and state.open_ifs[-1][0] is state.stack.frame:
        state.open_ifs.pop()
    state.stack.pop()
