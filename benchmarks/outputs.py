"""What a workload's check may use to judge the files that were written."""

import re
from pathlib import Path

_CODE_COLUMNS = slice(10, 28)
_WIDTHS = {"B": 1, "H": 2, "T": 3, "W": 4}


def read(name: str) -> bytes:
    return Path(name).read_bytes()


def listing_agrees(listing: str, source: str, object_file: str) -> bool:
    """Whether a SMAL listing has every line of its source, and every item of its object file."""
    rows = Path(listing).read_text().splitlines()
    texts = (row[_CODE_COLUMNS.stop :].lstrip().partition("  ")[2] for row in rows)
    has_lines = all(line in texts for line in Path(source).read_text().splitlines())
    listed = [
        (len(digits) // 2, int(digits, 16))
        for row in rows
        if row[9:10] == ":"
        for digits in re.findall("[0-9A-F]+", row[_CODE_COLUMNS])
    ]
    stored = [
        (_WIDTHS[letter], int(digits or "0", 16) % 256 ** _WIDTHS[letter])
        for letter, digits in re.findall(r"(?m)^([BHTW])(?:#(\w+)| R)", read(object_file).decode())
    ]
    return has_lines and listed == stored and rows[-1].strip() == "no errors"


def shows_every_label(text: str, source: str) -> bool:
    labels = re.findall(r"(?m)^(\w+):", Path(source).read_text())
    return bool(labels) and set(labels) <= set(re.findall(r"\w+", text))


def pdf_text(name: str) -> str:
    from pypdf import PdfReader

    return "\n".join(page.extract_text() for page in PdfReader(name).pages)
