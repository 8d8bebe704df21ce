"""The input stack. Files and macro expansions are both blocks of statements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from smalpy.source.reading import split_lines
from smalpy.source.statement import Statement

if TYPE_CHECKING:
    from smalpy.assembler.outcomes import Outcome


class Block:
    """Statements ready to walk. The last is always a supplied END."""

    __slots__ = (
        "_lines", "jumps", "line_numbers", "macro", "outcome", "path", "source", "statements",
        "vocabulary", "walked", "work",
    )  # fmt: skip

    def __init__(
        self,
        statements: Sequence[Statement],
        line_numbers: Sequence[int],
        path: str,
        macro: str | None = None,
        work: int = 0,
    ) -> None:
        self.statements = statements
        self.walked = statements  # As `onepass()` reads them: one may stand in for several.
        self.line_numbers = line_numbers
        self.path = path
        self.macro = macro
        self.work = work  # What walking it costs, in the units of `limits`.
        self.source = ""  # The file's text, if its statements are without their comments.
        self._lines: Sequence[str] = ()
        self.outcome: Outcome | None = None  # Of the last walk, if it can be repeated.
        self.jumps: dict[object, Any] | None = None  # Where long skips have led.
        self.vocabulary: object = None  # That of the pass, at the last walk.

    def line(self, index: int) -> str:
        """The whole line that a statement is in."""
        if not self.source:
            return self.statements[index].text
        if not self._lines:
            self._lines = [*split_lines(self.source), self.statements[-1].text]
        return self._lines[self.line_numbers[index] - 1]


class Frame:
    """A block being read. The stack is the chain of parents, which outlives the reading."""

    __slots__ = (
        "block", "call_index", "depth", "index", "main_index", "outcomes", "outermost", "parent",
        "rounds", "statements",
    )  # fmt: skip

    def __init__(self, block: Block, parent: Frame | None) -> None:
        self.block = block
        self.statements = block.walked
        self.index = -1
        self.parent = parent
        self.rounds: Iterator[Block] | None = None  # For a repeat: the blocks still to come.
        self.outcomes: list[Any] | None = None  # Of each statement so far, if they are wanted.
        if parent is None:
            self.depth = self.call_index = self.main_index = 0
            self.outermost: Frame | None = None  # Of the expansions that it lies in.
        else:
            self.depth = parent.depth + 1
            self.call_index = parent.index
            self.main_index = parent.main_index if parent.depth else parent.index
            self.outermost = None if parent.block.macro is None else parent.outermost or parent


# A statement as it was met once: its frame and its index there.
Place = tuple[Frame, int]


class Origin(NamedTuple):
    """Where a statement was written, and the macro whose expansion it is part of."""

    path: str
    line: int
    statement: Statement
    text: str
    macro: str | None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


def origin_of(place: Place) -> Origin:
    frame, index = place
    block = frame.block
    return Origin(
        block.path,
        block.line_numbers[index],
        block.statements[index],
        block.line(index),
        block.macro,
    )


def whole_line(place: Place, statement: Statement) -> str:
    """The line of a statement that stands at a place, or that `%define` has made of it."""
    frame, index = place
    comment = frame.block.line(index)[len(frame.statements[index].text) :]
    return statement.text + comment if statement.text.endswith(";") else statement.text


def outwards(place: Place) -> Iterator[Place]:
    """A place, then each macro call or USE that led to it."""
    yield place
    frame = place[0]
    while frame.parent is not None and frame.call_index >= 0:
        yield frame.parent, frame.call_index
        frame = frame.parent


def in_file(place: Place) -> Origin:
    """The line of the innermost file: for a place in a macro, the outermost call."""
    frame = place[0]
    if frame.block.macro is None:
        return origin_of(place)
    call = frame.outermost or frame
    assert call.parent  # Something called it.
    return origin_of((call.parent, call.call_index))


def main_index(place: Place) -> int:
    """The index of the main file's latest statement."""
    frame, index = place
    return frame.main_index if frame.depth else index
