"""What a pass records for the listing. Laying it out is left to `smalpy.listing`."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from smalpy.assembler.module import Chunk
from smalpy.source.stack import Frame, Place

# A listed statement's place, and how many chunks were stored before it.
Row = tuple[Frame, int, int]

ControlKind = Literal["title", "subtitle", "page", "size"]

_EVERY_DEPTH = 1 << 30
_NEVER = -(1 << 62)  # A level from which no number of LIST directives can climb back.


class Control(NamedTuple):
    kind: ControlKind
    text: str
    position: int  # How many rows come before its line.
    is_listed: bool


class Transcript:
    def __init__(self, wanted: bool) -> None:
        self.wanted = wanted
        self.level = 1 if wanted else _NEVER  # Frames less deep than this are listed.
        self.rows: list[Row] = []
        self.controls: list[Control] = []
        self._switches = {"PRINT": True, "MACRO": False}

    def switch(self, subject: str, is_on: bool) -> None:
        """Turn the whole listing, or that of expansions, on or off."""
        if self.wanted and subject in self._switches:
            self._switches[subject] = is_on
            self.level = self._switches["PRINT"] * (_EVERY_DEPTH if self._switches["MACRO"] else 1)

    def ends_with(self, place: Place) -> bool:
        return bool(self.rows) and self.rows[-1][:2] == place

    def insist(self, place: Place, chunks: Sequence[Chunk]) -> None:
        """List the current statement whatever the level."""
        if not self.ends_with(place):
            first = len(chunks)
            while first and chunks[first - 1][3:] == place:
                first -= 1
            self.rows.append((*place, first))

    def control(self, kind: ControlKind, text: str, place: Place) -> None:
        is_listed = self.ends_with(place)
        self.controls.append(Control(kind, text, len(self.rows) - is_listed, is_listed))
