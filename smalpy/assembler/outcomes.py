"""Remembering what an expansion came to, so that the same call need not walk it again.

An action that only stores constants, or only steers, returns its `Outcome`. If all those of an
expansion do, together they are the outcome of its call.
"""

from collections.abc import Sequence
from operator import attrgetter

from smalpy import limits
from smalpy.assembler.state import Pass
from smalpy.source.stack import Block, Frame
from smalpy.tables.symbols import Symbol
from smalpy.tables.values import Item

_MOST = limits.CELLS_PER_UNIT  # Of items or symbols, since a repeat is charged only as one line.
_READING = attrgetter("is_set", "value")


class Outcome:
    """The items that something stores wherever it stands, while some symbols keep their values."""

    __slots__ = ("cells", "items", "symbols")

    def __init__(self, items: Sequence[Item], cells: int, symbols: Sequence[Symbol] = ()) -> None:
        self.items = items
        self.cells = cells
        self.symbols = symbols

    def store(self, state: Pass) -> "Outcome":
        state.put_object(self.items, self.cells)
        return self

    def followed_by(self, other: "Outcome") -> "Outcome":
        items, symbols = (*self.items, *other.items), (*self.symbols, *other.symbols)
        return Outcome(items, self.cells + other.cells, symbols)


NO_EFFECT = Outcome((), 0)


def expand(state: Pass, block: Block) -> Outcome | None:
    """Repeat an expansion's outcome, if that still holds and nobody wants its lines. Else enter."""
    if block.vocabulary is state.vocabulary:
        outcome = block.outcome
        if outcome is None:
            state.push(block)
            return None
        if state.frame.depth + 1 >= state.transcript.reach and (
            not outcome.symbols or [*map(_READING, outcome.symbols)] == block.readings
        ):
            if outcome.cells:
                state.put_object(outcome.items, outcome.cells)
            return outcome
    state.push(block).outcomes = None if state.job.traces_code else []
    return None


def conclude(state: Pass, frame: Frame, parts: list[Outcome]) -> None:
    """Join the outcomes of an expansion that has reached its end."""
    block, outcome = frame.block, NO_EFFECT
    block.vocabulary = state.vocabulary
    block.outcome = frame.outcomes = None
    if not all(parts) or (state.open_ifs and state.open_ifs[-1][0] is frame):
        return
    for part in parts:
        if outcome is NO_EFFECT:
            outcome = part
        elif part is not NO_EFFECT:
            outcome = outcome.followed_by(part)
            if len(outcome.items) > _MOST or len(outcome.symbols) > _MOST:
                return
    if len(outcome.items) > _MOST:
        return
    if outcome.symbols:
        block.readings = [*map(_READING, outcome.symbols)]
        for is_set, value in block.readings:
            if not is_set or value is None:
                return
    block.outcome = outcome
    if frame.parent and frame.parent.outcomes:
        frame.parent.outcomes[-1] = outcome  # The call could not tell it in advance.
