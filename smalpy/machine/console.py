"""The keyboard and the printer of a simulated program."""

import io
from collections.abc import Callable
from typing import BinaryIO

from smalpy.machine.stops import Reason, Stop

CR, LF = 13, 10
_BACKSPACES = (8, 127)


class Console:
    def __init__(
        self,
        keyboard: bytes | BinaryIO = b"",
        show: Callable[[bytes], None] | None = None,
        most: int | None = None,
    ) -> None:
        """`show` sees output as it is made. `most` limits how much there may be."""
        self.output = bytearray()
        self._keyboard = io.BytesIO(keyboard) if isinstance(keyboard, bytes) else keyboard
        self.is_interactive = self._keyboard.isatty()
        self._show = show
        self._most = most
        self._waiting = b""
        self._after_cr = False

    def write(self, data: bytes, shown: bool = True) -> None:
        self.output += data
        if self._show and shown:
            self._show(data)
        if self._most is not None and len(self.output) > self._most:
            raise Stop(Reason.OUTPUT_LIMIT, f"the program printed over {self._most:,} bytes")

    def put(self, code: int) -> None:
        self.write(bytes([code & 0xFF]))

    def echo(self, data: bytes) -> None:
        """A terminal has already shown what was typed at it."""
        self.write(data, shown=not self.is_interactive)

    def peek(self) -> int | None:
        """The next key, without taking it. Any kind of line end is one LF."""
        if not self._waiting:
            key = self._keyboard.read(1)
            if key == b"\n" and self._after_cr:
                key = self._keyboard.read(1)
            self._after_cr = key == b"\r"
            self._waiting = key.replace(b"\r", b"\n")
        return self._waiting[0] if self._waiting else None

    def require_key(self) -> int:
        """The next key, without taking it. If none will ever come, the run stops."""
        key = self.peek()
        if key is None:
            raise Stop(Reason.NO_INPUT, "the program wants more input than it was given")
        return key

    def read(self, enter: int = LF) -> int:
        """The next key. `enter` is the code that this machine's Enter key gives."""
        key = self.require_key()
        self._waiting = b""
        return enter if key == LF else key

    def read_line(self, most: int | None = None) -> bytes:
        """A line without its end, with backspaces obeyed. The last line needs no end."""
        line = bytearray()
        key = self.read()
        while key != LF:
            if key in _BACKSPACES:
                del line[-1:]
            elif most is None or len(line) < most:
                line.append(key)
            key = LF if self.peek() is None else self.read()
        self.echo(bytes(line))
        return bytes(line)
