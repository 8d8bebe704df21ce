"""Remembering what an expansion came to, so that the same call need not walk it again.

An action that only stores constants, or only steers, returns its `Outcome`. If all those of an
expansion do, together they are the outcome of its call.
"""

from collections.abc import Sequence
from operator import attrgetter

from smalpy.assembler.state import Pass
from smalpy.source.stack import Block, Frame
from smalpy.tables.symbols import Symbol
from smalpy.tables.values import Item

_MOST = 64  # Of items and symbols. Joining more at each level of a recursion would be quadratic.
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


NO_EFFECT = Outcome((), 0)


def expand(state: Pass, block: Block) -> Outcome | None:
    """Repeat an expansion's outcome, if that still holds and nobody wants its lines. Else enter."""
    outcome, is_known = block.outcome, block.vocabulary == state.vocabulary
    if (
        outcome
        and is_known
        and state.frame.depth + 1 >= state.transcript.reach
        and not state.text_macros
        and (not outcome.symbols or [*map(_READING, outcome.symbols)] == block.readings)
    ):
        if outcome.cells:
            state.spend(len(outcome.items))
            outcome.store(state)
        return outcome
    state.push(block)
    if (outcome or not is_known) and not state.job.traces_code:
        state.frame.outcomes = []
    return None


def conclude(state: Pass, frame: Frame) -> None:
    """Join the outcomes of an expansion that has reached its end."""
    block, parts = frame.block, frame.outcomes
    block.vocabulary, block.outcome, frame.outcomes = state.vocabulary, None, None
    if parts is None or not all(parts) or (state.open_ifs and state.open_ifs[-1][0] is frame):
        return
    items: list[Item] = []
    symbols: list[Symbol] = []
    cells = 0
    for part in parts:
        if part is not NO_EFFECT:
            items += part.items
            symbols += part.symbols
            cells += part.cells
    for symbol in symbols:
        if not symbol.is_set or symbol.value is None:
            return
    if len(items) + len(symbols) <= _MOST:
        block.outcome = Outcome(items, cells, symbols)
        block.readings = [*map(_READING, symbols)] if symbols else ()
        if frame.parent and frame.parent.outcomes:
            frame.parent.outcomes[-1] = block.outcome  # The call could not tell it in advance.
