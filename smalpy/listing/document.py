"""Building the page model, and handing it to a writer."""

from collections.abc import Sequence

from smalpy.diagnostics.diagnostic import tally
from smalpy.diagnostics.render import printable
from smalpy.listing.clock import listing_time
from smalpy.listing.closing_tables import ClosingTables
from smalpy.listing.columns import CodeColumns
from smalpy.listing.model import Document, Entry, Heading, Table
from smalpy.listing.options import ListingOptions, Medium
from smalpy.listing.parts import Part, file_title
from smalpy.targets import Target

# Past this, folding every expansion into a page would make it too heavy to open.
_MOST_FOLDED_ROWS = 100_000


def write_document(
    parts: Sequence[Part],
    target: Target,
    files: Sequence[str],
    medium: Medium,
    options: ListingOptions,
    front: Sequence[Table] = (),
    title: str = "",
) -> bytes:
    """`front` holds any tables to go before the source."""
    options.check()
    folds = (
        medium == "html" and sum(len(p.assembly.transcript.rows) for p in parts) < _MOST_FOLDED_ROWS
    )
    for number, part in enumerate(parts):
        part.choose_lines(options, folds, f"m{number}-")
    columns = CodeColumns(target)
    closing = ClosingTables(parts, columns)
    entries: list[Entry] = [*front]
    for number, part in enumerate(parts):
        heading = file_title(part.assembly.path)
        if len(parts) > 1 and (own_title := _title(part)):
            heading += f": {own_title}"
        entries += [Heading(f"m{number}", heading, 0), *part.entries(closing.link_of)]
    if parts and (options.tables or medium != "text"):
        entries += closing.tables(files)
    summary = printable(target.name)
    if parts:
        summary += f"; {tally([each for part in parts for each in part.diagnostics])}"
    title = title or (parts and _title(parts[0])) or file_title(files[0])
    document = Document(title, summary, *listing_time(), columns, entries)

    # Each writer's library is slow to import, so only the one that is needed is.
    if medium == "pdf":
        from smalpy.listing.pdf import write_pdf

        return write_pdf(document, options)
    if medium == "html":
        from smalpy.listing.html import write_html

        return write_html(document)
    from smalpy.listing.typescript import write_text

    return write_text(document, options)


def _title(part: Part) -> str:
    controls = part.assembly.transcript.controls
    return printable(next((each.text for each in controls if each.kind == "title"), ""))
