"""Joining neighbouring lines of constant code, so that each pass of a settling takes one step."""

from collections.abc import Iterable, Iterator

from smalpy.assembler.job import Job
from smalpy.assembler.module import Chunk
from smalpy.assembler.outcomes import NO_EFFECT, Outcome
from smalpy.assembler.state import Pass
from smalpy.source.stack import Block
from smalpy.source.statement import Statement
from smalpy.tables.values import Item


class Batch:
    """The outcomes of some lines, stored as one chunk in the place of the first."""

    __slots__ = ("cells", "items", "parts")

    def __init__(self, parts: list[Outcome]) -> None:
        self.parts = parts
        items: list[Item] = []
        cells = 0
        for part in parts:
            items += part.items
            cells += part.cells
        self.items = items
        self.cells = cells

    def store(self, state: Pass) -> None:
        state.put_object(self.items, self.cells)
        state.frame.index += len(self.parts) - 1


def make_batches(job: Job) -> None:
    """Call this after a pass, and only if nothing needs a chunk or a listing row for each line."""
    if job.target.memory:  # Otherwise the location counter might wrap inside a batch.
        for block in job.files.values():
            block.walked = _with_batches(block)


def _with_batches(block: Block) -> list[Statement]:
    walked = [*block.statements]
    parts: list[Outcome] = []
    vocabulary = None
    for index, statement in enumerate(block.statements):
        outcome = getattr(statement.action, "__self__", None) if statement.action else NO_EFFECT
        if type(outcome) is not Outcome or statement.vocabulary is None:
            outcome = None
        if parts and (outcome is None or statement.vocabulary is not vocabulary):
            if len(parts) > 1:
                first = index - len(parts)
                walked[first] = _standing_in(walked[first], Batch(parts))
            parts = []
        if outcome is not None:
            parts.append(outcome)
            vocabulary = statement.vocabulary
    return walked


def _standing_in(first: Statement, batch: Batch) -> Statement:
    """Under any other vocabulary, `onepass()` reads this afresh as the first line alone."""
    twin = Statement(
        first.text,
        (),
        first.operation,
        first.operation_column,
        first.operands,
        first.operand_column,
    )
    twin.part, twin.vocabulary, twin.action = first.part, first.vocabulary, batch.store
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
