"""SMAL's object file: text that is itself a SMAL program."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from smalpy.cpu.table.cpu import Cpu
from smalpy.diagnostics.diagnostic import FatalError, diagnostic_at
from smalpy.diagnostics.faults import Fault
from smalpy.errors import ImageError
from smalpy.objects.module import Chunk, Common, Extent, Module, Placed
from smalpy.objects.sections import SMAL_ALIGNMENT, SMAL_SECTION, Section
from smalpy.objects.unfit import UnfitError
from smalpy.source.reading import NO_BREAK_SPACES, split_lines, to_bytes, with_plain_spaces
from smalpy.source.stack import Block, Frame, in_file
from smalpy.source.statement import Statement
from smalpy.tables.addresses import Transformed
from smalpy.tables.values import (
    MODULE,
    Base,
    Item,
    ItemTexts,
    Value,
    is_section,
    join,
    signed,
    split,
    stored,
)

BITS = 32
MASK = (1 << BITS) - 1

_LINES_AT_ONCE = 10_000
_LETTERS = " BHTW"
_ABSOLUTE_ITEMS = [f"{letter}#%0{2 * width}X\n" for width, letter in enumerate(_LETTERS)]
_COMMON = """\
IF\\DEF(S{name})
 S{name}=#{size}
ENDIF
IF\\DEF(R{name})
 R{name}=C
 C=C+S{name}
 CT=.
 .=C
 .=CT
ENDIF
"""

_VALUE = r"#(?P<offset>[0-9A-F]{1,8})(?:\+R(?P<base>\w*))?|R(?P<bare>\w*)"
_LINE = re.compile(rf"(?P<kind>[BHTWS]|\.=|R(?P<export>\w+)=)(?:{_VALUE})")
_COMMON_HEAD = r"IF\\DEF\(S(\w+)\)\nS\1=#([0-9A-F]{1,8})"


def as_smal_items(module: Module, cpu: Cpu) -> Module:
    """An object file's items are 1 to 4 bytes, low byte first. Break any others into bytes."""
    if cpu.cell != 8:
        raise ImageError(f"an object file cannot hold cells of {cpu.cell} bits; use another format")
    widths = {width for chunk in module.chunks for width, _ in chunk.items} if cpu.rows else {1}
    if max(widths, default=1) <= (1 if cpu.is_big_endian else 4):
        return module
    chunks = []
    for chunk in module.chunks:
        narrow: list[Item] = []
        for item in chunk.items:
            if item[0] <= (1 if cpu.is_big_endian else 4):
                narrow.append(item)
            elif isinstance(item[1], int):
                narrow += [(1, cell) for cell in cpu.cells_of([item])]
            else:
                detail = "an object file cannot relocate this CPU's wider items"
                raise UnfitError(chunk.place, Fault.RELOCATION, detail)
        chunks.append(chunk.moved(chunk.offset, chunk.base, narrow))
    return module.with_chunks(chunks)


def check_is_plain(module: Module) -> None:
    """The format has one section, and relocates only whole items, by adding to them."""
    detail = "an object file cannot hold what this needs from the linker"
    hint = "give smalpy link the sources"
    for chunk in module.chunks:
        bases = [chunk.base, *[split(value)[1] for _, value in chunk.items]]
        if chunk.fixup or not all(map(_can_write, bases)):
            raise UnfitError(chunk.place, Fault.RELOCATION, detail, hint)
    for value, place in filter(None, [module.start, *module.exports.values()]):
        if not _can_write(split(value)[1]):
            raise UnfitError(place, Fault.RELOCATION, detail, hint)


def _can_write(base: Base) -> bool:
    return not base or not (is_section(base) or isinstance(base, Transformed))


def write_object(module: Module) -> bytes:
    lines, written = _object_lines(module), io.BytesIO()
    while batch := "".join(islice(lines, _LINES_AT_ONCE)):
        written.write(to_bytes(batch))
    return written.getvalue()


def _object_lines(module: Module) -> Iterator[str]:
    yield "R=.\n"
    counter, counter_base = split((0, MODULE))
    texts, written = ItemTexts(_ABSOLUTE_ITEMS, 8, _relocatable_item), 0
    for common in [*module.commons, None]:
        end = common.position if common else len(module.chunks)
        for chunk in module.chunks[written:end]:
            offset, base, items = chunk.offset, chunk.base, chunk.items
            if items and (offset != counter or base != counter_base):
                counter, counter_base = offset, base
                yield f".={_written(join(offset, base))}\n"
            for item in items:
                counter += item[0]
                yield texts[item]
            counter &= MASK
        written = end
        if common:
            digits = 8 if common.size > 0xFFFF else 4
            yield _COMMON.format(name=common.name, size=f"{common.size:0{digits}X}")
    end_of_module = module.size, MODULE
    if not end_of_module == (counter, counter_base) == (module.final_location or end_of_module):
        yield f".={_written(end_of_module)}\n"
    if module.start:
        yield f"S{_written(module.start.value)}\n"
    for name, export in module.exports.items():
        yield f"R{name}={_written(export.value)}\n"


def _relocatable_item(width: int, value: Value) -> str:
    return f"{_LETTERS[width]}{_written(value)}\n"


def _written(value: Value) -> str:
    value = stored(value)
    if isinstance(value, int):
        return f"#{value:08X}"
    offset, base = value
    return f"#{offset:08X}+R{base}" if offset else f" R{base}"


def read_object(text: str, path: str) -> Module:
    """Read an object file. Raises `FatalError` at the first line that does not belong in one."""
    texts = split_lines(with_plain_spaces(text.rstrip("\x1a"), NO_BREAK_SPACES, ";.*")) or [""]
    frame = Frame(Block(_Lines(texts), range(1, len(texts) + 1), path), None)
    lines = ["".join(line.partition(";")[0].split()) for line in texts]
    filled = [index for index, line in enumerate(lines) if line] or [0]
    if lines[filled[0]] != "R=.":
        raise _not_an_object(frame, filled[0], "one starts with R=.")
    module = Module(path, BITS)
    section = module.sections[MODULE] = Section(SMAL_SECTION)
    counter = 0
    base: Base = MODULE
    start = first = 0  # The address and the first chunk of the current extent.
    indexes = iter(filled[1:])
    for index in indexes:
        match = _LINE.fullmatch(lines[index])
        if match is None:
            following = [lines[i] for _, i in zip(range(9), indexes, strict=False)]
            module.commons.append(_read_common(module, [lines[index], *following], frame, index))
            continue
        kind, export, offset, value_base, bare_base = match.groups()
        value = join(int(offset, 16), value_base) if offset else (0, bare_base)
        if export:
            module.exports[export] = Placed(value, (frame, index))
        elif kind == "S":
            if module.start:
                detail = f"the first is at {in_file(module.start.place)}"
                raise FatalError(diagnostic_at((frame, index), Fault.DUPLICATE_START, detail))
            module.start = Placed(value, (frame, index))
        elif kind == ".=":
            _close_extent(module, base, start, counter, first)
            counter, base = split(value)
            start, first = counter, len(module.chunks)
        else:
            width = _LETTERS.index(kind)
            module.chunks.append(Chunk(counter, base, [(width, value)], width, frame, index, None))
            counter = (counter + width) & MASK
        if base == MODULE and counter > section.size:
            section.reach(signed(counter, BITS))
    is_at_end = base == MODULE and not counter % SMAL_ALIGNMENT
    if not text.endswith(("\n", "\x1a")) and _was_cut(lines[-1], is_at_end):
        detail = "the file was cut short in this line"
        raise FatalError(diagnostic_at((frame, filled[-1]), Fault.BAD_OBJECT, detail))
    _close_extent(module, base, start, counter, first)
    return module


def _was_cut(line: str, is_at_end: bool) -> bool:
    """Whether a last line has lost more than its line end, which an editor might take.

    A whole line has all its digits, and only a module's last item can come last.
    """
    match = _LINE.fullmatch(line)
    if match is None:
        return False
    kind, digits = match["kind"], match["offset"]
    is_item = kind in _LETTERS
    wanted = 2 * _LETTERS.index(kind) if is_item and match["base"] is None else 8
    return bool(digits and len(digits) != wanted) or (not is_at_end and (is_item or kind == ".="))


def _close_extent(module: Module, base: Base, start: int, end: int, first: int) -> None:
    if first < len(module.chunks):
        module.extents.append(Extent(base, start, end, first, len(module.chunks)))


def _read_common(module: Module, lines: list[str], frame: Frame, index: int) -> Common:
    head = re.fullmatch(_COMMON_HEAD, "\n".join(lines[:2]))
    if head is None or lines != _COMMON.format(name=head[1], size=head[2]).split():
        raise _not_an_object(frame, index, "this line is no item, address, common or export")
    return Common(head[1], int(head[2], 16), len(module.chunks), (frame, index))


def _not_an_object(frame: Frame, index: int, detail: str) -> FatalError:
    hint = "to link with a library or a control file, assemble the control file"
    return FatalError(diagnostic_at((frame, index), Fault.BAD_OBJECT, detail, hint))


class _Lines(Sequence[Statement]):
    """An object file's lines as statements, made only when a diagnostic quotes one."""

    def __init__(self, texts: list[str]) -> None:
        self._texts = texts

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, index: Any) -> Any:
        return Statement(self._texts[index], (), "", 0, self._texts[index], 0)
