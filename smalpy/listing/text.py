"""The paginated text listing, laid out as SMAL's."""

from collections import defaultdict
from collections.abc import Sequence

from smalpy.assembler.assembly import Assembly
from smalpy.assembler.module import Chunk
from smalpy.assembler.transcript import Control, Transcript
from smalpy.diagnostics.diagnostic import Diagnostic
from smalpy.diagnostics.faults import Fault
from smalpy.listing.pages import Pages
from smalpy.source.stack import Place

_CODE_WIDTH = 28
_TEXT_COLUMN = 36
_ITEMS = [f" %0{2 * width}X " for width in range(5)]
_ITEM_MASKS = [(1 << 8 * width) - 1 for width in range(5)]
_NOT_UNDERLINED = (Fault.USER_ERROR,)


def write_listing(assembly: Assembly, page_size: int) -> str:
    pages = Pages(page_size, assembly.path)
    errors: dict[Place, list[Diagnostic]] = defaultdict(list)
    for diagnostic in assembly.diagnostics:
        if diagnostic.severity == "error":
            errors[diagnostic.place].append(diagnostic)
    if assembly.contents:
        _print_rows(pages, assembly, assembly.contents, [], {})
        pages.leave_room(0)
    _print_rows(pages, assembly, assembly.transcript, assembly.module.chunks, errors)
    count = sum(len({error.fault for error in line}) for line in errors.values())
    return "\n".join([*pages.rows, _closing_line(count), ""])


def _print_rows(
    pages: Pages,
    assembly: Assembly,
    transcript: Transcript,
    chunks: Sequence[Chunk],
    errors: dict[Place, list[Diagnostic]],
) -> None:
    """A row shows the code of the unlisted lines after it too.

    SMAL holds each row back for that reason, so a control acts before the row above its own.
    """
    controls: dict[int, list[Control]] = defaultdict(list)
    for control in transcript.controls:
        controls[control.position].append(control)
    rows, numbers = transcript.rows, assembly.main.line_numbers
    ends = [first for _, _, first in rows[1:]] + [len(chunks)]
    if _obey(pages, controls[0]):
        pages.header()
    for position, ((frame, index, first), end) in enumerate(zip(rows, ends, strict=False), 1):
        starts_page = position in controls and _obey(pages, controls[position])
        code, *more_code = _code_fields(chunks[first:end]) if first != end else [""]
        number = numbers[max(frame.main_index, 0) if frame.depth else index]
        pages.source_row(f"{code:{_CODE_WIDTH}} {number:5}  {frame.statements[index].text}")
        if errors and (frame, index) in errors:
            for row in _error_rows(errors[frame, index]):
                pages.message_row(row)
        if more_code:
            pages.code_rows(more_code)
        if starts_page:
            pages.header()


def _obey(pages: Pages, controls: Sequence[Control]) -> bool:
    """Act on controls, and say whether a new page is to follow the held row."""
    for kind, text, _, is_listed in controls:
        if kind == "title":
            pages.title = text
        elif kind == "subtitle":
            pages.subtitle = text
        elif is_listed:
            pages.leave_room(1)
    return any(control.kind == "subtitle" and control.is_listed for control in controls)


def _code_fields(chunks: Sequence[Chunk]) -> list[str]:
    """Items share a field while they follow one another and there is room."""
    fields: list[str] = []
    next_location = None
    for offset, base, items, _, _ in chunks:
        is_open = (offset, base) == next_location
        for width, value in items:
            if isinstance(value, int):
                text = _ITEMS[width] % (value & _ITEM_MASKS[width])
            else:
                text = "+" + _ITEMS[width][1:] % (value[0] & _ITEM_MASKS[width])
            if is_open and len(fields[-1]) + len(text) <= _CODE_WIDTH:
                fields[-1] += text
            else:
                fields.append(f"{' ' if base is None else '+'}{offset:08X}:{text}")
                is_open = True
            offset = (offset + width) & 0xFFFFFFFF
            next_location = offset, base
    return fields or [""]


def _error_rows(errors: Sequence[Diagnostic]) -> list[str]:
    """One row for each kind of fault. The first underlines them all."""
    spans = [
        span
        for error in errors
        if error.fault not in _NOT_UNDERLINED
        for span in (error.span, *error.more_spans)
    ]
    marks = [" "] * max([end for _, end in spans], default=0)
    for start, end in spans:
        marks[start:end] = "=" * (end - start)
    faults = {error.fault for error in errors}
    first, *others = [f"{fault:{_TEXT_COLUMN}}" for fault in Fault if fault in faults]
    return [first + "".join(marks), *others]


def _closing_line(errors: int) -> str:
    if errors == 0:
        return " " * 20 + "no errors"
    if errors == 1:
        return " " * 5 + "1 error in this assembly"
    return " " * 9 + f"{errors} errors in this assembly"
