"""The paginated text listing. For SMAL's syntax it is laid out exactly as the original's."""

from collections import defaultdict
from collections.abc import Sequence

from smalpy.assembler.assembly import Assembly
from smalpy.assembler.module import Chunk
from smalpy.assembler.transcript import Control, Transcript
from smalpy.diagnostics.diagnostic import Diagnostic
from smalpy.diagnostics.faults import Fault
from smalpy.listing.columns import CodeColumns
from smalpy.listing.pages import SMALLEST_PAGE_SIZE, Pages
from smalpy.source.stack import Place
from smalpy.tables.opcodes import END_OF_BLOCK

_TEXT_COLUMN = 36
_NOT_UNDERLINED = (Fault.USER_ERROR,)


def write_listing(assembly: Assembly, page_size: int) -> str:
    pages = Pages(page_size, assembly.path)
    errors: dict[Place, list[Diagnostic]] = defaultdict(list)
    for diagnostic in assembly.diagnostics:
        if diagnostic.severity == "error":
            errors[diagnostic.place].append(diagnostic)
    count = sum(len({error.fault for error in line}) for line in errors.values())
    if not assembly.target.syntax.lenient:
        _print_plain_rows(pages, assembly, errors)
    else:
        if assembly.contents:
            _print_rows(pages, assembly, assembly.contents, [], {})
            pages.leave_room(0)
        _print_rows(pages, assembly, assembly.transcript, assembly.module.chunks, errors)
    return "\n".join([*pages.rows, _closing_line(count), ""])


def _print_plain_rows(
    pages: Pages, assembly: Assembly, errors: dict[Place, list[Diagnostic]]
) -> None:
    columns = CodeColumns(assembly.target)
    transcript, chunks = assembly.transcript, assembly.module.chunks
    controls = _by_position(transcript)
    pages.title = next((c.text for c in transcript.controls if c.kind == "title"), pages.title)
    rows = transcript.rows
    kept = [
        position
        for position, (frame, index, _) in enumerate(rows)
        if not frame.statements[index].continues_line
        and frame.statements[index].operation != END_OF_BLOCK
    ]
    for position, following in zip(kept, [*kept[1:], len(rows)], strict=False):
        frame, index, first = rows[position]
        end = rows[following][2] if following < len(rows) else len(chunks)
        text = frame.statements[index].text
        if "\f" in text:
            pages.leave_room(0)
        number = assembly.main.line_numbers[max(frame.main_index, 0) if frame.depth else index]
        code, *more_code = columns.fields(chunks[first:end])
        source = text.replace("\f", "").expandtabs()
        pages.source_row(
            f"{code:{columns.width}} {number:5}{' +'[frame.depth > 0]} {source}".rstrip()
        )
        pages.code_rows(more_code)
        for each in range(position, following):
            for error in errors.get(rows[each][:2], ()):
                pages.message_row(f"**** {error.message}")
            for control in controls.get(each, ()):
                if control.kind == "title":
                    pages.title = control.text
                elif control.kind == "page" and control.is_listed:
                    pages.leave_room(0)
                elif control.kind == "size" and int(control.text or 0) >= SMALLEST_PAGE_SIZE:
                    pages.size = int(control.text)


def _by_position(transcript: Transcript) -> dict[int, list[Control]]:
    controls: dict[int, list[Control]] = defaultdict(list)
    for control in transcript.controls:
        controls[control.position].append(control)
    return controls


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
    controls, columns = _by_position(transcript), CodeColumns(assembly.target)
    rows, numbers = transcript.rows, assembly.main.line_numbers
    ends = [first for _, _, first in rows[1:]] + [len(chunks)]
    if _obey(pages, controls[0]):
        pages.header()
    for position, ((frame, index, first), end) in enumerate(zip(rows, ends, strict=False), 1):
        starts_page = position in controls and _obey(pages, controls[position])
        code, *more_code = columns.fields(chunks[first:end]) if first != end else [""]
        number = numbers[max(frame.main_index, 0) if frame.depth else index]
        pages.source_row(f"{code:{columns.width}} {number:5}  {frame.statements[index].text}")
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
