"""A program's output as lines of plain text, and what has changed since the page last asked."""

import re
from typing import TypedDict

MOST_LINES = 1000
_MOST_BYTES = 1 << 16
_CLEAR = b"\x1b[2J"
_SEQUENCES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\0\a\v\f]")  # These print nothing.
_PICTURES = {code: 0x2400 + code for code in range(0x20) if code != ord("\t")} | {0x7F: 0x2421}
_VISIBLE = _PICTURES | dict.fromkeys(range(0x80, 0xA0), 0xFFFD)


class OutputChange(TypedDict):
    """Drop some lines from the top, keep some of the rest, and add the new ones."""

    dropped: int
    kept: int
    added: list[str]
    is_cut: bool  # Whether earlier output is left out for want of room.


class Transcript:
    """Only the end of the output is looked at, so a flood costs no more than a screenful."""

    def __init__(self, code_page: str) -> None:
        self._code_page = code_page
        self._start = 0
        self._shown: bytes | None = None

    def change(self, output: bytearray) -> OutputChange | None:
        start = max(len(output) - _MOST_BYTES, 0)
        if (cleared := output.rfind(_CLEAR, start)) >= 0:
            start = cleared
        lines = bytes(output[start:]).split(b"\n")
        if start and cleared < 0 and len(lines) > 1:
            del lines[0]  # Only a part of it is left.
        del lines[:-MOST_LINES]
        shown = b"\n".join(lines)
        start = len(output) - len(shown)
        if (start, shown) == (self._start, self._shown):
            return None
        old = [] if self._shown is None else self._shown.split(b"\n")
        dropped = (self._shown or b"").count(b"\n", 0, max(start - self._start, 0))
        kept = 0
        for before, now in zip(old[dropped:], lines, strict=False):
            if before != now:
                break
            kept += 1
        self._start, self._shown = start, shown
        added = [self.printed(line) for line in lines[kept:]]
        return OutputChange(dropped=dropped, kept=kept, added=added, is_cut=start > max(cleared, 0))

    def printed(self, line: bytes) -> str:
        """What a terminal would be left showing."""
        try:
            text = line.decode()
        except UnicodeDecodeError:
            text = line.decode(self._code_page)
        text = text.rstrip("\r")
        if text.isprintable():
            return text
        cells: list[str] = []
        column = 0
        for part in re.split("([\r\b])", _SEQUENCES.sub("", text)):
            if part in ("\r", "\b"):
                column = max(column - 1, 0) if part == "\b" else 0
            else:
                cells[column : column + len(part)] = part
                column += len(part)
        # A character is rubbed out by printing a blank over it.
        text = "".join(cells[:column]) + "".join(cells[column:]).rstrip(" ")
        return text.translate(_VISIBLE)
