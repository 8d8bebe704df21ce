"""The lines of a listing, whatever it is written as: which are shown, and what goes with each."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from smalpy.assembler.module import Chunk
from smalpy.assembler.transcript import Control, Transcript
from smalpy.diagnostics.diagnostic import Diagnostic
from smalpy.source.stack import Frame, Place, main_index, outwards
from smalpy.tables.opcodes import END_OF_BLOCK


class Line:
    __slots__ = ("chunks", "controls", "diagnostics", "frame", "index", "offset")

    def __init__(self, frame: Frame, index: int, offset: int, chunks: Sequence[Chunk]) -> None:
        self.frame = frame
        self.index = index
        self.offset = offset
        self.chunks = chunks  # Its own, and those of the lines after it that are not shown.
        self.diagnostics: Sequence[Diagnostic] = ()
        self.controls: Sequence[Control] = ()  # Its own, and those of the hidden lines before it.

    @property
    def place(self) -> Place:
        return self.frame, self.index

    @property
    def main_index(self) -> int:
        """The main file's statement that it is numbered by. Definitions come before the first."""
        return max(main_index(self.place), 0)

    @property
    def text(self) -> str:
        return self.frame.statements[self.index].text


def listed_lines(
    transcript: Transcript,
    chunks: Sequence[Chunk],
    diagnostics: Sequence[Diagnostic],
    shows_ends: bool = False,
    opens: Callable[[Frame, int], bool] | None = None,
) -> Iterator[Line]:
    """A line is shown if the program lists it, if it has an error, or if `opens` wants its frame.

    SMAL `shows_ends`: the END that it supplies for each file and expansion.
    """
    faulty = {each.place for each in diagnostics if each.severity == "error"}
    rows, levels = transcript.rows, transcript.levels
    shown = array("L")
    level = 1
    has_all = transcript.detail == "all"  # Otherwise only what is to be shown was recorded.
    for position, (frame, index, _, _) in enumerate(rows):
        if has_all:
            level = levels.get(position, level)
            is_wanted = frame.depth < level or (level > 0 and opens and opens(frame, level))
            if not is_wanted and (frame, index) not in faulty:
                continue
        statement = frame.statements[index]
        if statement.part and statement.continues_line and shown and rows[shown[-1]][0] is frame:
            continue
        if shows_ends or statement.operation != END_OF_BLOCK:
            shown.append(position)

    controls = defaultdict(list)
    for control in transcript.controls:
        controls[bisect_left(shown, control.position)].append(control)
    messages = _by_line(diagnostics, [rows[each][:2] for each in shown]) if diagnostics else {}
    for number, position in enumerate(shown):
        frame, index, first, offset = rows[position]
        end = rows[shown[number + 1]][2] if number + 1 < len(shown) else len(chunks)
        line = Line(frame, index, offset, chunks[first:end])
        if number in messages or number in controls:
            line.diagnostics, line.controls = messages.get(number, ()), controls.get(number, ())
        yield line


def _by_line(
    diagnostics: Sequence[Diagnostic], places: Sequence[Place]
) -> dict[int, list[Diagnostic]]:
    """A diagnostic of a line that is not shown goes with the nearest call or line that is."""
    messages: dict[int, list[Diagnostic]] = defaultdict(list)
    numbers = {place: n for n, place in enumerate(places)}
    for diagnostic in diagnostics:
        for frame, index in outwards(diagnostic.place):
            while (frame, index) not in numbers and frame.statements[index].continues_line:
                index -= 1
            if (frame, index) in numbers:
                break
        messages[numbers.get((frame, index), len(places) - 1)].append(diagnostic)
    return messages
