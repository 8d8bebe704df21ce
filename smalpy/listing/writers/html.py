"""The HTML writer: one file, with no script and nothing to fetch."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import jinja2

from smalpy.listing.columns import STEP_MARK
from smalpy.listing.model import (
    HEAT_COLOURS,
    Document,
    Entry,
    SourceRow,
    bar_stretches,
    number_text,
    source_text,
)
from smalpy.listing.rails import NO_RAILS, Rails, folded
from smalpy.version import VERSION

_DEEPEST_FOLD = 8  # Browsers limit how deep elements nest, and recursion can go far deeper.


class _Event(NamedTuple):
    """An entry by its kind, with a `fold` for a call and an `unfold` where its expansion ends."""

    kind: str
    entry: Entry | None = None
    code: str = ""
    steps: Sequence[tuple[str, str]] = ()
    # The numbers of the arrows' styles: beside the row, under it, and beside it while it is shut.
    arrows: Sequence[int] = ()
    shut: str = ""  # The code that a fold shows while it is shut.
    is_open: bool = False


def template(module_path: str, name: str) -> jinja2.Template:
    """Load the template that lies beside a module. It escapes every value."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(os.path.dirname(module_path)),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name)


def write_html(document: Document) -> bytes:
    styles = {NO_RAILS: 0}
    events = list(_events(document, styles))
    page = template(__file__, "listing.html").render(
        document=document,
        bits_width=document.bits_width(),
        events=events,
        arrow_styles=styles,
        heat_colours=HEAT_COLOURS,
        number_text=number_text,
        bar_stretches=bar_stretches,
        step_mark=STEP_MARK,
        version=VERSION,
    )
    return page.encode()


def _events(document: Document, styles: dict[Rails, int]) -> Iterator[_Event]:
    """Each different picture of arrows is given a number in `styles`."""
    entries, columns = document.entries, document.columns
    ends: list[int] = []

    def style(rails: Rails) -> int:
        return styles.setdefault(rails, len(styles))

    for index, entry in enumerate(entries):
        while ends and ends[-1] == index:
            ends.pop()
            yield _Event("unfold")
        if not isinstance(entry, SourceRow):
            yield _Event(type(entry).__name__, entry)
            continue
        inside = _expansion(entries, index, entry.depth) if len(ends) < _DEEPEST_FOLD else []
        chunks = () if entry.bits else entry.chunks
        steps = columns.steps(chunks, source_text(entry)) if chunks and not inside else []
        code = entry.bits[0].code if entry.bits else entry.value
        if chunks and not (code or steps):
            code = "\n".join(columns.folded_fields(chunks))
        arrows = [style(entry.rails), style(entry.rails.passing()) if steps or entry.bits else 0]
        if inside:
            ends.append(index + 1 + len(inside))
            rows = entry, *inside
            shut = "\n".join(columns.folded_fields([each for row in rows for each in row.chunks]))
            arrows.append(style(folded([row.rails for row in rows])))
            is_open = any(row.is_asked_for for row in inside)
            yield _Event("fold", entry, code, (), arrows, shut or code, is_open)
        else:
            yield _Event("row", entry, code, steps, arrows)
    yield from [_Event("unfold")] * len(ends)


def _expansion(entries: Sequence[Entry], index: int, depth: int) -> list[SourceRow]:
    rows = []
    for position in range(index + 1, len(entries)):
        entry = entries[position]
        if not isinstance(entry, SourceRow) or entry.depth <= depth:
            break
        rows.append(entry)
    return rows
