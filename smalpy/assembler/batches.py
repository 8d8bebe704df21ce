"""Joining neighbouring lines of constant code, so that each pass of a settling takes one step."""

from collections.abc import Iterable, Iterator

from smalpy.assembler.definitions import define_label
from smalpy.assembler.module import Chunk
from smalpy.assembler.outcomes import NO_EFFECT, Outcome
from smalpy.assembler.state import Pass
from smalpy.source.stack import Block
from smalpy.source.statement import Statement
from smalpy.tables.values import Item


class Batch:
    """Lines that only define labels and store constants. Their code is one chunk, of the first."""

    __slots__ = ("cells", "items", "labelled", "parts")

    def __init__(self) -> None:
        self.parts: list[Outcome] = []  # One for each line.
        self.items: list[Item] = []
        self.cells = 0
        self.labelled: list[tuple[Statement, int, int]] = []  # With the lines and cells before.

    def store(self, state: Pass) -> None:
        frame = state.frame
        first, start = frame.index, state.offset
        for statement, lines, cells in self.labelled:
            state.statement, frame.index, state.offset = statement, first + lines, start + cells
            for label in statement.labels:
                define_label(state, label)
        frame.index, state.offset = first, start
        state.put_object(self.items, self.cells)
        frame.index += len(self.parts) - 1


def make_batches(finished: Pass) -> None:
    """Call this only if nothing needs a chunk or a listing row for each line.

    The batches hold wherever the vocabulary is that which the pass ended with.
    """
    job = finished.job
    # Without a stated memory, the location counter might wrap inside a batch.
    if job.target.memory and not finished.text_macros:
        for block in job.files.values():
            block.walked = _with_batches(block, finished)


def _with_batches(block: Block, finished: Pass) -> list[Statement]:
    walked, opcodes, vocabulary = [*block.statements], finished.opcodes, finished.vocabulary
    batch = None
    for index, statement in enumerate(block.statements):
        # This is `outcome_of`, without a call for every line.
        outcome = getattr(statement.action, "__self__", None) if statement.operation else NO_EFFECT
        is_current = statement.vocabulary is vocabulary or (
            statement.opcode is opcodes.get(statement.operation) and not statement.bare_label
        )
        if type(outcome) is not Outcome or not is_current:
            batch = None
            continue
        if batch is None:
            if not statement.operation:
                continue
            batch = Batch()
            walked[index] = _standing_in(statement, batch, vocabulary)
        if statement.labels:
            batch.labelled.append((statement, len(batch.parts), batch.cells))
        batch.parts.append(outcome)
        batch.items += outcome.items
        batch.cells += outcome.cells
    return walked


def _standing_in(first: Statement, batch: Batch, vocabulary: object) -> Statement:
    """Under any other vocabulary, `onepass()` reads this afresh, as the first line alone."""
    twin = Statement(
        first.text,
        first.labels,
        first.operation,
        first.operation_column,
        first.operands,
        first.operand_column,
    )
    twin.part, twin.vocabulary, twin.action = first.part, vocabulary, batch.store
    return twin


def line_by_line(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """Take batches apart again, so that a message can name the very line."""
    for chunk in chunks:
        offset, base, items, frame, first = chunk
        batch = getattr(frame.statements[first].action, "__self__", None)
        if type(batch) is not Batch or batch.items is not items:
            yield chunk
            continue
        for index, part in enumerate(batch.parts, first):
            yield offset, base, part.items, frame, index
            offset += part.cells
