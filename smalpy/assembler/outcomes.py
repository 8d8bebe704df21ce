"""Remembering what an expansion came to, so that the same call need not walk it again.

An action that only stores constants, or only steers, returns its `Outcome`. If all those of an
expansion do, together they are the outcome of its call.
"""

from collections.abc import Sequence

from smalpy import limits
from smalpy.assembler.state import Pass
from smalpy.source.stack import Block, Frame
from smalpy.tables.opcodes import Action
from smalpy.tables.symbols import Symbol
from smalpy.tables.values import Item, Value

_MOST = limits.CELLS_PER_UNIT  # Items and readings, since a repeat is charged only as one line.

# A symbol that had been set, and its value then.
Reading = tuple[Symbol, Value]


class Outcome:
    """The items that something stores wherever it stands, while some symbols keep their values."""

    __slots__ = ("cells", "items", "readings")

    def __init__(
        self, items: Sequence[Item], cells: int, readings: tuple[Reading, ...] = ()
    ) -> None:
        self.items = items
        self.cells = cells
        self.readings = readings

    def store(self, state: Pass) -> "Outcome":
        state.put_object(self.items, self.cells)
        return self

    def still_holds(self) -> bool:
        for symbol, value in self.readings:
            if not symbol.is_set or symbol.value != value:
                return False
        return True


NO_EFFECT = Outcome((), 0)


def outcome_of(action: Action | None) -> Outcome | None:
    """What an action stores, if that is all it does and is known without running it."""
    owner = getattr(action, "__self__", None)
    return owner if type(owner) is Outcome else None


def expand(state: Pass, block: Block) -> Outcome | None:
    """Repeat an expansion's outcome, if that still holds and nobody wants its lines. Else enter."""
    if block.vocabulary is state.vocabulary:
        outcome = block.outcome
        if outcome is None:
            state.push(block)
            return None
        if state.frame.depth + 1 >= state.transcript.reach and outcome.still_holds():
            if outcome.cells:
                state.put_object(outcome.items, outcome.cells)
            return outcome
    state.push(block).outcomes = None if state.job.traces_code else []
    return None


def conclude(state: Pass, frame: Frame, parts: list[Outcome | None]) -> None:
    """Join the outcomes of an expansion that has reached its end."""
    block, whole = frame.block, NO_EFFECT
    block.vocabulary = state.vocabulary
    block.outcome = frame.outcomes = None
    if state.open_ifs and state.open_ifs[-1][0] is frame:
        return
    for part in parts:
        if part is None:
            return
        if whole is NO_EFFECT:
            whole = part
        elif part is not NO_EFFECT:
            items = (*whole.items, *part.items) if whole.items else part.items
            whole = Outcome(items, whole.cells + part.cells, whole.readings + part.readings)
        if len(whole.items) + len(whole.readings) > _MOST:
            return
    block.outcome = whole
    if frame.parent and frame.parent.outcomes:
        frame.parent.outcomes[-1] = whole  # The call could not tell it in advance.
