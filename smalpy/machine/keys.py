"""Keys that a person presses, holds and releases.

Where a machine can tell that a key is held, each press and release travels in the console's input
as an event. So it is remembered by step, and replayed, just as typed text is.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from smalpy.machine.console import Console

EVENT = 0xFF  # The first byte of an event. No text in UTF-8 has it.

_TERMINAL_TEXTS = {
    "Enter": "\n",
    "Backspace": "\b",
    "Tab": "\t",
    "Escape": "\x1b",
    "Delete": "\x7f",
    "ArrowUp": "\x1b[A",
    "ArrowDown": "\x1b[B",
    "ArrowRight": "\x1b[C",
    "ArrowLeft": "\x1b[D",
}


class Key(NamedTuple):
    """Both names are those of the W3C's keyboard events."""

    place: str  # Where it is on a US keyboard, such as "KeyQ".
    meaning: str  # The character that it types, or a name such as "ArrowUp".

    @property
    def text(self) -> str:
        """What a terminal sends for it."""
        return self.meaning if len(self.meaning) == 1 else _TERMINAL_TEXTS.get(self.meaning, "")


class KeyEvent(NamedTuple):
    is_down: bool
    code: int  # The machine's own number for the key. Like the character, it fits in a byte.
    character: int = 0

    def encoded(self) -> bytes:
        return bytes([EVENT, *self])


def is_event_next(console: Console) -> bool:
    return console.is_live and console.peek() == EVENT


def read_event(console: Console) -> KeyEvent:
    _, is_down, code, character = [console.read() for _ in range(4)]
    return KeyEvent(bool(is_down), code, character)


class HeldKey:
    """A register that shows the key which was pressed last, of those that are down."""

    _LEAST_READS = 8  # A program may read once to see that a key is down, and again to see which.

    def __init__(self) -> None:
        self._down: list[int] = []
        self._reads_left = 0

    def read(self, console: Console) -> int:
        while not self._reads_left and is_event_next(console):
            event = read_event(console)
            if event.is_down and event.code not in self._down:
                self._down.append(event.code)
                self._reads_left = self._LEAST_READS
            elif not event.is_down and event.code in self._down:
                self._down.remove(event.code)
        self._reads_left = max(self._reads_left - 1, 0)
        return self._down[-1] if self._down else 0
