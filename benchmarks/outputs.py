"""What a workload's check may use to judge the files that were written."""

import json
import re
import struct
from pathlib import Path

import smalpy

_CODE_COLUMNS = slice(10, 28)
_WIDTHS = {"B": 1, "H": 2, "T": 3, "W": 4}


def read(name: str) -> bytes:
    return Path(name).read_bytes()


def same_but_for_padding(ours: str, theirs: str) -> bool:
    return read(ours).strip(b"\0") == read(theirs).strip(b"\0")


def ended_with(steps: int, register: str, value: int) -> bool:
    """Whether the JSON that a run printed has this count of steps, and this value in a register."""
    outcome = json.loads(read("said"))
    return (outcome["steps"], outcome["registers"][register]) == (steps, value)


def printed_by(image: str, target: str) -> bytes:
    machine = smalpy.load(image, target=target)
    machine.run()
    return machine.output.encode()


def scores_agree(table: str) -> bool:
    scores = [row.split(b",")[1] for row in read(table).splitlines()[1:]]
    return scores == read("expected").split()


def image_bytes(name: str, format: str) -> bytes:
    """The bytes in an image that has no gaps, read without smalpy."""
    if format in ("hex", "srec"):
        from bincopy import BinFile

        return bytes(BinFile(name).as_binary())
    if format == "lc3tools":
        data, words, at = read(name), [], 7
        while at < len(data):
            word, is_origin, length = struct.unpack_from("<HBI", data, at)
            words += [] if is_origin else [word]
            at += 7 + length
        return struct.pack(f">{len(words)}H", *words)
    cells = re.findall(r"(?m)^(?:(\d+)\*|\w+ : )?([0-9a-fA-F]+)[,;]?$", read(name).decode())
    radix = 2 if format in ("bits", "memb") else 16
    return b"".join(bytes([int(digits, radix)]) * int(times or 1) for times, digits in cells)


def times_and_bits_agree(listing: str, source: str) -> bool:
    """Whether each of the 8080's CALLs is listed with its own bits, and with its 17 cycles."""
    row = r"CD (\w\w) (\w\w) +11001101 ([01]{16}) +17 "
    calls = re.findall(row, read(listing).decode())
    is_right = all(int(high + low, 16) == int(bits, 2) for low, high, bits in calls)
    return is_right and len(calls) == read(source).count(b"\tcall\t")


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
