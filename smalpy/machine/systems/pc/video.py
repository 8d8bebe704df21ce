"""The BIOS's video calls, and the text screen. Video memory is ordinary memory."""

from __future__ import annotations

from typing import TYPE_CHECKING

from smalpy.machine.frames import Frame, PixelFrame, TextFrame, units_in
from smalpy.machine.systems.pc.part import Part, words
from smalpy.machine.systems.pc.picture import glyphs, pixel_picture, text_picture

if TYPE_CHECKING:
    from smalpy.machine.processor import Processor

ROWS = 25
WIDTH, HEIGHT = 320, 200

_TEXT, _PIXELS = 0xB8000, 0xA0000
_GRAPHICS_MODE = 0x13
_COLUMNS = {0: 40, 1: 40, 2: 80, 3: 80, _GRAPHICS_MODE: 40}  # For each mode.
_PAGES, _TEXT_SIZE = 8, 0x8000
_BLANK = b" \x07"
_KEEP_MEMORY = 0x80
_NO_CURSOR = 0x2000
_STEADY = bytes(range(0x80)) * 2  # The top bit of a colour asks for blinking, which is not drawn.
_ONE_UNLESS_ZERO = b"\0".ljust(256, b"\1")
_WORK_PER_SCROLL = 200
_BELL, _BACKSPACE, _TAB, _LF, _CR = b"\a\b\t\n\r"

# The BIOS keeps these in its data area, where programs read them.
_MODE, _CURSORS, _CURSOR_SHAPE, _ACTIVE_PAGE, _LAST_ROW = 0x449, 0x450, 0x460, 0x462, 0x484


class Video(Part):
    def __init__(self, machine: Processor) -> None:
        super().__init__(machine)
        self._mode, self._columns, self._page = 3, 80, 0
        self._start_stream()
        for address, data in {**self._mode_data(), _TEXT: _BLANK * ROWS * 80}.items():
            machine.memory.fill(dict(enumerate(data)), address)

    def _start_stream(self) -> None:
        # The characters that would be on the screen if nothing but the output had reached it.
        self._stream = bytearray(b" " * ROWS * self._columns)
        self._stream_cursor = 0, 0
        self._has_jumped = False

    def _mode_data(self) -> dict[int, bytes]:
        return {
            _MODE: bytes([self._mode]) + words(self._columns, self._page_size, 0, *[0] * _PAGES),
            _CURSOR_SHAPE: words(0x0607) + b"\0" + words(0x3D4),
            _LAST_ROW: bytes([ROWS - 1]),
        }

    def serve(self) -> None:
        """Int 10h."""
        machine = self.machine
        call, page = machine["AH"], machine["BH"] % _PAGES
        match call:
            case 0x00:
                self._set_mode(machine["AL"])
            case 0x01:
                self.put_cells(_CURSOR_SHAPE, words(machine["CX"]))
            case 0x02:
                self._move(page, machine["DH"], machine["DL"])
            case 0x03:
                self.give(DX=self.word_at(_CURSORS + 2 * page), CX=self.word_at(_CURSOR_SHAPE))
            case 0x05:
                self._page = machine["AL"] % _PAGES
                machine.memory.write(_ACTIVE_PAGE, self._page)
            case 0x06 | 0x07:
                self._scroll_window(is_up=call == 0x06)
            case 0x08:
                machine["AX"] = self.word_at(self._address(page, *self._cursor(page)))
            case 0x09 | 0x0A:
                self._repeat(page, machine["BL"] if call == 0x09 else None)
            case 0x0B:
                pass  # The border is not drawn.
            case 0x0C | 0x0D:
                self._pixel(is_write=call == 0x0C)
            case 0x0E:
                self.print(bytes([machine["AL"]]))
            case 0x0F:
                self.give(AL=self._mode, AH=self._columns, BH=self._page)
            case 0x10:
                self.computer.palette.serve()
            case 0x13:
                self._write_string(page)
            case 0x1A if machine["AL"] == 0:
                self.give(AL=0x1A, BX=8)  # A VGA with a colour display.
            case _:
                self.lacks(0x10)

    def _set_mode(self, request: int) -> None:
        mode = request & ~_KEEP_MEMORY
        if mode not in _COLUMNS:
            self.machine.fault(f"video mode {mode:02X}h is not simulated")
        self._mode, self._columns, self._page = mode, _COLUMNS[mode], 0
        self._start_stream()
        self.computer.palette.reset()
        for address, data in self._mode_data().items():
            self.put_cells(address, data)
        if not request & _KEEP_MEMORY:
            # There is no font to draw with, so mode 13h keeps its text as the other modes do.
            self._put_block(_TEXT, (_BLANK * ROWS * self._columns).ljust(_TEXT_SIZE, b"\0"))
            self._put_block(_PIXELS, bytes(WIDTH * HEIGHT * self._has_pixels))
            self.machine.spend(WIDTH * HEIGHT // 8 if self._has_pixels else ROWS * self._columns)

    @property
    def _has_pixels(self) -> bool:
        return self._mode == _GRAPHICS_MODE

    @property
    def _page_size(self) -> int:
        return 0x800 * self._columns // 40

    def _address(self, page: int, row: int = 0, column: int = 0) -> int:
        return _TEXT + page * self._page_size + 2 * (row * self._columns + column)

    def _cursor(self, page: int) -> tuple[int, int]:
        return divmod(self.word_at(_CURSORS + 2 * page), 256)

    def _move(self, page: int, row: int, column: int) -> None:
        self._put(_CURSORS + 2 * page, column)
        self._put(_CURSORS + 2 * page + 1, row)

    # Memory. Each line that is printed may scroll the whole screen, so this must be quick.

    def _block(self, address: int, count: int) -> bytes:
        return bytes(units_in(self.machine.memory.units, address, count))

    def _put(self, address: int, byte: int) -> None:
        memory = self.machine.memory
        if address in memory.plain:
            memory.units[address] = byte
        else:
            memory.write(address, byte)

    def _put_block(self, first: int, data: bytes, old: bytes = b"") -> None:
        """Write the bytes that differ. `old` is what is there now, if that is known."""
        old = old or self._block(first, len(data))
        changes = (int.from_bytes(old) ^ int.from_bytes(data)).to_bytes(len(data))
        marks, offset = changes.translate(_ONE_UNLESS_ZERO), -1
        while (offset := marks.find(1, offset + 1)) >= 0:
            self._put(first + offset, data[offset])

    # Text

    def print(self, text: bytes, has_tabs: bool = False, is_echo: bool = False) -> None:
        """Send text to both the output and the screen."""
        (self.console.echo if is_echo else self.console.write)(text)
        page = self._page
        self._has_jumped |= self._cursor(page) != self._stream_cursor
        self._type(page, text, b"", has_tabs, is_output=True)
        self._stream_cursor = self._cursor(page)

    def _type(
        self, page: int, text: bytes, colours: bytes, has_tabs: bool, is_output: bool
    ) -> None:
        """Write at the cursor as a teletype does. Without `colours`, cells keep their own."""
        columns, first = self._columns, self._address(page)
        row, column = self._cursor(page)
        row, column = min(row, ROWS - 1), min(column, columns - 1)
        for index, character in enumerate(text):
            if character == _CR:
                column = 0
            elif character == _LF:
                row += 1
            elif character == _BACKSPACE:
                column = max(column - 1, 0)
            elif character == _TAB and has_tabs:
                column += 8 - column % 8
            elif character != _BELL:
                cell = row * columns + column
                self._put(first + 2 * cell, character)
                if colours:
                    self._put(first + 2 * cell + 1, colours[index])
                if is_output:
                    self._stream[cell] = character
                column += 1
            if column == columns:
                row, column = row + 1, 0
            if row == ROWS:
                row -= 1
                self._feed_line(page, column)
        self._move(page, row, column)

    def _feed_line(self, page: int, column: int) -> None:
        """Scroll the screen. The new line has the colour that is under the cursor."""
        self.machine.spend(_WORK_PER_SCROLL)
        first, line = self._address(page), 2 * self._columns
        old = self._block(first, ROWS * line)
        blank = bytes([_BLANK[0], old[2 * column + 1 - line]])
        self._put_block(first, old[line:] + blank * self._columns, old)
        self._stream = self._stream[self._columns :] + b" " * self._columns

    def _write_string(self, page: int) -> None:
        machine = self.machine
        moves_cursor, has_colours, count = machine["AL"] & 1, machine["AL"] & 2, machine["CX"]
        data = self.bytes_at(self.pointer("ES", "BP"), count * 2 if has_colours else count)
        text, colours = (
            (data[::2], data[1::2]) if has_colours else (data, bytes([machine["BL"]]) * count)
        )
        cursor = self._cursor(page)
        self._move(page, machine["DH"], machine["DL"])
        self._type(page, text, colours, has_tabs=False, is_output=False)
        if not moves_cursor:
            self._move(page, *cursor)

    def _repeat(self, page: int, colour: int | None) -> None:
        machine = self.machine
        first = self._address(page, *self._cursor(page))
        count = max(min(machine["CX"], (self._address(_PAGES) - first) // 2), 0)
        machine.spend(count)
        cells = bytearray(self._block(first, 2 * count))
        cells[::2] = [machine["AL"]] * count
        if colour is not None:
            cells[1::2] = [colour] * count
        self._put_block(first, bytes(cells))

    def _scroll_window(self, is_up: bool) -> None:
        machine = self.machine
        rows = range(machine["CH"], min(machine["DH"] + 1, ROWS))
        left = machine["CL"]
        width = max(min(machine["DL"] + 1, self._columns) - left, 0)
        distance = min(machine["AL"] or ROWS, len(rows))
        machine.spend(len(rows) * width)
        if distance == ROWS and width == self._columns:
            self._start_stream()
        starts = [self._address(self._page, row, left) for row in rows]
        self._shift(starts, distance, bytes([_BLANK[0], machine["BH"]]) * width, is_up)
        if self._has_pixels:
            machine.spend(8 * len(rows) * width)
            starts = [_PIXELS + WIDTH * y + 8 * left for y in range(8 * rows.start, 8 * rows.stop)]
            self._shift(starts, 8 * distance, bytes([machine["BH"]]) * 8 * width, is_up)

    def _shift(self, starts: list[int], distance: int, blank: bytes, is_up: bool) -> None:
        """Move the lines that start at some addresses, and blank those that are left."""
        starts = starts if is_up else starts[::-1]
        lines = [self._block(start, len(blank)) for start in starts[distance:]]
        for start, line in zip(starts, lines + [blank] * distance, strict=True):
            self._put_block(start, line)

    def _pixel(self, is_write: bool) -> None:
        machine = self.machine
        offset = machine["DX"] * WIDTH + machine["CX"] & 0xFFFF
        if self._has_pixels and is_write:
            self._put(_PIXELS + offset, machine["AL"])
        elif self._has_pixels:
            machine["AL"] = machine.memory.read(_PIXELS + offset)

    # What is shown

    def _cells(self) -> bytes:
        return self._block(self._address(self._page), 2 * ROWS * self._columns)

    def _text_frame(self) -> TextFrame:
        cells, columns = self._cells(), self._columns
        row, column = self._cursor(self._page)
        is_hidden = self._has_pixels or self.word_at(_CURSOR_SHAPE) & _NO_CURSOR
        cursor = None if is_hidden or row >= ROWS or column >= columns else row * columns + column
        colours, palette = cells[1::2].translate(_STEADY), self.computer.palette.colours()[:16]
        return TextFrame(columns, glyphs(cells[::2]), colours, palette, cursor)

    def frame(self) -> Frame:
        if not self._has_pixels:
            return self._text_frame()
        pixels = self._block(_PIXELS, WIDTH * HEIGHT)
        return PixelFrame(WIDTH, pixels, self.computer.palette.colours(), self._text_frame())

    def screen(self) -> str:
        frame = self.frame()
        if isinstance(frame, PixelFrame) and any(frame.pixels):
            return pixel_picture(frame)
        return text_picture(self._text_frame())

    @property
    def needs_drawing(self) -> bool:
        cells = self._cells()
        is_as_printed = cells[::2] == self._stream and not self._has_jumped
        has_pixels = self._has_pixels and any(self._block(_PIXELS, WIDTH * HEIGHT))
        is_painted = self._stream.isspace() and cells != _BLANK * len(self._stream)
        return (has_pixels or is_painted or not is_as_printed) and bool(self.screen())
