"""Finding the instructions of an image that its entry points lead to."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Protocol

from smalpy.analysis.strings import starts_with_text
from smalpy.analysis.sweeper import Piece, Sweeper
from smalpy.cpu.table.rows import Row
from smalpy.objects.formats.loading import LoadedSegment

_WINDOW = 64  # This many cells hold any instruction, and are enough to recognise text.


class ControlFlow(Protocol):
    """How a CPU's instructions pass control on."""

    pc_mask: int

    @property
    def straight_rows(self) -> Set[Row]:
        """The rows that lead to the next instruction, whatever their operands are."""

    def successors(
        self, address: int, cells: Sequence[int]
    ) -> tuple[int, Sequence[int], bool] | None:
        """An instruction's size, where it may go on, and whether it waits for a return."""


def reached(
    code: Sequence[LoadedSegment],
    entries: Iterable[int],
    flow: ControlFlow,
    sweeper: Sweeper,
    alignment: int,
) -> list[Piece]:
    """The instructions that are reached, in address order. No two of them overlap.

    A call may end the program, or have its text behind it. So what follows a call is in doubt
    as far as the next jump: it is looked at last, and text there is not taken for code.
    """
    code = sorted(code, key=lambda segment: segment.address)
    starts = [segment.address for segment in code]
    pieces: list[Piece] = []
    straight_rows, pc_mask = flow.straight_rows, flow.pc_mask
    taken: set[int] = set()
    waiting = deque((entry, False) for entry in entries)
    while waiting:
        address, is_in_doubt = waiting.popleft()
        index = bisect_right(starts, address) - 1
        if index < 0 or address in taken or address % alignment:
            continue
        offset = address - starts[index]
        cells = code[index].cells[offset : offset + _WINDOW]
        if not cells or (is_in_doubt and starts_with_text(cells)):
            continue
        piece = sweeper.first_piece(cells, address)
        size, awaits_return = len(piece.cells), False
        places: Sequence[int] = (address & ~pc_mask | address + size & pc_mask,)
        if piece.row not in straight_rows:
            size, places, awaits_return = flow.successors(address, cells) or (0, (), False)
        span = range(address, address + size)
        if not size or not taken.isdisjoint(span):
            continue
        pieces += (piece,) if size == len(piece.cells) else _split(address, cells[:size], sweeper)
        taken.update(span)
        for place in places:
            if place == span.stop and awaits_return:
                waiting.append((place, True))
            else:
                waiting.appendleft((place, is_in_doubt and place == span.stop))
    return sorted(pieces)


def _split(address: int, cells: Sequence[int], sweeper: Sweeper) -> Iterator[Piece]:
    """An instruction that has prefixes, or that no text assembles to."""
    for piece in sweeper.sweep(LoadedSegment(address, cells)):
        if not piece.text:  # Its operands must not be taken for instructions.
            yield piece._replace(cells=cells[piece.address - address :])
            return
        yield piece
