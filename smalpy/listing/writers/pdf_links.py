"""Links within a PDF. reportlab's own take longer to write than all the text of a listing."""

from typing import Any

from reportlab.pdfbase.pdfdoc import PDFObject
from reportlab.pdfgen.canvas import Canvas

Box = tuple[float, float, float, float]

_ANNOTATION = b"<</Type/Annot/Subtype/Link/Border[0 0 0]/Rect[%.1f %.1f %.1f %.1f]/Dest%b>>"


class _Link(PDFObject):  # type: ignore[misc]
    def __init__(self, box: Box, destination: PDFObject) -> None:
        self._box = box
        self._destination = destination  # It may lie on a later page, so it is written last.

    def format(self, document: Any) -> bytes:
        return _ANNOTATION % (*self._box, self._destination.format(document))


class LinkingCanvas(Canvas):  # type: ignore[misc]
    def add_link(self, anchor: str, box: Box) -> None:
        self._addAnnotation(_Link(box, self._bookmarkReference(anchor)))
