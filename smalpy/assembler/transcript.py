"""What a pass records for the listing. Laying it out is left to `smalpy.listing`."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from smalpy.assembler.module import Chunk
from smalpy.source.stack import Frame, Place

# A listed statement's place, and how many chunks were stored before it.
Row = tuple[Frame, int, int]

_NEVER = -(1 << 62)  # A level from which no number of LIST directives can climb back.


class Control(NamedTuple):
    kind: Literal["title", "subtitle", "page"]
    text: str
    position: int  # How many rows come before its line.
    is_listed: bool


class Transcript:
    def __init__(self, wanted: bool) -> None:
        self.wanted = wanted
        self.level = 1 if wanted else _NEVER  # Frames less deep than this are listed.
        self.rows: list[Row] = []
        self.controls: list[Control] = []

    def ends_with(self, place: Place) -> bool:
        return bool(self.rows) and self.rows[-1][:2] == place

    def insist(self, place: Place, chunks: Sequence[Chunk]) -> None:
        """List the current statement whatever the level."""
        if not self.ends_with(place):
            first = len(chunks)
            while first and chunks[first - 1][3:] == place:
                first -= 1
            self.rows.append((*place, first))

    def control(self, kind: Literal["title", "subtitle", "page"], text: str, place: Place) -> None:
        is_listed = self.ends_with(place)
        self.controls.append(Control(kind, text, len(self.rows) - is_listed, is_listed))
