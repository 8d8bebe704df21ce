"""How a listing should look."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from smalpy.errors import UsageError

DEFAULT_PAGE_SIZE = 60
SMALLEST_PAGE_SIZE = 6
WIDTHS = range(60, 1001)

Medium = Literal["text", "pdf", "html"]


class ListingOptions(NamedTuple):
    macros: bool = False  # Show every expansion.
    files: bool = False  # Show the files that USE reads.
    tables: bool = False  # In text, add the contents and closing tables. PDF and HTML have them.
    page_size: int = DEFAULT_PAGE_SIZE
    width: int | None = None
    form_feeds: bool = True
    paper: str = "letter"
    landscape: bool = False
    green_bar: bool = False
    bits: bool = False  # Show each instruction in binary, field by field.
    cycles: bool = False  # Show each instruction's time.
    counts: Mapping[int, int] | None = None  # How often the instruction at each address ran.
    only_unreached: bool = False  # Of the counts, show only which lines never ran.

    def check(self) -> None:
        if self.page_size < SMALLEST_PAGE_SIZE:
            raise UsageError(f"a page must hold at least {SMALLEST_PAGE_SIZE} lines")
        if self.width is not None and self.width not in WIDTHS:
            raise UsageError(f"the width must be {WIDTHS[0]} to {WIDTHS[-1]} columns")
        if self.paper not in ("letter", "a4"):
            raise UsageError(f"the paper must be letter or a4, not {self.paper}")

    def needs_document(self, medium: Medium) -> bool:
        """Whether this is more than the target's own plain listing."""
        extras = (self.macros, self.files, self.tables, self.width, self.bits, self.cycles)
        return medium != "text" or any(extras) or self.counts is not None


def medium_of(path: str) -> Medium:
    name = path.lower()
    return (
        "pdf" if name.endswith(".pdf") else "html" if name.endswith((".html", ".htm")) else "text"
    )
