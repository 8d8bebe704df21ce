"""Links within a PDF. reportlab's own take longer to write than all the text of a listing."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from reportlab.pdfbase.pdfdoc import PDFObject
from reportlab.pdfgen.canvas import Canvas

Box = tuple[float, float, float, float]

_ANNOTATION = b"<</Type/Annot/Subtype/Link/Border[0 0 0]/Rect[%.1f %.1f %.1f %.1f]/Dest%b>>"


class _Link(PDFObject):  # type: ignore[misc]
    def __init__(self, box: Box, destination: Callable[[], bytes]) -> None:
        self._box = box
        self._destination = destination  # It may lie on a later page, so it is asked for last.

    def format(self, document: Any) -> bytes:
        return _ANNOTATION % (*self._box, self._destination())


class LinkingCanvas(Canvas):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._written = cache(lambda anchor: self._bookmarkReference(anchor).format(self._doc))

    def add_link(self, anchor: str, box: Box) -> None:
        self._addAnnotation(_Link(box, partial(self._written, anchor)))
