"""Between the assembler's lines and columns, and the offsets that the page's editor counts.

The page counts UTF-16 units in the text as it is written. The assembler counts characters in a
line as it has read it, which may have its tabs expanded or later lines joined to it.
"""

from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import TypedDict

from smalpy.source.reading import from_bytes, to_bytes, unify_line_ends

_BYTE_ORDER_MARK = "\ufeff"


class FileLine(TypedDict):
    path: str
    line: int


def units_in(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


class Positions:
    def __init__(self, text: str) -> None:
        self.text = unify_line_ends(text.removeprefix(_BYTE_ORDER_MARK))
        self.lines = self.text.split("\n")
        first = int(text.startswith(_BYTE_ORDER_MARK))
        self._starts = [*accumulate([units_in(line) + 1 for line in self.lines], initial=first)]
        self._indexes = [*accumulate([len(line) + 1 for line in self.lines], initial=0)]

    def offset_of_index(self, index: int) -> int:
        line = bisect_right(self._indexes, index)
        return self.offset(line, index - self._indexes[line - 1], self.lines[line - 1])

    def line_at(self, offset: int) -> int:
        return min(max(bisect_right(self._starts, offset), 1), len(self.lines))

    def offset(self, line: int, column: int, as_read: str) -> int:
        index = min(max(line, 1), len(self.lines)) - 1
        written = self.lines[index]
        if as_read != written:
            if "\t" in written and "\t" not in as_read:
                column = _before_expansion(written, column)
            while written.endswith("\\") and column >= len(written) and self.lines[index + 1 :]:
                column -= len(written) - 1
                index += 1
                written = self.lines[index]
        return self._starts[index] + units_in(written[:column])

    def whole_line(self, line: int) -> tuple[int, int]:
        """The offsets of a line, without the blanks around it."""
        text = self.lines[min(max(line, 1), len(self.lines)) - 1]
        end = len(text.rstrip())
        return self.offset(line, end - len(text.strip()), text), self.offset(line, end, text)


def _before_expansion(written: str, column: int) -> int:
    def expanded(count: int) -> int:
        return len(from_bytes(to_bytes(written[:count]).expandtabs()))

    return bisect_left(range(len(written)), column, key=expanded)
